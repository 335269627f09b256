// The UCI protocol.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "engine/bench.h"
#include "engine/protocols/protocol.h"

namespace antibase {
namespace {

// The words before the first that is `mark`, and those after it.
std::pair<Words, Words> split_at(Words words, std::string_view mark) {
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

// Returns whether the word is a limit that takes a number.
bool read_limit(std::string_view name, std::string_view value, Color turn, SearchLimits& limits) {
  const auto number = [&] { return number_for(name, value); };
  const auto small_number = [&] { return static_cast<int>(std::min<std::int64_t>(number(), 1'000'000)); };
  const bool own = name.starts_with(turn == kWhite ? 'w' : 'b');
  if (name == "wtime" || name == "btime") {
    if (own) limits.remaining = Milliseconds(number());
  } else if (name == "winc" || name == "binc") {
    if (own) limits.increment = Milliseconds(number());
  } else if (name == "movestogo") {
    limits.moves_to_go = small_number();
  } else if (name == "movetime") {
    limits.move_time = Milliseconds(number());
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

std::string info_line(const SearchReport& report, std::size_t rank, const Weights* chances_by) {
  const ScoredLine& line = report.lines[rank];
  std::string text = fmt::format("info depth {} seldepth {} multipv {} score ", report.depth,
                                 std::max(report.longest_line, report.depth), rank + 1);
  text += is_mate(line.score) ? fmt::format("mate {}", moves_to_mate(line.score))
                              : fmt::format("cp {}", shown_centipawns(line.score));
  if (chances_by != nullptr) {
    const Chances chances =
        line.certain && !is_proven(line.score) ? Chances{0, 1000, 0} : chances_of(line.score, *chances_by);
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
  Uci(Engine& engine, Options& options, Say say) : engine_(engine), options_(options), say_(std::move(say)) {}
  ~Uci() override { engine_.stop(); }
  Uci(const Uci&) = delete;
  Uci& operator=(const Uci&) = delete;

  void handle(std::string_view line) override {
    try {
      const std::vector<std::string_view> words = split_words(line);
      if (line.size() > kLongestCommand) {
        if (words[0] == "position") position_text_.clear();
        throw InputError(fmt::format("a command may have at most {} characters", kLongestCommand));
      }
      // The protocol asks that unknown words before a command be skipped.
      for (Words rest = words; !rest.empty(); rest = rest.subspan(1)) {
        if (obey(rest[0], rest.subspan(1))) return;
      }
      throw InputError("unknown command " + quote(line));
    } catch (const std::exception& error) {
      complain(error);
    }
  }

  void finish() override { engine_.finish(); }

 private:
  void complain(const std::exception& error) const { say_(std::string("info string error: ") + error.what()); }

  bool obey(std::string_view command, Words arguments) {
    if (command == "uci") {
      introduce();
    } else if (command == "isready") {
      say_("readyok");
    } else if (command == "setoption") {
      set_option(arguments);
    } else if (command == "ucinewgame") {
      engine_.finish();
      engine_.new_game();
    } else if (command == "position") {
      position_text_ = text_of(arguments);
      read_game(position_text_, *rules_);
    } else if (command == "go") {
      go(arguments);
    } else if (command == "stop") {
      engine_.stop();
    } else if (command == "ponderhit") {
      engine_.ponder_hit();
    } else if (command == "bench") {
      bench(arguments);
    } else {
      return command == "debug" || command == "register";
    }
    return true;
  }

  void introduce() const {
    say_(fmt::format("id name {}", kEngineName));
    say_("id author the Antibase project");
    std::string variants = fmt::format("option name UCI_Variant type combo default {}", kAntichess.name);
    for (const Rules& rules : kRuleSets) variants.append(" var ").append(rules.name);
    say_(variants);
    for (const OptionInfo& option : options_.list()) {
      constexpr std::array kTypes{"spin", "check", "string"};
      const std::string range =
          option.type == OptionInfo::kSpin ? fmt::format(" min {} max {}", option.least, option.most) : "";
      say_(fmt::format("option name {} type {} default {}{}", option.name, kTypes[option.type], option.initial, range));
    }
    say_("uciok");
  }

  void set_option(Words arguments) {
    const auto [named, value] = split_at(arguments, "value");
    if (named.size() < 2 || named[0] != "name") throw InputError("write setoption name NAME value VALUE");
    const std::string name = fmt::to_string(fmt::join(named.subspan(1), " "));
    if (same_but_for_case(name, "UCI_Variant")) {
      rules_ = &rules_named(text_of(value));
    } else {
      options_.set(name, text_of(value));
    }
  }

  // A search goes ahead with the limits that can be read, since the GUI waits for a move.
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
        complain(error);
        if (!naming_moves && !limits.is_timed()) limits.move_time = Milliseconds(1000);
      }
    }
    return limits;
  }

  void go(Words arguments) {
    engine_.finish();
    std::vector<Position> game;
    try {
      // It is read only now, since the rules may have been set after it.
      game = read_game(position_text_, *rules_);
    } catch (const InputError& error) {
      complain(error);
      say_("bestmove (none)");
      return;
    }
    SearchLimits limits = read_limits(arguments, game.back());
    const Weights* const chances_by = options_.shows_chances() ? &standard_weights(*rules_) : nullptr;
    const auto show = [this, chances_by](const SearchReport& report) {
      for (std::size_t rank = 0; rank < report.lines.size(); ++rank) say_(info_line(report, rank, chances_by));
    };
    const auto answer = [this, show, end = game_end(game.back())](const SearchReport& report) {
      if (end) {
        // The protocol's "mate 0" is a loss.
        say_(end->result == Result::kLoss
                 ? "info depth 0 score mate 0"
                 : fmt::format("info depth 0 score cp {}", static_cast<int>(end->result) * kShownTableWin));
        say_("bestmove (none)");
        return;
      }
      show(report);
      const std::vector<Move>& line = report.lines.front().moves;
      say_("bestmove " + to_uci(line[0]) + (line.size() > 1 ? " ponder " + to_uci(line[1]) : ""));
    };
    engine_.start(std::move(game), std::move(limits),
                  {show, [this](const std::string& notice) { say_("info string " + notice); }, answer});
  }

  void bench(Words arguments) {
    engine_.finish();
    const std::int64_t depth = arguments.empty() ? kBenchDepth : number_for("bench", arguments[0]);
    const BenchResult result = run_bench(static_cast<int>(std::min<std::int64_t>(depth, kMostDepth)));
    say_(fmt::format("{} nodes {} nps", result.nodes,
                     1000 * result.nodes / std::max<std::uint64_t>(result.elapsed.count(), 1)));
  }

  Engine& engine_;
  Options& options_;
  Say say_;
  const Rules* rules_ = &kAntichess;
  std::string position_text_ = "startpos";
};

}  // namespace

std::unique_ptr<Protocol> make_uci(Engine& engine, Options& options, Say say) {
  return std::make_unique<Uci>(engine, options, std::move(say));
}

}  // namespace antibase
