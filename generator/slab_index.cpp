#include "generator/slab_index.h"

#include <algorithm>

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
  AxisSquares squares{};
  link_placements(squares, 0, 0);
}

// Placements are met in rising order, so a canonical one comes before all its other images.
void SlabIndex::link_placements(AxisSquares& squares, int axis, Bitboard taken) {
  if (axis < layout_.outer_men()) {
    for (const Square square : Squares(layout_.domain(axis) & ~taken)) {
      squares[axis] = static_cast<std::uint8_t>(square);
      link_placements(squares, axis + 1, taken | bit(square));
    }
    return;
  }
  AxisSquares canonical = squares;
  const Symmetry symmetry = layout_.canonicalize(canonical);
  const std::uint32_t own_key = key(squares);
  const std::uint32_t canonical_key = key(canonical);
  if (own_key == canonical_key) {
    links_[own_key] = {size(), kIdentity};
    squares_.push_back(squares);
    weights_.push_back(1);
  } else {
    const SlabId slab = links_[canonical_key].slab();
    links_[own_key] = {slab, symmetry};
    ++weights_[slab];
  }
}

SlabRange SlabIndex::numbered(std::uint64_t first, std::uint64_t last) const {
  const auto first_from = [this](std::uint64_t number) {
    const auto before = [&](const AxisSquares& squares) { return layout_.slab_number(squares) < number; };
    return static_cast<SlabId>(std::ranges::partition_point(squares_, before) - squares_.begin());
  };
  return {first_from(first), first_from(last)};
}

}  // namespace antibase
