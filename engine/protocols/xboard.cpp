// The XBoard protocol, version 2. Commands and the answers of searches both change the game, so one thread handles
// both.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/fen.h"
#include "core/notation.h"
#include "core/outcome.h"
#include "core/position_text.h"
#include "engine/protocols/protocol.h"
#include "engine/protocols/xboard_clock.h"
#include "system/thread_pool.h"

namespace antibase::engine {
namespace {

std::string move_text(Move move) { return move.type() == Move::kPass ? "@@@@" : to_uci(move); }

std::string thinking_line(const SearchReport& report, const ScoredLine& line) {
  constexpr int kMate = 100'000;
  const int mate = (line.score > 0 ? kMate : -kMate) + (is_mate(line.score) ? moves_to_mate(line.score) : 0);
  const std::uint64_t speed = 1000 * report.nodes / std::max<std::uint64_t>(report.elapsed.count(), 1);
  std::string text =
      fmt::format("{} {} {} {} {} {} {}\t", report.depth, is_mate(line.score) ? mate : shown_centipawns(line.score),
                  report.elapsed.count() / 10, report.nodes, report.selective_depth, speed, report.table_hits);
  for (const Move move : line.moves) text.append(move_text(move)).append(" ");
  // The protocol marks a lower bound with a final '!'.
  if (line.is_lower_bound) return text + '!';
  text.pop_back();
  return text;
}

class XBoard : public Protocol {
 public:
  XBoard(Engine& engine, Options& options, SendLine send)
      : engine_(engine), options_(options), send_(std::move(send)) {}
  ~XBoard() override {
    events_.post_and_wait([this] { abandon_search(); });
  }
  XBoard(const XBoard&) = delete;
  XBoard& operator=(const XBoard&) = delete;

  void handle(std::string_view line) override {
    events_.post_and_wait([this, line] {
      try {
        if (line.size() > kLongestCommand) throw InputError("too long");
        const std::vector<std::string_view> words = split_words(line);
        execute(words[0], Words(words).subspan(1));
      } catch (const std::exception& error) {
        send_(fmt::format("Error ({}): {}", error.what(), line.substr(0, 200)));
      }
    });
  }

  void finish() override {
    events_.post_and_wait([this] { engine_.finish(); });
  }

 private:
  enum class Activity : std::uint8_t { kNothing, kThinking, kPondering, kAnalysing };

  void execute(std::string_view command, Words arguments) {
    static const std::set<std::string_view> ignored{"xboard", "accepted", "rejected", "random", "computer", "name",
                                                    "rating", "ics",      "otim",     "draw",   "bk",       "."};
    if (ignored.contains(command) || execute_at_any_time(command, arguments) || execute_setting(command, arguments))
      return;
    if (command == "usermove") {
      play_user_move(text_of(arguments));
    } else if (execute_game_command(command, arguments)) {
      resume(/*must_move=*/command == "go");
    } else if (command.find_first_of("12345678@") != std::string_view::npos || command.starts_with("O-O")) {
      play_user_move(command);
    } else {
      throw InputError("unknown command");
    }
  }

  bool execute_at_any_time(std::string_view command, Words arguments) {
    if (command == "protover") {
      send_identity();
    } else if (command == "ping") {
      // While the engine is thinking about its move, the pong must wait until after that move.
      pongs_.push_back("pong " + std::string(text_of(arguments)));
      if (activity_ != Activity::kThinking) send_pongs();
    } else if (command == "?") {
      if (activity_ == Activity::kThinking) engine_.stop();
    } else if (command == "hint") {
      if (ponder_move_) send_("Hint: " + move_text(*ponder_move_));
    } else if (command == "post" || command == "nopost") {
      posts_ = command == "post";
    } else if (command == "hard" || command == "easy") {
      ponders_ = command == "hard";
      if (!ponders_ && activity_ == Activity::kPondering) abandon_search();
    } else {
      return false;
    }
    return true;
  }

