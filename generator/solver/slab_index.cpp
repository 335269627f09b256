#include "generator/solver/slab_index.h"

#include <atomic>

#include "system/parallel.h"
#include "probe/format/table_header.h"

namespace antibase {

SlabIndex::SlabIndex(const TableId& table, int threads) : layout_(table) {
  std::uint32_t keys = 1;
  for (int axis = layout_.outer_men() - 1; axis >= 0; --axis) {
    std::uint32_t term = 0;
    for (const Square square : Squares(layout_.domain(axis))) {
      key_terms_[axis][square] = term;
      term += keys;
    }
    keys = term;
  }
  links_.resize(keys);
  layout_.for_each_placement(
      layout_.outer_men(), [this](const AxisSquares& squares) { add_if_canonical(squares); }, layout_.least_images());
  block_starts_.resize(blocks_per_side(layout_) + 1, size());
  constexpr std::uint32_t kKeysWorthSharing = 1 << 15;
  parallel_for(layout_.outer_men() > 0 ? kSquares : 0, keys >= kKeysWorthSharing ? threads : 1,
               [this](std::size_t square, int /*thread*/) {
                 layout_.for_each_placement(
                     layout_.outer_men(), [this](const AxisSquares& squares) { link_if_image(squares); },
                     bit(static_cast<Square>(square)));
               });
}

void SlabIndex::add_if_canonical(const AxisSquares& squares) {
  AxisSquares canonical = squares;
  layout_.canonicalize(canonical);
  if (canonical != squares) return;
  links_[key(squares)] = {size(), kIdentity};
  block_starts_.resize((layout_.slab_number(squares) / kBlockSlabs) + 1, size());
  squares_.push_back(squares);
  weights_.push_back(1);
}

// It reads only the links of canonical squares, and writes only the others, so threads may share the work.
void SlabIndex::link_if_image(const AxisSquares& squares) {
  AxisSquares canonical = squares;
  const Symmetry symmetry = layout_.canonicalize(canonical);
  const std::uint32_t own_key = key(squares);
  const std::uint32_t canonical_key = key(canonical);
  if (own_key == canonical_key) return;
  const SlabId slab = links_[canonical_key].slab();
  links_[own_key] = {slab, symmetry};
  std::atomic_ref(weights_[slab]).fetch_add(1, std::memory_order_relaxed);
}

}  // namespace antibase
