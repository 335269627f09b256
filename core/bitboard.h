// Squares, and sets of squares with one bit each.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

namespace antibase {

// 0 is a1, 1 is b1, and 63 is h8.
using Square = int;
using Bitboard = std::uint64_t;

inline constexpr Square kNoSquare = -1;
inline constexpr int kSquares = 64;
inline constexpr Bitboard kAllSquares = ~Bitboard{0};
inline constexpr Bitboard kFileA = 0x0101010101010101;

constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
constexpr Square square_at(int file, int rank) { return (rank * 8) + file; }
constexpr bool on_board(int file, int rank) { return file >= 0 && file < 8 && rank >= 0 && rank < 8; }

constexpr Bitboard bit(Square square) { return Bitboard{1} << (square & 63); }
constexpr Bitboard rank_squares(int rank) { return Bitboard{0xFF} << (8 * (rank & 7)); }
constexpr bool contains(Bitboard set, Square square) { return (set & bit(square)) != 0; }
constexpr Square first_square(Bitboard set) { return std::countr_zero(set); }
constexpr int count(Bitboard set) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  // std::popcount would be a call into the compiler's library. Where the instruction is on, this compiles to it.
  set -= (set >> 1) & 0x5555555555555555;
  set = (set & 0x3333333333333333) + ((set >> 2) & 0x3333333333333333);
  return static_cast<int>((((set + (set >> 4)) & 0x0F0F0F0F0F0F0F0F) * kFileA) >> 56);
#else
  return std::popcount(set);
#endif
}

// Counts from 0. The set must have more squares than `number`.
constexpr Square nth_square(Bitboard set, int number) {
  for (; number > 0; --number) set &= set - 1;
  return first_square(set);
}

inline std::string square_name(Square square) {
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

// The squares of a set in rising order: `for (Square square : Squares(set))`.
class Squares {
 public:
  constexpr explicit Squares(Bitboard set) : rest_(set) {}

  constexpr Squares begin() const { return *this; }
  static constexpr Squares end() { return Squares(0); }
  constexpr Square operator*() const { return first_square(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const Squares&) const = default;

 private:
  Bitboard rest_;
};

}  // namespace antibase
