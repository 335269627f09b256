#include "engine/search/time_budget.h"

#include <algorithm>

namespace antibase {
namespace {

constexpr Milliseconds kNoTime{0};

// Kept back against the moments when the system runs something else.
constexpr Milliseconds kReserve{250};

constexpr int kMostLaterMoves = 50;

// A clock that the overhead alone would use up is seldom the true one: lichess-bot sends 1 ms for its last two seconds.
// An unsearched move would lose as surely as the flag.
constexpr TimeBudget kBudgetOfEmptyClock{Milliseconds(4), Milliseconds(4), Milliseconds(200)};

TimeBudget budget_of_clock(Milliseconds remaining, const SearchLimits& limits, const Rules& rules,
                           Milliseconds overhead) {
  if (remaining <= std::max(overhead, Milliseconds(1))) return kBudgetOfEmptyClock;
  // Forced moves take no time, and a game with ordinary kings has few others.
  const int expected_moves = rules.royal_king ? 22 : 14;
  const int moves = limits.moves_to_go > 0 ? std::min(limits.moves_to_go, expected_moves) : expected_moves;
  const Milliseconds at_hand = std::max(remaining - overhead, kNoTime);
  // A game may go on far longer than expected, and every move then loses the overhead.
  const int later_moves = limits.moves_to_go > 0 ? std::min(limits.moves_to_go - 1, kMostLaterMoves) : kMostLaterMoves;
  const Milliseconds reserve = kReserve + (std::max(overhead - limits.increment, kNoTime) * later_moves);
  const Milliseconds usable = std::max(at_hand - reserve, at_hand / 16);
  const Milliseconds share = (usable + (std::max(limits.increment - overhead, kNoTime) * (moves - 1))) / moves;
  const Milliseconds most = std::min(3 * share, moves == 1 ? usable * 9 / 10 : usable / 2);
  return {std::min(share * 6 / 10, most), most, std::min(remaining / 4, kLongestGrace)};
}

}  // namespace

std::optional<TimeBudget> time_budget(const SearchLimits& limits, const Rules& rules, Milliseconds overhead) {
  std::optional<TimeBudget> budget;
  if (limits.remaining) budget = budget_of_clock(*limits.remaining, limits, rules, overhead);
  if (limits.move_time) {
    const Milliseconds fixed = std::max(*limits.move_time - std::min(overhead, *limits.move_time / 2), kNoTime);
    if (!budget || fixed < budget->most) budget = {fixed, fixed, budget ? budget->grace : kLongestGrace};
  }
  return budget;
}

}  // namespace antibase
