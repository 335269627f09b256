// The UCI protocol. Commands run in order on a thread of their own, because some of them wait for a search to end, and
// `stop` and `isready` must still be read meanwhile.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "engine/bench.h"
#include "engine/protocols/protocol.h"
#include "system/thread_pool.h"

namespace antibase::engine {
namespace {

// How long a search may go on after `quit` has been read. This lets the short searches of a script finish.
constexpr system::Milliseconds kWaitAfterQuit{1000};

// Returns the words from the first known command on. The protocol requires unknown words before it to be skipped.
Words command_in(Words words) {
  constexpr std::array<std::string_view, 11> kCommands{"uci",  "isready",   "setoption", "ucinewgame", "position", "go",
                                                       "stop", "ponderhit", "bench",     "debug",      "register"};
  return {std::ranges::find_first_of(words, kCommands), words.end()};
}

struct SplitWords {
  Words before;
  Words after;
};

// The words before the first that is `mark`, and those after it.
SplitWords split_at(Words words, std::string_view mark) {
  const auto found = std::ranges::find(words, mark);
  return {{words.begin(), found}, {found == words.end() ? found : found + 1, words.end()}};
}

std::vector<Position> read_game(std::string_view text, const Rules& rules) {
  const std::vector<std::string_view> words = split_words(text);
  const auto [start, moves] = split_at(words, "moves");
  const bool from_start = start.size() == 1 && start[0] == "startpos";
  if (!from_start && (start.empty() || start[0] != "fen"))
    throw InputError("position needs startpos, or fen and a FEN");
  std::vector game{from_start ? start_position(rules) : parse_fen(text_of(start.subspan(1)), rules)};
  for (const std::string_view move : moves) game.push_back(game.back().after(parse_move(game.back(), move)));
  return game;
}

// Returns whether `name` is a limit that takes a number, in which case `value` has been consumed.
bool read_limit(std::string_view name, std::string_view value, Color turn, SearchLimits& limits) {
  const auto number = [&] { return number_for(name, value); };
  const auto small_number = [&] { return static_cast<int>(std::min<std::int64_t>(number(), 1'000'000)); };
  const bool own = name.starts_with(turn == kWhite ? 'w' : 'b');
  if (name == "wtime" || name == "btime") {
    if (own) limits.remaining = system::Milliseconds(number());
  } else if (name == "winc" || name == "binc") {
    if (own) limits.increment = system::Milliseconds(number());
  } else if (name == "movestogo") {
    limits.moves_to_go = small_number();
  } else if (name == "movetime") {
    limits.move_time = system::Milliseconds(number());
  } else if (name == "depth") {
    limits.depth = small_number();
  } else if (name == "nodes") {
    limits.nodes = number();
  } else if (name == "mate") {
    limits.mate_in = small_number();
  } else {
    return false;
  }
  return true;
}

std::string info_line(const SearchReport& report, std::size_t rank, const Weights* wdl_weights) {
  const ScoredLine& line = report.lines[rank];
  std::string text = fmt::format("info depth {} seldepth {} multipv {} score ", report.depth,
                                 std::max(report.selective_depth, report.depth), rank + 1);
  text += is_mate(line.score) ? fmt::format("mate {}", moves_to_mate(line.score))
                              : fmt::format("cp {}", shown_centipawns(line.score));
  if (line.is_lower_bound) text += " lowerbound";
  if (wdl_weights != nullptr) {
    const Chances chances =
        line.certain && !is_proven(line.score) ? Chances{0, 1000, 0} : chances_of(line.score, *wdl_weights);
    text += fmt::format(" wdl {} {} {}", chances.win, chances.draw, chances.loss);
  }
  text += fmt::format(" nodes {} nps {} hashfull {} tbhits {} time {} pv", report.nodes,
                      1000 * report.nodes / std::max<std::uint64_t>(report.elapsed.count(), 1), report.hash_thousandths,
                      report.table_hits, report.elapsed.count());
  for (const Move move : line.moves) text.append(" ").append(to_uci(move));
  return text;
}

class Uci : public Protocol {
 public:
  Uci(Engine& engine, Options& options, SendLine send) : engine_(engine), options_(options), send_(std::move(send)) {}
  ~Uci() override {
    quits_ = true;
    commands_.post_and_wait([this] { engine_.stop(); });
  }
  Uci(const Uci&) = delete;
  Uci& operator=(const Uci&) = delete;

