// The slab, which is the unit of work of both solvers.
//
// A man is a piece or a pawn, and "like men" are of the same kind and colour. Each man of a table is an axis of 64
// squares. The last two, the row man and the lane man, are the inner men, and the others are the outer men. A slab is
// the 4,096 positions that have the outer men on the same squares. A Slab object is a set of those positions, with one
// bit for each: 512 bytes, or eight AVX-512 registers.
//
// A move of an outer man has to read another slab. So a table's Numbering makes the pawns outer men where it can, and
// then the men with few moves.
#pragma once

#include <array>
#include <cstdint>

#include "core/bitboard.h"

namespace antibase::generator {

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

}  // namespace antibase::generator
