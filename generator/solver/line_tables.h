// Lines between squares, laid out as slabs so that 64 squares are looked up at once.
#pragma once

#include <array>

#include "core/piece.h"
#include "generator/solver/slab.h"

namespace antibase::generator {

struct LineTables {
  // [a].rows[b]: the squares between a and b.
  std::array<Slab, kSquares> between;

  // [a].rows[b]: the squares that b hides from a.
  std::array<Slab, kSquares> behind;

  // [a].rows[b]: the squares that a hides from b.
  std::array<Slab, kSquares> across;

  // [colour][kind].rows[a]: what the man attacks from a on an empty board.
  std::array<std::array<Slab, 6>, 2> attacks;
};

// The tables are built on the first call and never change. Thread-safe.
const LineTables& line_tables();

}  // namespace antibase::generator