  void handle(std::string_view line) override {
    const std::vector<std::string_view> words = split_words(line);
    const Words command = command_in(words);
    if (!command.empty() && command[0] == "isready") {
      commands_.post([this, number = ++pings_read_] { answer_pings(number); });
    } else if (!command.empty() && command[0] == "stop") {
      ++stops_waiting_;
      commands_.post([this] {
        engine_.stop();
        --stops_waiting_;
      });
    } else {
      commands_.post([this, text = std::string(line)] { execute(text); });
    }
  }

  void finish() override {
    commands_.post_and_wait([this] { engine_.finish(); });
  }

 private:
  void report_error(const std::exception& error) const { send_(std::string("info string error: ") + error.what()); }

  void answer_pings(std::uint64_t last) {
    for (; pings_answered_ < last; ++pings_answered_) send_("readyok");
  }

  void await_search() {
    system::Deadline latest = system::Deadline::max();
    engine_.finish([&] {
      answer_pings(pings_read_);
      if (quits_) latest = std::min(latest, system::deadline_in(kWaitAfterQuit));
      return stops_waiting_ == 0 && system::SteadyClock::now() < latest;
    });
  }

  void execute(std::string_view line) try {
    const std::vector<std::string_view> words = split_words(line);
    if (line.size() > kLongestCommand) {
      if (words[0] == "position") position_text_.clear();
      throw InputError(fmt::format("a command may have at most {} characters", kLongestCommand));
    }
    const Words command = command_in(words);
    if (command.empty()) throw InputError("unknown command " + quote(line));
    execute(command[0], command.subspan(1));
  } catch (const std::exception& error) {
    report_error(error);
  }

  void execute(std::string_view command, Words arguments) {
    if (command == "uci") {
      send_identity();
    } else if (command == "setoption") {
      set_option(arguments);
    } else if (command == "ucinewgame") {
      await_search();
      engine_.new_game();
    } else if (command == "position") {
      position_text_ = text_of(arguments);
      read_game(position_text_, *rules_);
    } else if (command == "go") {
      go(arguments);
    } else if (command == "ponderhit") {
      engine_.ponder_hit();
    } else if (command == "bench") {
      bench(arguments);
    }
  }

  void send_identity() const {
    send_(fmt::format("id name {}", kEngineName));
    send_("id author the Antibase project");
    std::string variants = fmt::format("option name UCI_Variant type combo default {}", kAntichess.name);
    for (const Rules& rules : kRuleSets) variants.append(" var ").append(rules.name);
    send_(variants);
    for (const OptionInfo& option : options_.list()) {
      constexpr std::array kTypes{"spin", "check", "string"};
      const std::string range =
          option.type == OptionInfo::kSpin ? fmt::format(" min {} max {}", option.least, option.most) : "";
      send_(
          fmt::format("option name {} type {} default {}{}", option.name, kTypes[option.type], option.initial, range));
    }
    send_("info string " + options_.tables_found());
    send_("uciok");
  }

  void set_option(Words arguments) {
    const auto [named, value] = split_at(arguments, "value");
    if (named.size() < 2 || named[0] != "name") throw InputError("write setoption name NAME value VALUE");
    const std::string name = fmt::to_string(fmt::join(named.subspan(1), " "));
    if (equals_ignoring_case(name, "UCI_Variant")) {
      rules_ = &rules_named(text_of(value));
      return;
    }
    if (equals_ignoring_case(name, "Hash") && parse_integer(text_of(value)) != engine_.options().hash_mebibytes)
      await_search();
    if (const std::string notice = options_.set(name, text_of(value)); !notice.empty()) send_("info string " + notice);
  }