  bool execute_setting(std::string_view command, Words arguments) {
    const std::string_view text = text_of(arguments);
    if (command == "level") {
      clock_.read_level(arguments, plies());
    } else if (command == "st") {
      clock_.move_time = XBoardClock::of_seconds(text);
    } else if (command == "sd") {
      clock_.depth = static_cast<int>(std::min<std::int64_t>(number_for(command, text), kMaxDepth));
    } else if (command == "time") {
      clock_.remaining = system::Milliseconds(10 * number_for(command, text));
    } else if (command == "memory") {
      options_.set_all_memory(text);
      if (analysing_) resume();
      if (activity_ == Activity::kPondering) abandon_search();
    } else if (command == "cores") {
      if (const std::string notice = options_.set("Threads", text); !notice.empty()) send_("# " + notice);
    } else if (command == "egtpath") {
      if (arguments.size() < 2) throw InputError("egtpath needs a kind and a folder");
      send_("# " + options_.set(arguments[0] == "syzygy" ? "SyzygyPath" : "TablePath", text_of(arguments.subspan(1))));
    } else if (command == "option") {
      const std::size_t sign = std::min(text.find('='), text.size());
      options_.set(trimmed(text.substr(0, sign)), trimmed(text.substr(std::min(sign + 1, text.size()))));
      if (analysing_) resume();
      if (activity_ == Activity::kPondering) abandon_search();
    } else {
      return false;
    }
    return true;
  }

  // Handles the commands that make any running search out of date. Returns false for any other command.
  bool execute_game_command(std::string_view command, Words arguments) {
    if (command == "new") {
      abandon_search();
      engine_.new_game();
      clock_.start_game();
      start_game(kAntichess);
      own_color_ = kBlack;
    } else if (command == "variant") {
      set_variant(text_of(arguments));
    } else if (command == "setboard") {
      set_board(text_of(arguments));
    } else if (command == "force" || command == "result") {
      own_color_.reset();
    } else if (command == "go" || command == "playother") {
      own_color_ = command == "go" ? position().turn() : opponent(position().turn());
    } else if (command == "undo" || command == "remove") {
      const std::size_t taken_back = command == "undo" ? 1 : 2;
      if (plies() < taken_back) throw InputError("no move to take back");
      game_.erase(game_.end() - static_cast<std::ptrdiff_t>(taken_back), game_.end());
    } else if (command == "analyze" || command == "exit") {
      analysing_ = command == "analyze";
      own_color_.reset();
    } else {
      return false;
    }
    return true;
  }

  void send_identity() const {
    std::string variants;
    for (const Rules& rules : kRuleSets) variants.append(variants.empty() ? "" : ",").append(rules.name);
    send_(fmt::format(R"(feature done=0 myname="{}" variants="{}" egt="antibase,syzygy")", kEngineName, variants));
    send_(
        "feature ping=1 setboard=1 playother=1 usermove=1 analyze=1 memory=1 smp=1 colors=0 draw=0 nps=0 sigint=0 "
        "sigterm=0 debug=1");
    send_("# " + options_.tables_found());
    for (const OptionInfo& option : options_.list()) {
      if (option.type == OptionInfo::kSpin && option.name != "Threads" && option.name != "Hash") {
        // python-chess cannot read a name with a space in it.
        send_(fmt::format(R"(feature option="{} -spin {} {} {}")", without_spaces(option.name), option.initial,
                          option.least, option.most));
      }
    }
    send_(R"(feature option="PowerUpEvaluation -check 1")");
    send_(R"(feature option="OwnBook -check 0")");
    send_(R"(feature option="BookFile -file ")");
    send_("feature done=1");
  }

  const Position& position() const {
    if (game_.empty()) throw InputError("the last position was not legal");
    return game_.back();
  }

  std::size_t plies() const { return game_.empty() ? 0 : game_.size() - 1; }

  void start_game(const Rules& rules) {
    rules_ = &rules;
    game_ = {start_position(rules)};
  }

  void set_variant(std::string_view name) {
    start_game(rules_named(name));
    // XBoard does not know the rules of these games, so it needs the start position from the engine. It would call a
    // bare king's win a draw, unless the variant is declared to derive from losers.
    if (rules_->stalemate == Stalemate::kPasses) send_("setup (PNBRQKpnbrqk) 8x8+0_losers " + to_fen(position()));
  }

  void set_board(std::string_view fen) {
    game_.clear();
    try {
      game_ = read_position(fen, {rules_, /*overrides_text=*/true});
    } catch (const InputError& error) {
      send_(std::string("tellusererror Illegal position: ") + error.what());
    }
  }

