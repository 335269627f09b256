// The solver's unit of work: a set of 4,096 positions that differ only in the squares of the two inner men.
#pragma once

#include <array>
#include <cstdint>

#include "core/bitboard.h"

namespace antibase {

// One word for each square of the row man, and in it one bit for each square of the lane man.
struct alignas(64) Slab {
  std::array<Bitboard, kSquares> rows;
};

inline constexpr Slab kEmptySlab{};

// A slab's place in a SlabIndex.
using SlabId = std::uint32_t;

struct SlabRange {
  SlabId begin = 0;
  SlabId end = 0;

  SlabId size() const { return end - begin; }
};

}  // namespace antibase
