// Finds one side's open positions, in two passes over each group of cubes. It throws as SpillStore does.
#pragma once

#include <functional>

#include "generator/solver/resources.h"
#include "generator/stream/stream_kernels.h"

namespace antibase {

// For dtz and for dtw. They return the counts of the mover's wins that are not open, and of the other side's legal
// positions and captures. `progress` is told each further share of the work that is done.
Tally stream_side(const StreamWork& work, const Resources& resources, const std::function<void(double)>& progress);
Tally stream_distances(const StreamWork& work, const Resources& resources, const std::function<void(double)>& progress);

// For a tally that numbers a slab by its cube and its middle man's square.
Statistics statistics_of_cubes(const Tally& tally, const CubeIndex& order, const Numbering& files);

}  // namespace antibase
