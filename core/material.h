// How many men of each kind the two sides have, as in "KRvKN".
#pragma once

#include <cassert>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/piece.h"

namespace antibase::inline core {

class Material {
 public:
  // The most men of one kind and colour that can be counted.
  static constexpr int kMostAlike = 15;

  // Accepts the men in any order and letter case. Throws InputError.
  static Material parse(std::string_view name);

  constexpr int count(Piece piece) const { return static_cast<int>((key_ >> shift(piece)) & kMostAlike); }
  constexpr int men(Color color) const {
    int sum = 0;
    for (const Kind kind : kKinds) sum += count({color, kind});
    return sum;
  }
  constexpr int men() const { return men(kWhite) + men(kBlack); }
  constexpr int pawns() const { return count({kWhite, kPawn}) + count({kBlack, kPawn}); }

  constexpr Material with(Piece piece, int number = 1) const {
    return Material(key_ + (static_cast<std::uint64_t>(number) << shift(piece)));
  }
  constexpr Material with(Material more) const { return Material(key_ + more.key_); }
  constexpr Material without(Piece piece) const {
    assert(count(piece) > 0);
    return Material(key_ - (std::uint64_t{1} << shift(piece)));
  }
  constexpr Material colors_swapped() const { return Material((key_ >> kSideBits) | (side(kWhite) << kSideBits)); }

  // Whether Black's men would come first in Syzygy's name for the table: Black has more men, or as many and they come
  // earlier in the order KQRBNP.
  constexpr bool black_leads() const {
    return men(kBlack) != men(kWhite) ? men(kBlack) > men(kWhite) : side(kBlack) > side(kWhite);
  }

  std::string name() const;

  // A number below 2^48 that no other material has.
  constexpr std::uint64_t key() const { return key_; }

  constexpr Material() = default;
  constexpr auto operator<=>(const Material&) const = default;

 private:
  static constexpr int kSideBits = 24;

  constexpr explicit Material(std::uint64_t key) : key_(key) {}
  static constexpr int shift(Piece piece) { return (piece.color * kSideBits) + (4 * (kPawn - piece.kind)); }
  constexpr std::uint64_t side(Color color) const { return (key_ >> (color * kSideBits)) & ((1U << kSideBits) - 1); }

  std::uint64_t key_ = 0;
};

}  // namespace antibase::inline core
