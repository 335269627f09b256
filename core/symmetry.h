// The eight symmetries of the square, acting on squares and on sets of them.
#pragma once

#include <array>
#include <cstdint>

#include "core/bitboard.h"

namespace antibase::inline core {

// A symmetry is any combination of these three reflections, which are applied in this order.
enum Symmetry : std::uint8_t { kIdentity = 0, kMirrorFiles = 1, kMirrorRanks = 2, kSwapAxes = 4 };

inline constexpr int kSymmetries = 8;

constexpr Symmetry operator|(Symmetry a, Symmetry b) { return static_cast<Symmetry>(int{a} | int{b}); }
constexpr Symmetry operator^(Symmetry a, Symmetry b) { return static_cast<Symmetry>(int{a} ^ int{b}); }

// Bit n stands for Symmetry n.
using SymmetrySet = std::uint8_t;
using Symmetries = SetBits<Symmetry>;

inline constexpr SymmetrySet kAllSymmetries = 0xFF;

inline constexpr auto kImages = [] {
  std::array<std::array<Square, kSquares>, kSymmetries> images{};
  for (const Symmetry symmetry : Symmetries(kAllSymmetries)) {
    for (const Square square : Squares(kAllSquares)) {
      const int file = (symmetry & kMirrorFiles) != 0 ? 7 - file_of(square) : file_of(square);
      const int rank = (symmetry & kMirrorRanks) != 0 ? 7 - rank_of(square) : rank_of(square);
      images[symmetry][square] = square_numbered((symmetry & kSwapAxes) != 0 ? (8 * file) + rank : (8 * rank) + file);
    }
  }
  return images;
}();

constexpr Square image(Square square, Symmetry symmetry) { return kImages[symmetry][square]; }

constexpr Bitboard mirror_files(Bitboard set) {
  set = exchange_bits(set, 0x5555555555555555, 1);
  set = exchange_bits(set, 0x3333333333333333, 2);
  return exchange_bits(set, 0x0F0F0F0F0F0F0F0F, 4);
}

constexpr Bitboard mirror_ranks(Bitboard set) { return reversed_bytes(set); }

constexpr Bitboard swap_axes(Bitboard set) {
  set = exchange_bits(set, 0x00AA00AA00AA00AA, 7);
  set = exchange_bits(set, 0x0000CCCC0000CCCC, 14);
  return exchange_bits(set, 0x00000000F0F0F0F0, 28);
}

constexpr Bitboard image_of_set(Bitboard set, Symmetry symmetry) {
  if ((symmetry & kMirrorFiles) != 0) set = mirror_files(set);
  if ((symmetry & kMirrorRanks) != 0) set = mirror_ranks(set);
  return (symmetry & kSwapAxes) != 0 ? swap_axes(set) : set;
}

// Only the two quarter turns are not their own inverses.
constexpr Symmetry inverse(Symmetry symmetry) {
  const bool quarter_turn = symmetry == (kSwapAxes | kMirrorFiles) || symmetry == (kSwapAxes | kMirrorRanks);
  return quarter_turn ? symmetry ^ (kMirrorFiles | kMirrorRanks) : symmetry;
}

}  // namespace antibase::inline core
