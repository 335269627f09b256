#include "generator/slab_index.h"

#include "probe/table_header.h"

namespace antibase {

SlabIndex::SlabIndex(const TableId& table) : layout_(table) {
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
  layout_.for_each_placement(layout_.outer_men(), [this](const AxisSquares& squares) { link_placement(squares); });
  block_starts_.resize(blocks_per_side(layout_) + 1, size());
}

// Placements are met in rising order, so a canonical one comes before all its other images.
void SlabIndex::link_placement(const AxisSquares& squares) {
  AxisSquares canonical = squares;
  const Symmetry symmetry = layout_.canonicalize(canonical);
  const std::uint32_t own_key = key(squares);
  const std::uint32_t canonical_key = key(canonical);
  if (own_key == canonical_key) {
    links_[own_key] = {size(), kIdentity};
    block_starts_.resize((layout_.slab_number(squares) / kBlockSlabs) + 1, size());
    squares_.push_back(squares);
    weights_.push_back(1);
  } else {
    const SlabId slab = links_[canonical_key].slab();
    links_[own_key] = {slab, symmetry};
    ++weights_[slab];
  }
}

}  // namespace antibase
