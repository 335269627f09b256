// Which pieces are on the board.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jungle/board.h"

namespace antibase::jungle {

// White's, and then Black's.
inline constexpr std::string_view kPieceLetters = "RCWDPTLErcwdptle";

struct Material {
  std::uint16_t set = 0;  // a bit for each piece

  // Reads a name such as RLvE, in either case and with each side's letters in any order. Throws InputError.
  static Material parse(std::string_view text);
  std::string name() const;

  constexpr int size() const { return count(set); }
  constexpr unsigned animals(Side side) const { return (set >> (side * kAnimals)) & 0xFFU; }
  constexpr int size(Side side) const { return count(animals(side)); }
  constexpr SetBits<Piece> pieces() const { return SetBits<Piece>(set); }
  constexpr Material without(Piece piece) const { return {static_cast<std::uint16_t>(set & ~bit_at(piece))}; }

  // Those with fewer pieces come first.
  constexpr auto operator<=>(Material other) const {
    return std::pair(size(), set) <=> std::pair(other.size(), other.set);
  }
  bool operator==(const Material&) const = default;
};

// Every material of that many pieces in which each side has one.
std::vector<Material> materials_of(int pieces);

}  // namespace antibase::jungle
