// The squares of the board.
#pragma once

#include <cassert>
#include <cstdint>
#include <string>

namespace antibase::inline core {

// 0 is a1, 1 is b1, and 63 is h8. A square converts to an index, but a number becomes a square only explicitly.
// kA1 names the value of a Square that is initialised with {}.
enum Square : std::uint8_t { kA1 = 0, kNoSquare = 0xFF };

inline constexpr int kSquares = 64;

constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
constexpr bool on_board(int file, int rank) { return file >= 0 && file < 8 && rank >= 0 && rank < 8; }

constexpr Square square_numbered(int number) {
  assert(number >= 0 && number < kSquares);
  return static_cast<Square>(number);
}
constexpr Square square_at(int file, int rank) { return square_numbered((rank * 8) + file); }

// A step is the difference of two squares.
constexpr Square operator+(Square square, int step) { return static_cast<Square>(int{square} + step); }
constexpr Square operator-(Square square, int step) { return square + -step; }
constexpr int operator-(Square to, Square from) { return int{to} - int{from}; }
int operator+(Square, Square) = delete;

constexpr Square halfway(Square from, Square to) { return square_numbered((int{from} + int{to}) / 2); }

inline std::string square_name(Square square) {
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

}  // namespace antibase::inline core
