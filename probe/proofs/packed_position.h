// A position in 34 bytes, without its rules, holes and clocks. Two are equal only if their positions repeat each other.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "core/position.h"

namespace antibase::probe {

struct PackedPosition {
  // Each square has a 4-bit content: 0 if it is empty, and for a man its kind plus 1, plus kBlackContent if it is
  // Black's. The power-ups have the three numbers that are left.
  static constexpr unsigned kBlackContent = 8;
  static constexpr std::array<unsigned, 3> kPowerUpContents{7, 8, 15};

  // The four bits of each square's content.
  std::array<Bitboard, 4> planes{};

  // The side to move, the castling rights and the en passant file.
  std::uint16_t rights = 0;

  static PackedPosition of(const Position& position);

  // Like `of`, but it leaves `rights` as 0.
  static PackedPosition contents_of(const Position& position) {
    const auto& [upgrades, destroys, spawns] = position.board().power_ups;
    const Bitboard odd_ones = upgrades | spawns;
    return {{position.men(kKing) | position.men(kRook) | position.men(kKnight) | odd_ones,
             position.men(kQueen) | position.men(kRook) | position.men(kPawn) | odd_ones,
             position.men(kBishop) | position.men(kKnight) | position.men(kPawn) | odd_ones,
             position.men(kBlack) | destroys | spawns}};
  }

  // The position, with a halfmove clock of 0. Throws InputError if it is not a legal position.
  Position unpacked(const Rules& rules, Bitboard holes) const;

  unsigned content(Square square) const {
    const auto bit_of = [&](int plane) { return static_cast<unsigned>((planes[plane] >> square) & 1) << plane; };
    return bit_of(0) | bit_of(1) | bit_of(2) | bit_of(3);
  }
  void set_content(Square square, unsigned content);

  // The squares whose contents are not the same.
  Bitboard differences(const PackedPosition& other) const {
    const auto in = [&](int plane) { return planes[plane] ^ other.planes[plane]; };
    return in(0) | in(1) | in(2) | in(3);
  }

  bool operator==(const PackedPosition&) const = default;

  // The pawns come first, so that most moves lead to a position that is near in this order.
  bool operator<(const PackedPosition& other) const { return order() < other.order(); }

 private:
  std::tuple<Bitboard, Bitboard, Bitboard, Bitboard, Bitboard, int> order() const {
    return {planes[2] & planes[1] & ~planes[0], planes[3], planes[2], planes[1], planes[0], rights};
  }
};

}  // namespace antibase::probe
