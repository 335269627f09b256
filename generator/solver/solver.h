// The slab solver: one for every rule set, board, metric and material. docs/solver.md gives the method.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "generator/solver/resources.h"
#include "generator/solver/routes.h"

namespace antibase {

struct Solution {
  std::vector<Arena> arenas;
  std::array<SideState, 2> sides;
  Statistics statistics;
};

// Told a rough share of the work that is done, from any thread. It may throw, to stop the work.
using ShareDone = std::function<void(double)>;

// Solves for dtz or dtw, as `context` says. Throws OutOfMemory.
Solution solve(ExitContext context, const Resources& resources, const ShareDone& report = {});

}  // namespace antibase
