// Finds the open positions of one side, the "mover", in two passes over each group of cubes.
//
// The first pass evaluates the best capture in each position of the other side. The second finds the mover's positions
// that an offer wins, and stores the rest that have no capture as open. Both count what they decide, and then the group
// is discarded. The functions throw as SpillStore does.
#pragma once

#include <functional>

#include "generator/solver/resources.h"
#include "generator/stream/stream_kernels.h"

namespace antibase::generator {

// stream_side is for dtz, and stream_distances is for dtw. Each returns the counts of the mover's wins that are not
// open, and of the other side's legal positions and captures. `progress` is told each further fraction of the work that
// is done, from any thread.
Tally stream_side(const StreamWork& work, const Resources& resources, const std::function<void(double)>& progress);
Tally stream_distances(const StreamWork& work, const Resources& resources, const std::function<void(double)>& progress);

// Converts a tally in which a slab's number is its cube times 64, plus the square of the middle man.
probe::Statistics statistics_of_cubes(const Tally& tally, const CubeIndex& order, const probe::Numbering& files);

}  // namespace antibase::generator
