#include "analysis/find/placements.h"

#include <algorithm>

#include "probe/format/numbering.h"

namespace antibase::analysis {

Placements::Placements(const TableView& view)
    : view_(view), empty_{{.board = view.table().board}, view.table().symmetries()} {
  const probe::TableId& table = view.table();
  // Pieces that occur only once are placed last, which makes the parts many and small. They keep the order that they
  // have in the files, so that successive probes stay within one block.
  const probe::AxisPieces pieces = probe::pieces_by_kind(table.material);
  for (const bool is_single : {false, true}) {
    for (int axis = 0; axis < table.material.men(); axis += table.material.count(pieces[axis])) {
      LikeMen set{pieces[axis], table.material.count(pieces[axis]), table.board.squares_for(pieces[axis]), 1};
      for (int man = 0; man < set.men; ++man) set.choices *= std::max(count(set.domain) - man, 1) / (man + 1.0);
      if ((set.men == 1) == is_single) sets_.push_back(set);
    }
  }
}

double Placements::size() const {
  double size = view_.share_shown() / count(empty_.symmetries);
  for (const LikeMen& set : sets_) size *= set.choices;
  return size;
}

SymmetrySet Placements::symmetries_if_least(Bitboard set, SymmetrySet symmetries) {
  SymmetrySet kept = 1 << kIdentity;
  for (const Symmetry symmetry : Symmetries(symmetries ^ kept)) {
    const Bitboard turned = image_of_set(set, symmetry);
    if (turned < set) return 0;
    if (turned == set) kept |= 1 << symmetry;
  }
  return kept;
}

}  // namespace antibase::analysis
