#include "generator/solver/slab_index.h"

#include <algorithm>
#include <atomic>

#include "system/parallel.h"

namespace antibase {

SlabIndex::SlabIndex(const TableId& table, int threads) : numbering_(table) {
  std::uint32_t keys = 1;
  for (int axis = numbering_.outer_men() - 1; axis >= 0; --axis) {
    std::uint32_t term = 0;
    for (const Square square : Squares(numbering_.domain(axis))) {
      key_terms_[axis][square] = term;
      term += keys;
    }
    keys = term;
  }
  links_.resize(keys);
  numbering_.for_each_placement(
      numbering_.outer_men(), [this](const AxisSquares& squares) { add_if_canonical(squares); },
      numbering_.least_images());
  constexpr std::uint32_t kKeysWorthSharing = 1 << 15;
  parallel_for(numbering_.outer_men() > 0 ? kSquares : 0, keys >= kKeysWorthSharing ? threads : 1,
               [this](std::size_t square, int /*thread*/) {
                 numbering_.for_each_placement(
                     numbering_.outer_men(), [this](const AxisSquares& squares) { link_if_image(squares); },
                     bit(static_cast<Square>(square)));
               });
}

int SlabIndex::advance(SlabId slab, int pawns) const {
  int ranks = 0;
  for (int axis = 0; axis < pawns; ++axis)
    ranks += relative_rank(numbering_.piece(axis).color, rank_of(squares_[slab][axis]));
  return ranks;
}

SlabRange SlabIndex::slabs_of(BlockSpan block) const {
  const auto first_from = [this](std::uint64_t number) {
    const auto is_before = [&](const AxisSquares& squares) { return numbering_.slab_number(squares) < number; };
    return static_cast<SlabId>(std::ranges::partition_point(squares_, is_before) - squares_.begin());
  };
  return {first_from(block.first), first_from(block.end)};
}

void SlabIndex::add_if_canonical(const AxisSquares& squares) {
  AxisSquares canonical = squares;
  numbering_.canonicalize(canonical);
  if (canonical != squares) return;
  links_[key(squares)] = {size(), kIdentity};
  squares_.push_back(squares);
  weights_.push_back(1);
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
