#include "engine/search/time_budget.h"

#include <algorithm>

#include "engine/search/tuning.h"

namespace antibase::engine {
namespace {

constexpr system::Milliseconds kNoTime{0};

// Time that is kept back for the moments when the system runs something else.
constexpr system::Milliseconds kReserve{250};

// The overhead of this many future moves is kept in reserve.
constexpr int kMostLaterMoves = 50;

// With a least charge, no move can be hurried, so more moves are reserved for. One game in eight with power-ups reaches
// 60 moves.
constexpr int kMostLaterChargedMoves = 64;

// A clock that the overhead alone would use up is seldom the true one: lichess-bot sends 1 ms during its last two
// seconds. So the engine still searches briefly, since an unsearched move would lose as surely as running out of time.
constexpr TimeBudget kBudgetOfEmptyClock{
    .soft_limit = system::Milliseconds(4), .hard_limit = system::Milliseconds(4), .grace = system::Milliseconds(200)};

TimeBudget budget_of_clock(system::Milliseconds remaining, const SearchLimits& limits, const Rules& rules,
                           MoveCosts costs) {
  if (remaining <= std::max(costs.overhead, system::Milliseconds(1))) return kBudgetOfEmptyClock;
  // Every move costs `overhead`, however quick it is. What is shared out below comes on top of that.
  const system::Milliseconds overhead = std::max(costs.overhead, std::min(costs.least_charge, remaining));
  const system::Milliseconds paid_for = overhead - costs.overhead;
  // Forced moves take no time, and a game without royal kings has few moves that are not forced.
  const int decisive_moves = rules.royal_king ? tuning::kMovesAheadRoyal : tuning::kMovesAhead;
  // With no increment, a long ending must live on what is left.
  const int expected_moves = limits.increment > overhead ? decisive_moves : decisive_moves * 3 / 2;
  const int moves = limits.moves_to_go > 0 ? std::min(limits.moves_to_go, expected_moves) : expected_moves;
  const system::Milliseconds at_hand = std::max(remaining - overhead, kNoTime);
  // A game may go on far longer than expected, and every move then loses the overhead.
  const int most_later_moves = paid_for > kNoTime ? kMostLaterChargedMoves : kMostLaterMoves;
  const int later_moves =
      limits.moves_to_go > 0 ? std::min(limits.moves_to_go - 1, most_later_moves) : most_later_moves;
  const system::Milliseconds reserve = kReserve + (std::max(overhead - limits.increment, kNoTime) * later_moves);
  // If some time is charged anyway, that gives a fair search, and the reserve need not be touched.
  const system::Milliseconds usable = std::max(at_hand - reserve, paid_for > kNoTime ? kNoTime : at_hand / 16);
  const system::Milliseconds share = (usable + (std::max(limits.increment - overhead, kNoTime) * (moves - 1))) / moves;
  const system::Milliseconds most =
      std::min(tuning::kMaxShareTenths * share / 10, moves == 1 ? usable * 9 / 10 : usable / 2);
  return {.soft_limit = std::min((paid_for + share) * 6 / 10, paid_for + most),
          .hard_limit = paid_for + most,
          .grace = std::min(remaining / 4, kLongestGrace),
          .paid_for = paid_for};
}

}  // namespace

std::optional<TimeBudget> time_budget(const SearchLimits& limits, const Rules& rules, MoveCosts costs) {
  std::optional<TimeBudget> budget;
  if (limits.remaining) budget = budget_of_clock(*limits.remaining, limits, rules, costs);
  if (limits.move_time) {
    const system::Milliseconds fixed =
        std::max(*limits.move_time - std::min(costs.overhead, *limits.move_time / 2), kNoTime);
    if (!budget || fixed < budget->hard_limit) budget = {fixed, fixed, budget ? budget->grace : kLongestGrace};
  }
  return budget;
}

int percent_of_soft_limit(int stable_iterations, Score score_drop, int percent_on_best) {
  const int percent =
      116 + (tuning::kTimeForInstability * (3 - std::min(stable_iterations, 6))) + std::clamp(score_drop, -10, 80);
  return percent * (100 + (tuning::kTimeForOtherMoves * (60 - percent_on_best) / 100)) / 100;
}

}  // namespace antibase::engine
