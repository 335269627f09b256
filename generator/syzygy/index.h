// Finds where a position lies in a Syzygy file.
//
// Syzygy's index does not divide out every symmetry, so a position may lie in several places. Readers differ in which
// one they look at, so it is written to all of them.
#pragma once

#include <array>
#include <vector>

#include "generator/syzygy/layout.h"

namespace antibase::generator::syzygy {

// The squares of a layout's men, a byte each, with the first man's in the lowest.
using PackedSquares = std::uint64_t;

// It does not change once it is built, so any number of threads may use it.
class Index {
 public:
  explicit Index(const Layout& layout);

  // The number of indexes in a part (see parts_of).
  std::uint64_t size(int part) const { return sizes_[part]; }

  // Calls visit(part, index) for each place of the position.
  template <class Visit>
  void for_each_place(PackedSquares squares, const Visit& visit) const {
    SymmetrySet symmetries = 0;
    for (int man = 0; man < men_who_may_be_first_; ++man) symmetries |= to_first_square_[byte_of(squares, man)];
    for (const Symmetry symmetry : Symmetries(symmetries)) {
      const PackedSquares turned = images(squares, symmetry);
      if (!digit_of_pair_.empty()) {
        for (const int first : {0, 1}) {
          const int digit = digit_of_pair_[(kSquares * byte_of(turned, first)) + byte_of(turned, 1 - first)];
          if (digit >= 0) visit(0, index_of(turned, {0, digit}));
        }
      } else if (const Lead lead = lead_of(turned); lead.digit >= 0) {
        visit(lead.part, index_of(turned, lead));
      }
    }
  }

 private:
  static constexpr std::uint64_t kEachByte = 0x0101010101010101;

  // The digit is negative if no index has the leaders on these squares.
  struct Lead {
    int part = 0;
    int digit = -1;
  };
  // A man who is not a leader. The masks have the lowest bit of some men's bytes.
  struct Follower {
    int man;
    int first_square;
    std::uint64_t earlier_groups;
    std::uint64_t own_group;
    std::array<std::uint64_t, 4> factors;  // of his group's digit, in each part
  };

  static int byte_of(PackedSquares squares, int man) { return static_cast<int>((squares >> (8 * man)) & 63); }

  static PackedSquares images(PackedSquares squares, Symmetry symmetry) {
    squares ^= kEachByte * (((symmetry & kMirrorFiles) * 7) + ((symmetry & kMirrorRanks) * 28));
    const PackedSquares swapped = ((squares >> 3) & (7 * kEachByte)) | ((squares & (7 * kEachByte)) << 3);
    return (symmetry & kSwapAxes) != 0 ? swapped : squares;
  }

  // Marks the bytes that are below `number`, and counts the marks of a mask.
  static std::uint64_t below(std::uint64_t bytes, int number) { return (((number + 63) * kEachByte) - bytes) >> 6; }
  static int marks_in(std::uint64_t marks, std::uint64_t mask) {
    return static_cast<int>(((marks & mask) * kEachByte) >> 56);
  }

  Lead lead_of(PackedSquares squares) const {
    if (digit_of_single_men_ == nullptr) return lead_of_like_men(squares);
    const int third = leading_men_ == 3 ? byte_of(squares, 2) : 0;
    return {0, digit_of_single_men_[(((byte_of(squares, 0) * kSquares) + byte_of(squares, 1)) * kSquares) + third]};
  }

  // Like leaders are numbered as a set of ranks (see ranks_), in which the man of the highest rank comes first.
  Lead lead_of_like_men(PackedSquares squares) const {
    if (leading_men_ == 1) return starts_[ranks_[byte_of(squares, 0)]];
    std::uint64_t ranks = 0;
    for (int man = 0; man < leading_men_; ++man) ranks |= bit_at(ranks_[byte_of(squares, man)]);
    int digit = 0;
    for (int taken = 1; taken < leading_men_; ++taken, ranks &= ranks - 1) digit += binomials_[taken][*Bits(ranks)];
    const Lead start = starts_[*Bits(ranks)];
    return start.digit < 0 ? start : Lead{start.part, start.digit + digit};
  }

  // A group's digit numbers its squares as a set, among the squares that the earlier groups leave free.
  std::uint64_t index_of(PackedSquares squares, Lead lead) const {
    std::uint64_t index = lead.digit * lead_factors_[lead.part];
    for (const Follower& follower : followers_) {
      const int square = byte_of(squares, follower.man);
      const std::uint64_t lower = below(squares, square);
      const int free_below = square - follower.first_square - marks_in(lower, follower.earlier_groups);
      index += binomials_[1 + marks_in(lower, follower.own_group)][free_below] * follower.factors[lead.part];
    }
    return index;
  }

  std::array<std::uint64_t, 4> number_leaders(const Layout& layout);
  std::array<std::uint64_t, 4> number_like_men(std::span<const Square> by_rank, Bitboard first_squares, bool has_parts);

  int leading_men_;
  int men_who_may_be_first_;
  std::array<SymmetrySet, kSquares> to_first_square_{};
  std::array<std::array<int, kSquares + 1>, probe::kMostMen> binomials_{};  // [k][n] is n choose k
  // One of these three numbers the leaders.
  const std::int16_t* digit_of_single_men_ = nullptr;
  std::vector<std::int16_t> digit_of_pair_;
  std::array<std::uint8_t, kSquares> ranks_{};  // the squares in an order that keeps symmetric ones together
  std::array<Lead, kSquares> starts_{};         // by the rank of the first man

  std::vector<Follower> followers_;
  std::array<std::uint64_t, 4> lead_factors_{};
  std::array<std::uint64_t, 4> sizes_{};
};

}  // namespace antibase::generator::syzygy
