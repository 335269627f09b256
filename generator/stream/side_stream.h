// Finds one side's open positions, in two passes over each group of cubes. It throws as Subtables and SpillStore do.
#pragma once

#include <functional>

#include "generator/storage/subtables.h"
#include "generator/stream/open_positions.h"

namespace antibase {

// Returns the counts of the mover's offers, and of the other side's legal positions and captures. `progress` is told
// each further share of the work that is done.
Statistics stream_side(const CubeIndex& plies_order, Color mover, OpenPositions& open, Subtables& subtables,
                       const Resources& resources, const std::function<void(double)>& progress);

// For a tally that numbers a slab by its cube and its middle man's square.
Statistics statistics_of_cubes(const Tally& tally, const CubeIndex& order);

}  // namespace antibase
