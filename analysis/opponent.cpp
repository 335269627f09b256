#include "analysis/opponent.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/output.h"
#include "core/input_error.h"
#include "core/notation.h"

namespace antibase {
namespace {

// Below full strength it looks only so far, and takes any move whose score is near the best.
struct Handicap {
  int depth;
  int lines;
  Score noise;
};

constexpr std::array<Handicap, kFullStrength - 1> kHandicaps{
    {{1, 30, 900}, {2, 8, 350}, {3, 4, 150}, {6, 3, 60}, {10, 2, 20}}};

constexpr Milliseconds kUntimedMove{1500};
constexpr Milliseconds kHintTime{1000};

// Nobody wants to wait long, whatever the clock would allow.
constexpr Milliseconds kLongestWait{15'000};

std::string worth_of(const ScoredLine& line) {
  if (!is_proven(line.score))
    return line.certain ? "draws, by the tables" : fmt::format("looks best ({:+.1f})", line.score / 100.0);
  const std::string length =
      is_mate(line.score) ? "in " + counted(plies_to_proof(line.score), "ply", "plies") : "by force";
  return fmt::format("{} {}{}", line.score > 0 ? "wins" : "is as good as any: it loses", length,
                     line.certain ? ", by the tables" : "");
}

}  // namespace

Opponent::Opponent(const Settings& settings, int strength)
    : strongest_{.search = {.threads = settings.threads()}, .table_folders = settings.folders()} {
  set_strength(strength);
}

void Opponent::set_strength(int strength) {
  if (strength < 1 || strength > kFullStrength)
    throw InputError(fmt::format("the strength is from 1 to {}", kFullStrength));
  strength_ = strength;
}

void Opponent::play_at(int strength) {
  engine_.stop();
  engine_.configure(strength == kFullStrength ? strongest_
                                              : EngineOptions{.search = {.lines = kHandicaps[strength - 1].lines}});
}

void Opponent::start_move(const Game& game, std::function<void(Move)> done) {
  play_at(strength_);
  const Period period = game.period(game.turn());
  SearchLimits limits{game.time_for_move(), period.increment, period.moves};
  const TimeBudget budget = time_budget(limits, game.rules(), {}).value_or(TimeBudget{{}, Milliseconds::max(), {}});
  if (budget.most > kLongestWait) {
    // A clock that is long, but not endless, still lets it answer a forced move at once.
    limits = {.remaining = limits.remaining ? 3 * kLongestWait : 20 * kUntimedMove};
  }
  Score noise = 1;
  if (strength_ != kFullStrength) {
    limits.depth = kHandicaps[strength_ - 1].depth;
    noise = kHandicaps[strength_ - 1].noise;
  }
  const auto answer = [this, noise, done = std::move(done)](const SearchReport& report) {
    std::vector<ScoredLine> lines = report.lines;
    for (ScoredLine& line : lines) line.score += is_proven(line.score) ? 0 : random_between(random_, 0, noise);
    done(std::ranges::max_element(lines, {}, &ScoredLine::score)->moves.front());
  };
  engine_.start(game.positions(), limits, {.on_answer = answer});
}

Move Opponent::choose_move(const Game& game) {
  Move chosen = Move::pass();
  start_move(game, [&chosen](Move move) { chosen = move; });
  engine_.wait();
  return chosen;
}

void Opponent::keep_thinking(const Game& game) {
  if (strength_ != kFullStrength || game.outcome()) return;
  play_at(kFullStrength);
  engine_.start(game.positions(), {.move_time = kLongestWait}, {});
}

Hint Opponent::hint(const Game& game) {
  play_at(kFullStrength);
  const ScoredLine line = engine_.think(game.positions(), {.move_time = kHintTime}).lines.front();
  return {line.moves.front(), line.certain, to_san(game.position(), line.moves.front()) + ' ' + worth_of(line)};
}

}  // namespace antibase
