// Which positions of a slab a file stores, and where the slab lies in its block.
#pragma once

#include "generator/solver/kernels/slab_attacks.h"
#include "generator/solver/kernels/slab_symmetry.h"
#include "generator/solver/slab_index.h"
#include "probe/format/block_grid.h"
#include "probe/format/omissions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

inline int place_in_block(const SlabIndex& index, SlabId slab, probe::BlockSpan block) {
  return static_cast<int>(index.numbering().slab_number(index.squares(slab)) - block.first);
}

// The positions in which the lane man's square is above the row man's.
ANTIBASE_INLINE RankVector rising_pairs(int k) { return ~(collisions(k) + collisions(k) + broadcast(kAllSquares)); }

// Where the inner men are alike, keeps the order that is stored. Returns whether any position is left.
ANTIBASE_INLINE bool keep_one_order(Slab& positions, const probe::Numbering& numbering) {
  if (!numbering.inner_pair()) return any(positions);
  return assign(positions, [&](int k) { return at(positions, k) & rising_pairs(k); });
}

// The legal positions that have no capture, with like inner men in one order. Returns whether there are any.
inline bool assign_stored(Slab& stored, const SlabIndex& index, const SlabAttacks& attacks, SlabId slab, Color turn,
                          const Slab& forced) {
  attacks.assign_legal(stored, Placement(index.numbering(), index.squares(slab)), turn);
  if (!index.numbering().inner_pair()) return remove(stored, forced);
  return assign(stored, [&](int k) { return at(stored, k) & ~at(forced, k) & rising_pairs(k); });
}

// Where the inner men are alike, a file stores only one of their two orders. This copies each stored bit to the other
// order.
inline void fill_in_pairs(Slab& bits) {
  Slab other_order;
  copy(other_order, bits);
  transpose(other_order);
  assign(bits, [&](int k) { return select(rising_pairs(k), at(bits, k), at(other_order, k)); });
}

// Keeps the wins whose distances a dtw file may omit, and returns whether there are any. It never omits those in which
// a pawn of the side to move is one move from promoting.
inline bool keep_omitted_wins(Slab& wins, const probe::Numbering& numbering, const Placement& men, Color turn) {
  const Bitboard squares = probe::squares_before_promotion(numbering.table().board, turn);
  Slab stored;
  for (const int slot : men.slots_of(turn)) {
    if (men.pieces[slot].kind == kPawn && assign_man_on(stored, wins, men.where[slot], squares)) remove(wins, stored);
  }
  return any(wins);
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
