// Time management: how long to think about a move.
#pragma once

#include <optional>

#include "engine/search/search_report.h"

namespace antibase::engine {

struct TimeBudget {
  // The soft limit. No new iteration starts after this time, as scaled by `percent_of_soft_limit`.
  system::Milliseconds soft_limit;

  // The hard limit. The search answers at this time, if it has a result.
  system::Milliseconds hard_limit;

  // How long it may wait beyond the hard limit, if it has no result yet.
  system::Milliseconds grace;

  // The clock is charged for this much time in any case, so only a proof ends a search sooner.
  system::Milliseconds paid_for{0};
};

// What a move costs on the clock, apart from its search.
struct MoveCosts {
  // The time that a move loses on its way to the clock.
  system::Milliseconds overhead{0};

  // Any move that is faster than this is still charged this much.
  system::Milliseconds least_charge{0};
};

inline constexpr system::Milliseconds kLongestGrace{30};

// Empty if `limits` has neither a clock nor a time for the move.
std::optional<TimeBudget> time_budget(const SearchLimits& limits, const Rules& rules, MoveCosts costs);

// The percentage by which to scale the soft limit. It is higher when the best move has just changed, when the score is
// falling, and when the other moves are hard to refute.
int percent_of_soft_limit(int stable_iterations, Score score_drop, int percent_on_best);

}  // namespace antibase::engine
