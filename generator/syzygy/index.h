// Finds where a position lies in a Syzygy file.
//
// Syzygy's index does not divide out every symmetry, so a position may lie in several places. Readers differ in which
// one they look at, so it is written to all of them.
#pragma once

#include <array>
#include <utility>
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

  // A line is the positions that differ only in the square of one man. His byte of `others` is 0.
  struct Line {
    PackedSquares others;
    int man;
    Bitboard squares;
  };

  // Calls visit(the man's square, part, index) for each place of each position of the line.
  template <class Visit>
  void for_each_place(const Line& line, const Visit& visit) const {
    SymmetrySet for_all = 0;
    for (int man = 0; man < men_who_may_be_first_; ++man)
      for_all |= man != line.man ? to_first_square_[byte_of(line.others, man)] : 0;
    for (const Symmetry symmetry : Symmetries(line.man < men_who_may_be_first_ ? symmetries_ : for_all)) {
      const Bitboard turned =
          image_of_set(line.squares, symmetry) & (has_bit(for_all, symmetry) ? kAllSquares : first_squares_);
      const std::array<Square, kSquares>& unturned = kImages[inverse(symmetry)];
      const auto visit_turned = [&](Square square, int part, std::uint64_t index) {
        visit(unturned[square], part, index);
      };
      const Line image{images(line.others, symmetry) & ~(PackedSquares{63} << (8 * line.man)), line.man, turned};
      for (int first = 0; first < (digit_of_pair_.empty() ? 1 : 2); ++first) {
        if (line.man < leading_men_) {
          follow_leader(image, first, visit_turned);
        } else {
          follow_other_man(image, first, visit_turned);
        }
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

  // `first` says which of a pair of leaders counts as the first.
  Lead lead_of(PackedSquares squares, int first) const {
    if (digit_of_single_men_ != nullptr) {
      const int third = leading_men_ == 3 ? byte_of(squares, 2) : 0;
      return {0, digit_of_single_men_[(((byte_of(squares, 0) * kSquares) + byte_of(squares, 1)) * kSquares) + third]};
    }
    if (digit_of_pair_.empty()) return lead_of_like_men(squares);
    return {0, digit_of_pair_[(kSquares * byte_of(squares, first)) + byte_of(squares, 1 - first)]};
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

  // A group's digit numbers its squares as a set, among the squares that the earlier groups leave free. So each man
  // adds a binomial coefficient. This gives all of his, indexed by his square, for as long as he passes no other man.
  struct Terms {
    const int* binomials;
    int unfree;

    std::uint64_t at(int square) const { return binomials[square - unfree]; }
  };
  Terms terms_of(PackedSquares squares, int man) const {
    const Follower& follower = followers_[man];
    const std::uint64_t lower = below(squares, byte_of(squares, man));
    return {binomials_[1 + marks_in(lower, follower.own_group)].data(),
            follower.first_square + marks_in(lower, follower.earlier_groups)};
  }

  // What the followers add to the index, apart from the man who is skipped.
  std::uint64_t sum_of_followers(PackedSquares squares, int part, int skipped) const {
    std::uint64_t sum = 0;
    for (int man = leading_men_; man < men_; ++man) {
      if (man != skipped) sum += terms_of(squares, man).at(byte_of(squares, man)) * followers_[man].factors[part];
    }
    return sum;
  }

  // Cuts a line where its man passes one of the men from `first_man` on, and calls visit(a position, squares) for each
  // segment. Those men's terms are the same in all the positions of a segment.
  template <class Visit>
  void for_each_segment(const Line& line, int first_man, const Visit& visit) const {
    Bitboard taken = 0;
    for (int man = first_man; man < men_; ++man) taken |= man != line.man ? bit_at(byte_of(line.others, man)) : 0;
    for (Bitboard rest = line.squares; rest != 0;) {
      const Bitboard above = taken & (rest ^ -rest);
      const Bitboard segment = rest & ((above & -above) - 1);
      visit(line.others | (PackedSquares{first_square(rest)} << (8 * line.man)), segment);
      rest ^= segment;
    }
  }

  template <class Visit>
  void follow_other_man(const Line& line, int first, const Visit& visit) const {
    const Lead lead = lead_of(line.others, first);
    if (lead.digit < 0) return;
    const std::uint64_t factor = followers_[line.man].factors[lead.part];
    for_each_segment(line, 0, [&](PackedSquares squares, Bitboard segment) {
      const std::uint64_t start =
          (lead.digit * lead_factors_[lead.part]) + sum_of_followers(squares, lead.part, line.man);
      const Terms terms = terms_of(squares, line.man);
      for (const Square square : Squares(segment)) visit(square, lead.part, start + (terms.at(square) * factor));
    });
  }

  template <class Visit>
  void follow_leader(const Line& line, int first, const Visit& visit) const {
    for_each_segment(line, leading_men_, [&](PackedSquares squares, Bitboard segment) {
      int part = 0;
      std::uint64_t start = sum_of_followers(squares, part, line.man);
      for (const Square square : Squares(segment)) {
        const Lead lead = lead_of(line.others | (PackedSquares{square} << (8 * line.man)), first);
        if (lead.digit < 0) continue;
        if (std::exchange(part, lead.part) != lead.part) start = sum_of_followers(squares, part, line.man);
        visit(square, part, start + (lead.digit * lead_factors_[part]));
      }
    });
  }

  std::array<std::uint64_t, 4> number_leaders(const Layout& layout);
  std::array<std::uint64_t, 4> number_like_men(std::span<const Square> by_rank, bool has_parts);

  int men_;
  int leading_men_;
  int men_who_may_be_first_;
  SymmetrySet symmetries_;
  Bitboard first_squares_;  // where the first man may be
  std::array<SymmetrySet, kSquares> to_first_square_{};
  std::array<std::array<int, kSquares + 1>, probe::kMostMen> binomials_{};  // [k][n] is n choose k
  // One of these three numbers the leaders.
  const std::int16_t* digit_of_single_men_ = nullptr;
  std::vector<std::int16_t> digit_of_pair_;
  std::array<std::uint8_t, kSquares> ranks_{};  // the squares in an order that keeps symmetric ones together
  std::array<Lead, kSquares> starts_{};         // by the rank of the first man

  std::array<Follower, probe::kMostMen> followers_{};  // by man; the leaders' are unused
  std::array<std::uint64_t, 4> lead_factors_{};
  std::array<std::uint64_t, 4> sizes_{};
};

}  // namespace antibase::generator::syzygy
