// The positions in which a side has no quiet move.
#pragma once

#include "generator/solver/kernels/inner_moves.h"
#include "generator/solver/kernels/slab_attacks.h"
#include "generator/solver/pawn_steps.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Keeps those of `positions` in which `turn` has no quiet move, and returns whether there are any. `men` must be a slab
// of the table itself.
inline bool keep_stuck(Slab& positions, const SlabAttacks& attacks, const Placement& men, Color turn) {
  const Bitboard blockers = attacks.holes() | men.fixed_men;
  Slab movers;
  for (const int slot : men.slots_of(turn)) {
    if (!is_square(men.where[slot]) || men.pieces[slot].kind == kPawn) continue;
    const Square from = square_of(men.where[slot]);
    for (const Square to : Squares(core::attacks(men.pieces[slot], from, blockers) & attacks.floor() & ~blockers)) {
      if (assign_clear_of(movers, positions, men, between(from, to) | bit(to)) &&
          attacks.remove_checks(movers, men.moved(slot, on(to)), turn) && !remove(positions, movers))
        return false;
    }
  }
  // A pawn has no quiet move.
  const auto kind_on = [&](Where direction) {
    const Piece piece = men.pieces[men.slot_on(direction)];
    return piece.color == turn ? piece.kind : kPawn;
  };
  Slab targets;
  if (kind_on(kOnRows) == kPawn && kind_on(kOnLanes) == kPawn) return true;
  if (!attacks.assign_legal(targets, men, opponent(turn))) return true;
  fill(movers, 0);
  add_row_moves(movers, kind_on(kOnRows), targets, blockers);
  add_lane_moves(movers, kind_on(kOnLanes), targets, blockers, positions);
  return remove(positions, movers);
}

// Removes the positions in which a pawn can step or a piece can take a power-up. Returns whether any are left. The
// pawns must be outer men.
inline bool remove_quiet_exits(Slab& positions, const SlabAttacks& attacks, const Placement& men, Color turn) {
  Slab movers;
  const auto takes_all = [&](int slot, Square to) {
    return attacks.remove_checks(movers, men.moved(slot, on(to)), turn) && !remove(positions, movers);
  };
  for (const int slot : men.slots_of(turn)) {
    if (men.pieces[slot].kind == kPawn) {
      for (const PawnStep step : PawnSteps(turn, square_of(men.where[slot]), attacks.holes() | men.fixed_men)) {
        if (assign_clear_of(movers, positions, men, step.path()) && takes_all(slot, step.to)) return false;
      }
      continue;
    }
    for (const Square to : Squares(~attacks.holes() & ~attacks.floor())) {
      if (attacks.find_attacks(movers, positions, men, slot, on(to)) && takes_all(slot, to)) return false;
    }
  }
  return true;
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
