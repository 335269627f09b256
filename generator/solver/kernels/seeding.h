// The passes before the ply loop: they value every exit, and every position in which the game is over.
#pragma once

#include "generator/solver/kernels/exits.h"
#include "generator/solver/kernels/quiet_moves.h"
#include "generator/solver/kernels/side_sweep.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// Gives every position with a capture its final value, and marks the illegal ones.
inline SweepResult settle_captures(const Sweep& sweep) {
  const SlabIndex& index = *sweep.context.index;
  Exits exits(sweep.context, sweep.worker.routes);
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      const Placement men(index.numbering(), index.squares(slab));
      Slab legal;
      BestExit best;
      if (exits.attacks().assign_legal(legal, men, turn)) exits.offer_captures(best, men, turn, legal);
      const Planes& values = best.finish(sweep.context.metric);
      assign(side.values().won(slab), [&](int k) { return at(values[kWonPlane], k) | ~at(legal, k); });
      copy(side.values().lost(slab), values[kLostPlane]);
      copy(*side.sets(slab).forced, best.found());
      store_distances(side.values(), slab, best.found(), values, side.arena());
      side.count_legal(slab, legal);
    }
  }
  return {};
}

// Counts the captures that fall on ply 1, and takes the later ones out of the planes until they are due.
inline void stamp_late_captures(const SideSweep& side, SlabId slab, const Slab& in_stage) {
  SlabSets& sets = side.sets(slab);
  Slab& won = side.values().won(slab);
  Slab& lost = side.values().lost(slab);
  Slab late;
  Slab part;
  assign(late, [&](int k) { return at(*sets.forced, k) & at(in_stage, k) & (at(won, k) | at(lost, k)); });
  Slab due;
  copy(due, late);
  side.keep_due(due, slab, 1);
  assign(part, [&](int k) { return at(due, k) & at(won, k); });
  side.count(slab, part, Result::kWin, 1);
  assign(part, [&](int k) { return at(due, k) & at(lost, k); });
  side.count(slab, part, Result::kLoss, 1);
  if (!remove(late, due)) return;
  assign(part, [&](int k) { return at(late, k) & at(won, k); });
  side.add_to(sets.stamped, late);
  side.add_to(sets.safe, part);
  remove(won, late);
  remove(lost, late);
}

inline void stamp_quiet_exits(const SideSweep& side, SlabId slab, BestExit& best, Metric metric) {
  SlabSets& sets = side.sets(slab);
  const Planes& values = best.finish(metric);
  Slab part;
  assign(part, [&](int k) { return at(values[kWonPlane], k) | at(values[kLostPlane], k); });
  side.add_to(sets.stamped, part);
  store_distances(side.values(), slab, part, values, side.arena());
  assign(part, [&](int k) { return at(best.found(), k) & ~at(values[kLostPlane], k); });
  side.add_to(sets.safe, part);
}

// Opens the stage's positions that have no capture, and stamps each exit with the ply on which it falls.
inline SweepResult open_stage(const Sweep& sweep) {
  const SlabIndex& index = *sweep.context.index;
  const TableId& table = index.numbering().table();
  Exits exits(sweep.context, sweep.worker.routes);
  Slab in_stage;
  assign(in_stage, [&](int k) { return rows_on(sweep.stage.rows, k) & repeated(sweep.stage.lanes); });
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    const bool has_quiet_exits = table.material.count({turn, kPawn}) > 0 || table.board.all_power_ups() != 0;
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabSets& sets = side.sets(slab);
      Slab open;
      assign(open, [&](int k) { return at(in_stage, k) & ~(at(*sets.forced, k) | at(side.values().won(slab), k)); });
      side.add_to(sets.open, open);
      stamp_late_captures(side, slab, in_stage);
      if (has_quiet_exits && sets.open != nullptr) {
        BestExit best;
        exits.offer_quiet_exits(best, Placement(index.numbering(), index.squares(slab)), turn, open);
        stamp_quiet_exits(side, slab, best, sweep.context.metric);
      }
      side.agenda(slab) = {};
      side.schedule_next_stamp(slab);
    }
  }
  return {};
}

// Finds the positions with no move, and leaves them as `passing` for the next pass.
inline SweepResult find_stuck(const Sweep& sweep) {
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    const QuietMoves moves(sweep, turn);
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabSets& sets = side.sets(slab);
      Slab stuck;
      const bool some_lack_exits = assign(stuck, [&](int k) {
        return at(or_empty(sets.open), k) & ~(at(or_empty(sets.stamped), k) | at(or_empty(sets.safe), k));
      });
      // Nothing is won yet but the illegal placements, so a cornered position has no legal move at all.
      if (some_lack_exits && moves.keep_cornered(stuck, slab)) side.add_to(sets.passing, stuck);
    }
  }
  return {};
}

inline void settle_finished(const Sweep& sweep, Color turn, SlabId slab, const Slab& positions, Result result) {
  const SideSweep side(sweep, turn);
  side.remove_from(side.sets(slab).open, positions);
  if (result == Result::kDraw || !any(positions)) return;
  add(result == Result::kWin ? side.values().won(slab) : side.values().lost(slab), positions);
  side.count(slab, positions, result, 0);
  QuietMoves(sweep, opponent(turn))
      .wake_origins(slab, result == Result::kWin ? &SlabAgenda::may_lose : &SlabAgenda::may_win);
}

// Where a side has nothing left, every position that is not a mate goes by that alone.
inline void settle_by_material(const Sweep& sweep, Color turn, SlabId slab) {
  const TableId& table = sweep.context.index->numbering().table();
  const SideSweep side(sweep, turn);
  SlabSets& sets = side.sets(slab);
  Slab rest;
  assign(rest, [&](int k) {
    return at(or_empty(sets.open), k) |
           (at(*sets.forced, k) & rows_on(sweep.stage.rows, k) & repeated(sweep.stage.lanes));
  });
  remove(*sets.forced, rest);
  settle_finished(sweep, turn, slab, rest,
                  table.material.men(turn) <= table.rules->bare_men() ? Result::kWin : Result::kLoss);
}

// Settles the mates and stalemates, on ply 0. Positions that pass stay open.
inline SweepResult settle_stuck(const Sweep& sweep) {
  const SlabIndex& index = *sweep.context.index;
  const TableId& table = index.numbering().table();
  const bool finished = table.finished();
  const SlabAttacks attacks(index.numbering());
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      Slab*& stuck = side.sets(slab).passing;
      if (stuck != nullptr) {
        Slab mated;
        copy(mated, *stuck);
        attacks.remove_checks(*stuck, Placement(index.numbering(), index.squares(slab)), turn);
        remove(mated, *stuck);
        settle_finished(sweep, turn, slab, mated, table.rules->checkmated);
        const bool passes = table.rules->stalemate == Stalemate::kPasses;
        if (!passes && !finished) {
          settle_finished(sweep, turn, slab, *stuck,
                          table.rules->stalemated(table.material.men(turn), table.material.men(opponent(turn))));
        }
        if (!passes || !any(*stuck)) side.arena().recycle(stuck);
      }
      if (finished) settle_by_material(sweep, turn, slab);
    }
  }
  return {};
}

// What is still open is drawn.
inline SweepResult close_stage(const Sweep& sweep) {
  for (SideState& side : sweep.sides) {
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabSets& sets = side.sets[slab];
      for (Slab** const set : {&sets.open, &sets.stamped, &sets.safe, &sets.passing}) sweep.worker.arena.recycle(*set);
    }
  }
  return {};
}

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
