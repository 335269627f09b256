// Mates and stalemates: the positions in which a side has no move at all.
#pragma once

#include "generator/solver/kernels/stuck_positions.h"
#include "generator/solver/solver.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Whether a side can have no quiet move in a position with no capture. Without pawns or a royal king, a side of up to
// six men cannot block all its own moves on the plain board.
inline bool may_be_stuck(const probe::TableId& table) {
  return table.rules->royal_king || table.board.holes != 0 || has_quiet_exits(table);
}

// The result for a side that has no move, is not in check, and does not pass.
inline Result result_of_stalemate(const probe::TableId& table, Color turn) {
  return table.rules->stalemated(table.material.men(turn), table.material.men(opponent(turn)));
}

struct TerminalPositions {
  // `stuck` must have no capture and no quiet move. Returns whether any of them has no exit either. If it returns
  // false, the two sets mean nothing.
  bool find(const Slab& stuck, const SlabAttacks& attacks, const Placement& men, Color turn) {
    copy(mated, stuck);
    if (!remove_quiet_exits(mated, attacks, men, turn)) return false;
    copy(stalemated, mated);
    attacks.remove_checks(stalemated, men, turn);
    remove(mated, stalemated);
    return true;
  }

  Slab mated;
  Slab stalemated;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
