// The XBoard protocol, version 2. Commands and the searches' answers both change the game, so one thread does both.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/fen.h"
#include "core/notation.h"
#include "core/outcome.h"
#include "core/position_text.h"
#include "engine/protocols/protocol.h"
#include "engine/protocols/xboard_clock.h"
#include "system/worker_thread.h"

namespace antibase {
namespace {

std::string move_text(Move move) { return move.type() == Move::kPass ? "@@@@" : to_uci(move); }

std::string thinking_line(const SearchReport& report, const ScoredLine& line) {
  constexpr int kMate = 100'000;
  const int mate = (line.score > 0 ? kMate : -kMate) + (is_mate(line.score) ? moves_to_mate(line.score) : 0);
  const std::uint64_t speed = 1000 * report.nodes / std::max<std::uint64_t>(report.elapsed.count(), 1);
  std::string text =
      fmt::format("{} {} {} {} {} {} {}\t", report.depth, is_mate(line.score) ? mate : shown_centipawns(line.score),
                  report.elapsed.count() / 10, report.nodes, report.longest_line, speed, report.table_hits);
  for (const Move move : line.moves) text.append(move_text(move)).append(" ");
  // The protocol marks a lower bound so.
  if (line.is_lower_bound) return text + '!';
  text.pop_back();
  return text;
}

class XBoard : public Protocol {
 public:
  XBoard(Engine& engine, Options& options, Say say) : engine_(engine), options_(options), say_(std::move(say)) {}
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
        obey(words[0], Words(words).subspan(1));
      } catch (const std::exception& error) {
        say_(fmt::format("Error ({}): {}", error.what(), line.substr(0, 200)));
      }
    });
  }

  void finish() override {
    events_.post_and_wait([this] { engine_.finish(); });
  }

 private:
  enum class Doing : std::uint8_t { kNothing, kThinking, kPondering, kAnalysing };

  void obey(std::string_view command, Words arguments) {
    static const std::set<std::string_view> needless{"xboard", "accepted", "rejected", "random", "computer", "name",
                                                     "rating", "ics",      "otim",     "draw",   "bk",       "."};
    if (needless.contains(command) || obey_at_any_time(command, arguments) || obey_setting(command, arguments)) return;
    if (command == "usermove") {
      hear_move(text_of(arguments));
    } else if (obey_on_game(command, arguments)) {
      resume(command == "go");
    } else if (command.find_first_of("12345678@") != std::string_view::npos || command.starts_with("O-O")) {
      hear_move(command);
    } else {
      throw InputError("unknown command");
    }
  }

  bool obey_at_any_time(std::string_view command, Words arguments) {
    if (command == "protover") {
      introduce();
    } else if (command == "ping") {
      // While it is the engine's move, the answer follows the move.
      pongs_.push_back("pong " + std::string(text_of(arguments)));
      if (doing_ != Doing::kThinking) send_pongs();
    } else if (command == "?") {
      if (doing_ == Doing::kThinking) engine_.stop();
    } else if (command == "hint") {
      if (guess_) say_("Hint: " + move_text(*guess_));
    } else if (command == "post" || command == "nopost") {
      posts_ = command == "post";
    } else if (command == "hard" || command == "easy") {
      ponders_ = command == "hard";
      if (!ponders_ && doing_ == Doing::kPondering) abandon_search();
    } else {
      return false;
    }
    return true;
  }

  bool obey_setting(std::string_view command, Words arguments) {
    const std::string_view text = text_of(arguments);
    if (command == "level") {
      clock_.read_level(arguments, plies());
    } else if (command == "st") {
      clock_.move_time = XBoardClock::of_seconds(text);
    } else if (command == "sd") {
      clock_.depth = static_cast<int>(std::min<std::int64_t>(number_for(command, text), kMostDepth));
    } else if (command == "time") {
      clock_.remaining = Milliseconds(10 * number_for(command, text));
    } else if (command == "memory") {
      options_.set_all_memory(text);
      if (analysing_) resume();
      if (doing_ == Doing::kPondering) abandon_search();
    } else if (command == "cores") {
      if (const std::string notice = options_.set("Threads", text); !notice.empty()) say_("# " + notice);
    } else if (command == "egtpath") {
      if (arguments.size() < 2) throw InputError("egtpath needs a kind and a folder");
      say_("# " + options_.set(arguments[0] == "syzygy" ? "SyzygyPath" : "TablePath", text_of(arguments.subspan(1))));
    } else if (command == "option") {
      const std::size_t sign = std::min(text.find('='), text.size());
      options_.set(trimmed(text.substr(0, sign)), trimmed(text.substr(std::min(sign + 1, text.size()))));
      if (analysing_) resume();
      if (doing_ == Doing::kPondering) abandon_search();
    } else {
      return false;
    }
    return true;
  }

  // The commands after which any search is out of date.
  bool obey_on_game(std::string_view command, Words arguments) {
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

  void introduce() const {
    std::string variants;
    for (const Rules& rules : kRuleSets) variants.append(variants.empty() ? "" : ",").append(rules.name);
    say_(fmt::format(R"(feature done=0 myname="{}" variants="{}" egt="antibase,syzygy")", kEngineName, variants));
    say_(
        "feature ping=1 setboard=1 playother=1 usermove=1 analyze=1 memory=1 smp=1 colors=0 draw=0 nps=0 sigint=0 "
        "sigterm=0 debug=1");
    say_("# " + options_.tables_found());
    for (const OptionInfo& option : options_.list()) {
      if (option.type == OptionInfo::kSpin && option.name != "Threads" && option.name != "Hash") {
        // python-chess cannot read a name with a space in it.
        say_(fmt::format(R"(feature option="{} -spin {} {} {}")", without_spaces(option.name), option.initial,
                         option.least, option.most));
      }
    }
    say_(R"(feature option="PowerUpEvaluation -check 1")");
    say_(R"(feature option="OwnBook -check 0")");
    say_(R"(feature option="BookFile -file ")");
    say_("feature done=1");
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
    // XBoard has no rules for these, and takes the engine's word for the start. It calls a bare king's win a draw,
    // unless the game derives from losers.
    if (rules_->stalemate == Stalemate::kPasses) say_("setup (PNBRQKpnbrqk) 8x8+0_losers " + to_fen(position()));
  }

  void set_board(std::string_view fen) {
    game_.clear();
    try {
      game_ = read_position(fen, {rules_, true});
    } catch (const InputError& error) {
      say_(std::string("tellusererror Illegal position: ") + error.what());
    }
  }

  void hear_move(std::string_view text) {
    Move move = kNoMove;
    try {
      move = parse_move(position(), text);
    } catch (const InputError& error) {
      say_(fmt::format("Illegal move ({}): {}", error.what(), text.substr(0, 200)));
      return;
    }
    game_.push_back(position().after(move));
    if (doing_ == Doing::kPondering && move == guess_) {
      doing_ = Doing::kThinking;
      posts_now_ = posts_;
      engine_.ponder_hit(clock_.limits(plies()));
    } else {
      resume();
    }
  }

  void abandon_search() {
    ++search_number_;
    engine_.stop();
    doing_ = Doing::kNothing;
    guess_.reset();
  }

  // Starts whatever the game now calls for. A GUI that insists on a move after a draw by repetition gets one.
  void resume(bool insists = false) {
    abandon_search();
    send_pongs();
    if (game_.empty()) return;
    if (analysing_) {
      search(Doing::kAnalysing, game_, {.infinite = true});
    } else if (own_color_ == position().turn() && ((insists && has_legal_move(position())) || !announce_end())) {
      search(Doing::kThinking, game_, clock_.limits(plies()));
    }
  }

  void search(Doing doing, std::vector<Position> game, SearchLimits limits) {
    doing_ = doing;
    posts_now_ = doing == Doing::kAnalysing || (doing == Doing::kThinking && posts_);
    const auto show = [this](const SearchReport& report) {
      if (!posts_now_) return;
      for (const ScoredLine& line : report.lines) say_(thinking_line(report, line));
    };
    const auto answer = [this, number = ++search_number_](const SearchReport& report) {
      events_.post([this, number, report] {
        if (number == search_number_ && doing_ == Doing::kThinking) play(report);
      });
    };
    engine_.start(std::move(game), std::move(limits),
                  {show, [this](const std::string& notice) { say_("telluser " + notice); }, answer,
                   [this](const std::string& news) { say_("# " + news); }});
  }

  void play(const SearchReport& report) {
    const ScoredLine& best = report.lines.front();
    if (posts_) say_(thinking_line(report, best));
    say_("move " + move_text(best.moves[0]));
    game_.push_back(position().after(best.moves[0]));
    clock_.remaining += clock_.increment - std::min(report.elapsed, clock_.remaining);
    abandon_search();
    const bool over = announce_end();
    send_pongs();
    if (over || best.moves.size() < 2) return;
    guess_ = best.moves[1];
    std::vector<Position> guessed = game_;
    guessed.push_back(position().after(best.moves[1]));
    if (!ponders_ || outcome_of(guessed)) return;
    SearchLimits limits = clock_.limits(plies() + 1);
    limits.ponder = true;
    search(Doing::kPondering, std::move(guessed), std::move(limits));
  }

  // Returns whether the game is over. A dead position is a draw at Lichess alone, and a GUI may take that claim for a
  // false one, so there it plays on.
  bool announce_end() const {
    const std::optional<Outcome> outcome = outcome_of(game_);
    if (!outcome || outcome->cause == Cause::kDeadPosition) return false;
    say_(fmt::format("{} {{{}}}", result_text(outcome), in_words(*outcome)));
    return true;
  }

  void send_pongs() { std::ranges::for_each(std::exchange(pongs_, {}), say_); }

  Engine& engine_;
  Options& options_;
  Say say_;
  const Rules* rules_ = &kAntichess;
  std::vector<Position> game_{start_position(kAntichess)};  // empty after a bad position
  XBoardClock clock_;
  std::optional<Color> own_color_ = kBlack;
  bool analysing_ = false;
  bool ponders_ = false;
  bool posts_ = false;
  std::atomic<bool> posts_now_ = false;
  Doing doing_ = Doing::kNothing;
  int search_number_ = 0;
  std::optional<Move> guess_;
  std::vector<std::string> pongs_;

  // Last, so that its thread ends before anything that its jobs use.
  WorkerThread events_;
};

}  // namespace

std::unique_ptr<Protocol> make_xboard(Engine& engine, Options& options, Say say) {
  return std::make_unique<XBoard>(engine, options, std::move(say));
}

}  // namespace antibase
