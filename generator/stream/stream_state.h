// All that the stream solver knows between two of its steps.
#pragma once

#include "generator/stream/open_positions.h"

namespace antibase {

struct StreamState {
  StreamState(PageGrid grid, SpillStore& store) : sides{OpenPositions(grid, store), OpenPositions(grid, store)} {}

  struct Counters {
    int sides_streamed = 0;
    Ply next_ply = 0;
    bool has_ended = false;
    std::array<bool, 2> wins_early{};  // whether the side has open positions that are won on ply 0 or 1
  };

  Counters counters;
  Statistics statistics{};
  BothSides sides;
};

}  // namespace antibase
