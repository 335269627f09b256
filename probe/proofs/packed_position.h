// A position in 34 bytes, without its rules, holes and clocks. Two are equal only if their positions repeat each other.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "core/position.h"

namespace antibase {

struct PackedPosition {
  // The four bits of each square's content.
  std::array<Bitboard, 4> planes{};

  // The side to move, the castling rights and the en passant file.
  std::uint16_t rights = 0;

  static PackedPosition of(const Position& position);

  // At clock 0. Throws InputError if it is no position.
  Position unpacked(const Rules& rules, Bitboard holes) const;

  unsigned content(Square square) const;
  void set_content(Square square, unsigned content);

  // The squares whose contents are not the same.
  Bitboard differences(const PackedPosition& other) const;

  bool operator==(const PackedPosition&) const = default;

  // The pawns come first, so that most moves lead to a position that is near in this order.
  bool operator<(const PackedPosition& other) const { return order() < other.order(); }

 private:
  std::tuple<Bitboard, Bitboard, Bitboard, Bitboard, Bitboard, int> order() const {
    return {planes[2] & planes[1] & ~planes[0], planes[3], planes[2], planes[1], planes[0], rights};
  }
};

}  // namespace antibase
