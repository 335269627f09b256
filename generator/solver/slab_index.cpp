#include "generator/solver/slab_index.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace antibase {

namespace {

AxisSquares sorted(const Numbering& numbering, AxisSquares squares, int men) {
  for (int axis = 1; axis < men; ++axis) {
    for (int at = axis; numbering.is_like_previous(at) && squares[at] < squares[at - 1]; --at)
      std::swap(squares[at], squares[at - 1]);
  }
  return squares;
}

// A line is the placements that differ only in the last outer man. Those whose earlier like men are out of order have
// the links of the line in which they are sorted.
AxisSquares sorted_line(const Numbering& numbering, const AxisSquares& squares) {
  return sorted(numbering, squares, numbering.outer_men() - 1);
}

std::uint16_t orders_of_a_line(const Numbering& numbering) {
  int orders = 1;
  for (int axis = 0, alike = 0; axis + 1 < numbering.outer_men(); ++axis) {
    alike = numbering.is_like_previous(axis) ? alike + 1 : 1;
    orders *= alike;
  }
  return static_cast<std::uint16_t>(orders);
}

// Calls visit(share, squares of all but the last outer man). The work is shared out by the square of the first man.
template <class Visit>
void for_each_line(const Numbering& numbering, Team& team, Bitboard first_squares, const Visit& visit) {
  const int men = std::max(numbering.outer_men() - 1, 0);
  const std::size_t shares = men > 0 ? kSquares : 1;
  team.for_each_part(shares, men > 1 ? 1 : shares, [&](std::size_t begin, std::size_t end) {
    for (std::size_t share = begin; share < end; ++share) {
      numbering.for_each_placement(
          men, [&](const AxisSquares& line) { visit(share, line); }, first_squares & bit(static_cast<Square>(share)));
    }
  });
}

// Calls visit(share, squares) for the placements of the sorted lines that may be canonical.
template <class Visit>
void for_each_sorted(const Numbering& numbering, Team& team, const Visit& visit) {
  const int last = numbering.outer_men() - 1;
  for_each_line(numbering, team, numbering.least_images(), [&](std::size_t share, AxisSquares squares) {
    if (last < 0) return visit(share, squares);
    if (sorted_line(numbering, squares) != squares) return;
    Bitboard free = numbering.domain(last);
    for (int axis = 0; axis < last; ++axis) free &= ~bit(squares[axis]);
    for (const Square square : Squares(free)) {
      squares[last] = square;
      visit(share, squares);
    }
  });
}

}  // namespace

SlabIndex::SlabIndex(const Numbering& numbering, Team& team) : numbering_(numbering) {
  std::uint32_t keys = 1;
  for (int axis = numbering_.outer_men() - 1; axis >= 0; --axis) {
    std::uint32_t term = 0;
    for (const Square square : Squares(numbering_.domain(axis))) {
      key_terms_[axis][square] = term;
      term += keys;
    }
    keys = term;
  }
  links_ = PageArray<SlabLink>(keys);

  struct alignas(64) Count {
    SlabId slabs = 0;
  };
  std::array<Count, kSquares> next{};
  for_each_sorted(numbering_, team, [&](std::size_t share, const AxisSquares& squares) {
    if (is_canonical(squares)) ++next[share].slabs;
  });
  for (Count& share : next) size_ += std::exchange(share.slabs, size_);
  squares_ = PageArray<AxisSquares>(size_);
  weights_ = PageArray<std::uint16_t>(size_);
  const std::uint16_t orders = orders_of_a_line(numbering_);
  for_each_sorted(numbering_, team, [&](std::size_t share, const AxisSquares& squares) {
    if (is_canonical(squares)) add(next[share].slabs++, squares, orders);
  });
  if (orders > 1) {
    for_each_line(numbering_, team, kAllSquares,
                  [&](std::size_t /*share*/, const AxisSquares& line) { link_if_unsorted(line); });
  }
}

int SlabIndex::advance(SlabId slab, int pawns) const {
  int ranks = 0;
  for (int axis = 0; axis < pawns; ++axis)
    ranks += relative_rank(numbering_.piece(axis).color, rank_of(squares_[slab][axis]));
  return ranks;
}

SlabId SlabIndex::end_of_slice(SlabId slab, int men) const {
  const std::span<const AxisSquares> rest =
      squares_.items().subspan(slab, std::min<std::uint64_t>(size_ - slab, numbering_.slabs_sharing(men)));
  const auto is_in_slice = [&](const AxisSquares& squares) {
    return std::equal(squares.begin(), squares.begin() + men, rest[0].begin());
  };
  return slab + static_cast<SlabId>(std::ranges::partition_point(rest, is_in_slice) - rest.begin());
}

SlabRange SlabIndex::slabs_of(BlockSpan block) const {
  const std::span<const AxisSquares> all = squares_.items();
  const auto first_from = [&](std::uint64_t number) {
    const auto is_before = [&](const AxisSquares& squares) { return numbering_.slab_number(squares) < number; };
    return static_cast<SlabId>(std::ranges::partition_point(all, is_before) - all.begin());
  };
  return {first_from(block.first), first_from(block.end)};
}

bool SlabIndex::is_canonical(const AxisSquares& squares) const {
  AxisSquares canonical = squares;
  numbering_.canonicalize(canonical);
  return canonical == squares;
}

// No two slabs have an image in common, so threads may share the work. Of two symmetries that give the same image, the
// link keeps the lower.
void SlabIndex::add(SlabId slab, const AxisSquares& squares, std::uint16_t orders) {
  const int outer = numbering_.outer_men();
  const std::uint32_t own_key = key(squares);
  int images = 0;
  int own_images = 0;
  for (SymmetrySet rest = numbering_.symmetries(); rest != 0;) {
    const auto symmetry = static_cast<Symmetry>(std::bit_width(rest) - 1);
    rest ^= 1U << symmetry;
    AxisSquares turned = squares;
    for (int axis = 0; axis < outer; ++axis) turned[axis] = image(squares[axis], inverse(symmetry));
    turned = sorted(numbering_, turned, outer);
    own_images += key(turned) == own_key ? 1 : 0;
    // In a sorted line the last man may be any of those like him.
    for (int place = outer - 1;; std::swap(turned[--place], turned[outer - 1])) {
      links_[key(turned)] = {slab, symmetry};
      ++images;
      if (place < 1 || !numbering_.is_like_previous(place)) break;
    }
  }
  squares_[slab] = squares;
  weights_[slab] = static_cast<std::uint16_t>(orders * images / own_images);
}

// The last man's square is still a1 here, whose term is 0.
void SlabIndex::link_if_unsorted(const AxisSquares& line) {
  const AxisSquares in_order = sorted_line(numbering_, line);
  if (in_order != line)
    std::copy_n(&links_[key(in_order)], count(numbering_.domain(numbering_.outer_men() - 1)), &links_[key(line)]);
}

}  // namespace antibase