  void play_user_move(std::string_view text) {
    Move move = kNoMove;
    try {
      move = parse_move(position(), text);
    } catch (const InputError& error) {
      send_(fmt::format("Illegal move ({}): {}", error.what(), text.substr(0, 200)));
      return;
    }
    game_.push_back(position().after(move));
    if (activity_ == Activity::kPondering && move == ponder_move_) {
      activity_ = Activity::kThinking;
      posts_now_ = posts_;
      engine_.ponder_hit(clock_.limits(plies()));
    } else {
      resume();
    }
  }

  void abandon_search() {
    ++search_number_;
    engine_.stop();
    activity_ = Activity::kNothing;
    ponder_move_.reset();
  }

  // Starts whatever search the game now calls for. With `must_move`, the engine moves if it legally can, even after a
  // draw by repetition.
  void resume(bool must_move = false) {
    abandon_search();
    send_pongs();
    if (game_.empty()) return;
    if (analysing_) {
      search(Activity::kAnalysing, game_, {.infinite = true});
    } else if (own_color_ == position().turn() && ((must_move && has_legal_move(position())) || !announce_end())) {
      search(Activity::kThinking, game_, clock_.limits(plies()));
    }
  }

  void search(Activity activity, std::vector<Position> game, SearchLimits limits) {
    activity_ = activity;
    posts_now_ = activity == Activity::kAnalysing || (activity == Activity::kThinking && posts_);
    const auto show = [this](const SearchReport& report) {
      if (!posts_now_) return;
      for (const ScoredLine& line : report.lines) send_(thinking_line(report, line));
    };
    const auto answer = [this, number = ++search_number_](const SearchReport& report) {
      events_.post([this, number, report] {
        if (number == search_number_ && activity_ == Activity::kThinking) play(report);
      });
    };
    engine_.start(std::move(game), std::move(limits),
                  {.on_progress = show,
                   .on_notice = [this](const std::string& notice) { send_("telluser " + notice); },
                   .on_answer = answer,
                   .on_info = [this](const std::string& info) { send_("# " + info); }});
  }

  void play(const SearchReport& report) {
    const ScoredLine& best = report.lines.front();
    if (posts_) send_(thinking_line(report, best));
    send_("move " + move_text(best.moves[0]));
    game_.push_back(position().after(best.moves[0]));
    clock_.remaining += clock_.increment - std::min(report.elapsed, clock_.remaining);
    abandon_search();
    const bool over = announce_end();
    send_pongs();
    if (over || best.moves.size() < 2) return;
    ponder_move_ = best.moves[1];
    std::vector<Position> guessed = game_;
    guessed.push_back(position().after(best.moves[1]));
    if (!ponders_ || outcome_of(guessed)) return;
    SearchLimits limits = clock_.limits(plies() + 1);
    limits.ponder = true;
    search(Activity::kPondering, std::move(guessed), std::move(limits));
  }

  // Announces the result if the game is over, and returns whether it did. A dead position is a draw only at Lichess,
  // and other GUIs may treat the claim as false, so the engine plays on in one.
  bool announce_end() const {
    const std::optional<Outcome> outcome = outcome_of(game_);
    if (!outcome || outcome->cause == Cause::kDeadPosition) return false;
    send_(fmt::format("{} {{{}}}", result_text(outcome), in_words(*outcome)));
    return true;
  }

  void send_pongs() { std::ranges::for_each(std::exchange(pongs_, {}), send_); }

  Engine& engine_;
  Options& options_;
  SendLine send_;
  const Rules* rules_ = &kAntichess;
  std::vector<Position> game_{start_position(kAntichess)};  // empty after a bad position
  XBoardClock clock_;
  std::optional<Color> own_color_ = kBlack;
  bool analysing_ = false;
  bool ponders_ = false;
  bool posts_ = false;
  std::atomic<bool> posts_now_ = false;
  Activity activity_ = Activity::kNothing;
  int search_number_ = 0;
  std::optional<Move> ponder_move_;
  std::vector<std::string> pongs_;

  // Declared last, so that its thread is joined before any member that its jobs use is destroyed.
  system::WorkerThread events_;
};

}  // namespace

std::unique_ptr<Protocol> make_xboard(Engine& engine, Options& options, SendLine send) {
  return std::make_unique<XBoard>(engine, options, std::move(send));
}

}  // namespace antibase::engine
