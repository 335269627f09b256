// In which positions of a slab one man attacks another, and which positions are legal.
#pragma once

#include "core/attacks.h"
#include "generator/solver/kernels/slab_sets.h"
#include "generator/solver/line_tables.h"
#include "generator/solver/placement.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Sets `slab` to the positions of `within` in which no inner man stands on `squares`.
inline bool assign_clear_of(Slab& slab, const Slab& within, const Placement& men, Bitboard squares) {
  const Bitboard rows = men.has_man_on(kOnRows) ? squares : 0;
  const RankVector lanes = broadcast(men.has_man_on(kOnLanes) ? squares : 0);
  return assign(slab, [&](int k) { return at(within, k) & ~(rows_on(rows, k) | lanes); });
}

// The positions of one of the numbering's slabs in which every man is on a square of its own domain, alone.
inline bool assign_placements(Slab& placements, const probe::Numbering& numbering, const Placement& men) {
  const Bitboard rows = numbering.domain(numbering.row_axis()) & ~men.fixed_men;
  const RankVector lanes = broadcast(numbering.domain(numbering.lane_axis()) & ~men.fixed_men);
  return assign(placements, [&](int k) { return rows_on(rows, k) & lanes & ~collisions(k); });
}

class SlabAttacks {
 public:
  explicit SlabAttacks(const probe::Numbering& numbering)
      : numbering_(numbering), holes_(numbering.table().board.holes), lines_(line_tables()) {
    fill(across_holes_, 0);
    for (const Square hole : Squares(holes_)) add(across_holes_, lines_.across[hole]);
  }

  Bitboard holes() const { return holes_; }
  Bitboard floor() const { return numbering_.table().board.floor(); }

  // Sets `found` to the positions of `within` in which the man in `slot` attacks `target`, and returns whether there
  // are any. If there are none, `found` may be left uninitialized.
  bool find_attacks(Slab& found, const Slab& within, const Placement& men, int slot, Where target) const {
    const Piece piece = men.pieces[slot];
    const Where from = men.where[slot];
    const Bitboard blockers = holes_ | men.fixed_men;
    if (is_square(from)) {
      const Square origin = square_of(from);
      const Bitboard reach = attacks(piece, origin, blockers);
      if (!is_square(target)) return find_on_lines(found, within, men, origin, target, reach);
      const Square to = square_of(target);
      return contains(reach, to) && assign_clear_of(found, within, men, between(origin, to));
    }
    if (is_square(target)) {
      const Square to = square_of(target);
      return find_on_lines(found, within, men, to, from, attack_origins(piece, to, blockers));
    }

    const Slab& unblocked = lines_.attacks[from == kOnRows ? piece.color : opponent(piece.color)][piece.kind];
    bool some = assign(found, [&](int k) { return at(within, k) & at(unblocked, k) & ~at(across_holes_, k); });
    for (const Square blocker : Squares(slides(piece.kind) ? men.fixed_men : 0))
      some = remove(found, lines_.across[blocker]);
    return some;
  }

  // Removes the positions in which the royal king of `color` is attacked. Returns whether any are left.
  bool remove_checks(Slab& positions, const Placement& men, Color color) const {
    if (!numbering_.table().rules->royal_king) return true;
    Where king = kGone;
    for (const int slot : men.slots_of(color)) {
      if (men.pieces[slot].kind == kKing) king = men.where[slot];
    }
    Slab checks;
    for (const int slot : men.slots_of(opponent(color))) {
      if (find_attacks(checks, positions, men, slot, king) && !remove(positions, checks)) return false;
    }
    return true;
  }

  // Sets `legal` to the legal positions, and returns whether there are any. `men` must be a slab of the table itself.
  bool assign_legal(Slab& legal, const Placement& men, Color turn) const {
    return assign_placements(legal, numbering_, men) && remove_checks(legal, men, opponent(turn));
  }

 private:
  // Finds the positions in which the inner man on `direction` is on one of `ends`, and the other inner man is not
  // between him and `fixed`.
  bool find_on_lines(Slab& found, const Slab& within, const Placement& men, Square fixed, Where direction,
                     Bitboard ends) const {
    if (direction == kOnLanes) {
      const Slab& hidden = men.has_man_on(kOnRows) ? lines_.behind[fixed] : kEmptySlab;
      return assign(found, [&](int k) { return at(within, k) & broadcast(ends) & ~at(hidden, k); });
    }
    const Slab& blocking = men.has_man_on(kOnLanes) ? lines_.between[fixed] : kEmptySlab;
    return assign(found, [&](int k) { return at(within, k) & rows_on(ends, k) & ~at(blocking, k); });
  }

  Slab across_holes_;  // the positions with a hole between the two inner men
  const probe::Numbering& numbering_;
  Bitboard holes_;
  const LineTables& lines_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
