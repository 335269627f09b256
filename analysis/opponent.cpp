#include "analysis/opponent.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.h"
#include "core/words.h"

namespace antibase::analysis {
namespace {

// Below full strength, the engine searches `lines` moves to a limited `depth`, and adds a random amount up to `noise`
// to each score before it chooses.
struct Handicap {
  int depth;
  int lines;
  engine::Score noise;
};

constexpr std::array<Handicap, kFullStrength - 1> kHandicaps{
    {{1, 30, 900}, {2, 8, 350}, {3, 4, 150}, {6, 3, 60}, {10, 2, 20}}};

constexpr const char* kStrengthTag = "MachineStrength";

constexpr system::Milliseconds kUntimedMove{1500};
constexpr system::Milliseconds kHintTime{1000};

// Nobody wants to wait long, whatever the clock would allow.
constexpr system::Milliseconds kLongestWait{15'000};

}  // namespace

Opponent::Opponent(std::vector<std::filesystem::path> table_folders, int threads, int strength)
    : strongest_{.search = {.threads = threads}, .table_folders = std::move(table_folders)} {
  set_strength(strength);
}

void Opponent::set_strength(int strength) {
  if (strength < 1 || strength > kFullStrength)
    throw InputError(fmt::format("the strength is from 1 to {}", kFullStrength));
  strength_ = strength;
}

void Opponent::record_strength_in(game::Game& game) const {
  if (game.notes.machines.value_or(game::Machines{}) != game::Machines{})
    game.notes.set_tag(kStrengthTag, std::to_string(strength_));
}

std::optional<int> Opponent::strength_of(const game::Game& game) {
  const std::int64_t strength = parse_integer(trimmed(game.notes.tag(kStrengthTag))).value_or(0);
  return strength >= 1 && strength <= kFullStrength ? std::optional(static_cast<int>(strength)) : std::nullopt;
}

void Opponent::play_at(int strength) {
  engine_.stop();
  engine_.configure(strength == kFullStrength
                        ? strongest_
                        : engine::EngineOptions{.search = {.lines = kHandicaps[strength - 1].lines}});
}

void Opponent::start_move(const game::Game& game, std::function<void(Move)> done) {
  play_at(strength_);
  const game::Period period = game.period(game.turn());
  engine::SearchLimits limits{game.time_for_move(), period.increment, period.moves};
  const engine::TimeBudget budget =
      engine::time_budget(limits, game.rules(), {}).value_or(engine::TimeBudget{{}, system::Milliseconds::max(), {}});
  if (budget.hard_limit > kLongestWait) {
    // Pretend that the clock has a long but finite time left. Unlike a fixed move time, this lets the engine play a
    // forced move at once.
    limits = {.remaining = limits.remaining ? 3 * kLongestWait : 20 * kUntimedMove};
  }
  engine::Score noise = 1;
  if (strength_ != kFullStrength) {
    limits.depth = kHandicaps[strength_ - 1].depth;
    noise = kHandicaps[strength_ - 1].noise;
  }
  const auto answer = [this, noise, done = std::move(done)](const engine::SearchReport& report) {
    std::vector<engine::ScoredLine> lines = report.lines;
    for (engine::ScoredLine& line : lines)
      line.score += engine::is_proven(line.score) ? 0 : random_between(random_, 0, noise);
    done(std::ranges::max_element(lines, {}, &engine::ScoredLine::score)->moves.front());
  };
  engine_.start(game.positions(), limits, {.on_answer = answer});
}

Move Opponent::choose_move(const game::Game& game) {
  Move chosen = Move::pass();
  start_move(game, [&chosen](Move move) { chosen = move; });
  engine_.wait();
  return chosen;
}

void Opponent::keep_thinking(const game::Game& game) {
  if (strength_ != kFullStrength || game.outcome()) return;
  play_at(kFullStrength);
  engine_.start(game.positions(), {.move_time = kLongestWait}, {});
}

engine::ScoredLine Opponent::hint(const game::Game& game) {
  play_at(kFullStrength);
  return engine_.think(game.positions(), {.move_time = kHintTime}).lines.front();
}

}  // namespace antibase::analysis