  // A bad limit is reported and skipped. The search must still go ahead, since the GUI is waiting for a move.
  SearchLimits read_limits(Words words, const Position& position) const {
    SearchLimits limits;
    bool naming_moves = false;
    for (std::size_t place = 0; place < words.size(); ++place) {
      const std::string_view word = words[place];
      try {
        if (word == "infinite" || word == "ponder") {
          (word == "ponder" ? limits.ponder : limits.infinite) = true;
        } else if (word == "searchmoves") {
          naming_moves = true;
        } else if (read_limit(word, place + 1 < words.size() ? words[place + 1] : "", position.turn(), limits)) {
          ++place;
        } else if (naming_moves) {
          limits.moves.push_back(parse_move(position, word));
        } else {
          throw InputError("go has no limit " + quote(word));
        }
      } catch (const InputError& error) {
        report_error(error);
        if (!naming_moves && !limits.is_timed()) limits.move_time = system::Milliseconds(1000);
      }
    }
    return limits;
  }

  void go(Words arguments) {
    await_search();
    std::vector<Position> game;
    try {
      // The position is parsed again here, since the rules may have been changed after it was sent.
      game = read_game(position_text_, *rules_);
    } catch (const InputError& error) {
      report_error(error);
      send_("bestmove (none)");
      return;
    }
    SearchLimits limits = read_limits(arguments, game.back());
    const Weights* const wdl_weights = options_.shows_wdl() ? &standard_weights(*rules_) : nullptr;
    const auto show = [this, wdl_weights](const SearchReport& report) {
      for (std::size_t rank = 0; rank < report.lines.size(); ++rank) send_(info_line(report, rank, wdl_weights));
    };
    const auto answer = [this, show, end = game_end(game.back())](const SearchReport& report) {
      if (end) {
        // The protocol's "mate 0" is a loss.
        send_(end->result == Result::kLoss
                  ? "info depth 0 score mate 0"
                  : fmt::format("info depth 0 score cp {}", static_cast<int>(end->result) * kShownTableWin));
        send_("bestmove (none)");
        return;
      }
      show(report);
      const std::vector<Move>& line = report.lines.front().moves;
      send_("bestmove " + to_uci(line[0]) + (line.size() > 1 ? " ponder " + to_uci(line[1]) : ""));
    };
    const auto tell = [this](const std::string& text) { send_("info string " + text); };
    engine_.start(std::move(game), std::move(limits),
                  {.on_progress = show, .on_notice = tell, .on_answer = answer, .on_info = tell});
  }

  void bench(Words arguments) {
    await_search();
    const std::int64_t depth = arguments.empty() ? kBenchDepth : number_for("bench", arguments[0]);
    // Scripts follow a bench with a quit and expect its count, so only a stop cuts it short.
    const BenchResult result =
        run_bench(static_cast<int>(std::min<std::int64_t>(depth, kMaxDepth)), [this] { return stops_waiting_ == 0; });
    send_(fmt::format("{} nodes {} nps", result.nodes,
                      1000 * result.nodes / std::max<std::uint64_t>(result.elapsed.count(), 1)));
  }

  Engine& engine_;
  Options& options_;
  SendLine send_;
  const Rules* rules_ = &kAntichess;
  std::string position_text_ = "startpos";

  // The reading thread sets the first three, so that a command which is waiting can see what is queued behind it.
  std::atomic<std::uint64_t> pings_read_ = 0;
  std::atomic<int> stops_waiting_ = 0;
  std::atomic<bool> quits_ = false;
  std::uint64_t pings_answered_ = 0;

  // Declared last, so that its thread is joined before any member that its jobs use is destroyed.
  system::WorkerThread commands_;
};

}  // namespace

std::unique_ptr<Protocol> make_uci(Engine& engine, Options& options, SendLine send) {
  return std::make_unique<Uci>(engine, options, std::move(send));
}

}  // namespace antibase::engine
