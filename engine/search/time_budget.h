// How long to think about a move.
#pragma once

#include <optional>

#include "engine/search/search_report.h"

namespace antibase {

struct TimeBudget {
  // A search that finds nothing alarming starts no iteration after this.
  Milliseconds usual;

  // It answers by then, if it has anything.
  Milliseconds most;

  // How much longer it may wait if it has nothing.
  Milliseconds grace;

  // The clock is charged for this much in any case, so only a proof ends a search sooner.
  Milliseconds paid_for{0};
};

// What a move costs on the clock beside its search.
struct MoveCosts {
  // What it loses on its way to the clock.
  Milliseconds overhead{0};

  // A faster move is charged this much.
  Milliseconds least_charge{0};
};

inline constexpr Milliseconds kLongestGrace{30};

// Empty if the limits have no time.
std::optional<TimeBudget> time_budget(const SearchLimits& limits, const Rules& rules, MoveCosts costs);

// A search takes longer over a move that has just changed, a score that is falling, and other moves that are hard to
// refute.
int percent_of_soft_limit(int stable_iterations, Score score_drop, int percent_on_best);

}  // namespace antibase
