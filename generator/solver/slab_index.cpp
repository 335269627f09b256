#include "generator/solver/slab_index.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace antibase {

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

  // The work is shared out by the square of the first man.
  constexpr std::uint32_t kKeysWorthSharing = 1 << 15;
  const std::size_t shares = numbering_.outer_men() > 0 ? kSquares : 1;
  const auto for_each_placement = [&](Bitboard first_squares, const auto& visit) {
    team.for_each_part(shares, keys >= kKeysWorthSharing ? 1 : shares, [&](std::size_t begin, std::size_t end) {
      for (std::size_t share = begin; share < end; ++share) {
        numbering_.for_each_placement(
            numbering_.outer_men(), [&](const AxisSquares& squares) { visit(share, squares); },
            first_squares & bit(static_cast<Square>(share)));
      }
    });
  };
  struct alignas(64) Count {
    SlabId slabs = 0;
  };
  std::array<Count, kSquares> next{};
  for_each_placement(numbering_.least_images(), [&](std::size_t share, const AxisSquares& squares) {
    if (is_canonical(squares)) ++next[share].slabs;
  });
  for (Count& share : next) size_ += std::exchange(share.slabs, size_);
  squares_ = PageArray<AxisSquares>(size_);
  weights_ = PageArray<std::uint16_t>(size_);
  for_each_placement(numbering_.least_images(), [&](std::size_t share, const AxisSquares& squares) {
    if (is_canonical(squares)) add(next[share].slabs++, squares);
  });
  for_each_placement(kAllSquares, [&](std::size_t /*share*/, const AxisSquares& squares) { link_if_image(squares); });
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

void SlabIndex::add(SlabId slab, const AxisSquares& squares) {
  links_[key(squares)] = {slab, kIdentity};
  squares_[slab] = squares;
  weights_[slab] = 1;
}

// It reads only the links of canonical squares, and writes only the others, so threads may share the work.
void SlabIndex::link_if_image(const AxisSquares& squares) {
  AxisSquares canonical = squares;
  const Symmetry symmetry = numbering_.canonicalize(canonical);
  const std::uint32_t own_key = key(squares);
  const std::uint32_t canonical_key = key(canonical);
  if (own_key == canonical_key) return;
  const SlabId slab = links_[canonical_key].slab();
  links_[own_key] = {slab, symmetry};
  std::atomic_ref(weights_[slab]).fetch_add(1, std::memory_order_relaxed);
}

}  // namespace antibase
