// Sets of squares, with one bit each.
#pragma once

#include <cassert>
#include <cstdint>

#include "core/bits.h"
#include "core/square.h"

namespace antibase::inline core {

using Bitboard = std::uint64_t;

inline constexpr Bitboard kAllSquares = ~Bitboard{0};
inline constexpr Bitboard kFileA = 0x0101010101010101;

constexpr Bitboard bit(Square square) { return bit_at(square); }
constexpr Bitboard rank_squares(int rank) { return Bitboard{0xFF} << (8 * (rank & 7)); }
constexpr bool contains(Bitboard set, Square square) { return has_bit(set, square); }

// The squares of a set in rising order: `for (Square square : Squares(set))`.
using Squares = SetBits<Square>;

constexpr Square first_square(Bitboard set) {
  assert(set != 0);
  return *Squares(set);
}

// The square at this index in rising order, counted from 0. The set must have more squares than `number`.
constexpr Square nth_square(Bitboard set, int number) {
  for (; number > 0; --number) set &= set - 1;
  return first_square(set);
}

}  // namespace antibase::inline core
