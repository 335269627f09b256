// The pass before the ply loop. It evaluates every exit of a stage and schedules it, and settles the positions in which
// the game is over.
#pragma once

#include "generator/solver/kernels/exits.h"
#include "generator/solver/kernels/quiet_moves.h"
#include "generator/solver/kernels/stuck_positions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class Seeding {
 public:
  Seeding(const Sweep& sweep, Color turn)
      : sweep_(sweep),
        index_(*sweep.context.index),
        table_(index_.numbering().table()),
        side_(sweep, turn),
        replies_(sweep, opponent(turn)),
        exits_(sweep.context, sweep.worker.routes),
        turn_(turn),
        has_quiet_exits_(table_.material.count({turn, kPawn}) > 0 || table_.board.all_power_ups() != 0) {}

  void seed(SlabId slab) {
    const Placement men(index_.numbering(), index_.squares(slab));
    const bool is_new = side_.values().used_planes(slab) == 0;
    if (is_new) add_planes(slab);
    Slab legal;
    Slab open;
    Slab forced;
    BestExit best;
    exits_.attacks().assign_legal(legal, men, turn_);
    if (assign(open, [&](int k) { return at(legal, k) & in_stage(sweep_.stage, k); })) {
      side_.count_legal(slab, open);
      exits_.consider_captures(best, men, turn_, open);
    }
    copy(forced, best.found());
    const bool some_open = remove(open, forced);
    if (some_open && has_quiet_exits_) exits_.consider_quiet_exits(best, men, turn_, open);
    if (is_new) {
      assign(side_.won(slab), [&](int k) { return ~at(legal, k); });
      fill(side_.lost(slab), 0);
      fill(side_.forced(slab), 0);
    }
    if (side_.keeps_open()) side_.add_to(side_.stage(slab).open, open);
    side_.agenda(slab).is_closed = side_.agenda(slab).is_safe = !some_open;
    Slab stuck;
    if (assign(stuck, [&](int k) { return at(open, k) & ~at(best.found(), k); }) &&
        keep_stuck(stuck, exits_.attacks(), men, turn_))
      settle_stuck(slab, men, stuck);
    if (table_.finished()) {
      settle_by_material(slab, forced, open);
    } else {
      add(side_.forced(slab), forced);
      if (has_quiet_exits_ && keep(open, best.found())) side_.add_to(side_.stage(slab).held, open);
      schedule_exits(slab, forced, best.finish(sweep_.context.metric));
    }
    side_.agenda(slab).next_win = first_ply_of(side_.stage(slab).scheduled_wins);
    side_.agenda(slab).next_loss = first_ply_of(side_.stage(slab).scheduled_losses);
  }

 private:
  // Allocates the slab's planes and prefetches them, so that they arrive while the exits are evaluated.
  void add_planes(SlabId slab) const {
    Arena& arena = sweep_.worker.planes;
    prefetch(side_.values().add_plane(slab, arena));
    prefetch(side_.values().add_plane(slab, arena));
    sweep_.table[turn_].forced[slab] = arena.new_slab();
    prefetch(side_.forced(slab));
  }

  // Schedules each position's best exit for the ply on which it wins or loses. For dtz, the captures of ply 1 go
  // straight into the planes instead.
  void schedule_exits(SlabId slab, const Slab& forced, Planes& values) const {
    const bool is_dtz = sweep_.context.metric == probe::Metric::kDtz;
    Slab part;
    if (is_dtz) {
      const Slab& cursed = values.used > kDistancePlane ? values[kDistancePlane] : kEmptySlab;
      for (const int plane : {kWonPlane, kLostPlane}) {
        assign(part, [&](int k) { return at(values[plane], k) & at(forced, k) & ~at(cursed, k); });
        add(*side_.values().planes(slab)[plane], part);
        side_.count(slab, part, plane == kWonPlane ? Result::kWin : Result::kLoss, 1);
        remove(values[plane], part);
      }
    } else {
      assign(side_.lost(slab),
             [&](int k) { return at(side_.lost(slab), k) | (at(values[kLostPlane], k) & at(forced, k)); });
    }
    const auto for_each_ply = [&](Slab& positions, const auto& visit) {
      split_by_distance(positions, values, [&](Slab& due, unsigned distance) {
        visit(due, static_cast<Ply>(is_dtz ? 1 + (distance * kFiftyMovePlies) : distance));
      });
    };
    SlabStage& stage = side_.stage(slab);
    Arena& arena = sweep_.worker.records;
    for_each_ply(values[kWonPlane],
                 [&](const Slab& due, Ply ply) { add_record(stage.scheduled_wins, due, ply, arena); });
    for_each_ply(values[kLostPlane], [&](Slab& due, Ply ply) {
      if (assign(part, [&](int k) { return at(due, k) & at(forced, k); })) {
        add_record(stage.scheduled_losses, part, ply, arena).is_of_captures = true;
        side_.count(slab, part, Result::kLoss, ply);
      }
      if (has_quiet_exits_ && remove(due, forced)) add_record(stage.scheduled_losses, due, ply, arena);
    });
  }

  // Settles mates and stalemates on ply 0. If the rules let a stalemated side pass, those positions stay open.
  void settle_stuck(SlabId slab, const Placement& men, const Slab& stuck) const {
    Slab stalemated;
    Slab mated;
    copy(stalemated, stuck);
    exits_.attacks().remove_checks(stalemated, men, turn_);
    assign(mated, [&](int k) { return at(stuck, k) & ~at(stalemated, k); });
    settle_finished(slab, mated, table_.rules->checkmated);
    if (table_.finished()) return;
    if (table_.rules->stalemate == Stalemate::kPasses) {
      side_.add_to(side_.stage(slab).passing, stalemated);
    } else {
      settle_finished(slab, stalemated,
                      table_.rules->stalemated(table_.material.men(turn_), table_.material.men(opponent(turn_))));
    }
  }

  // In a table whose material has already ended the game, the material decides every position that is not a mate.
  void settle_by_material(SlabId slab, const Slab& forced, Slab& open) const {
    assign(open,
           [&](int k) { return (at(open, k) | at(forced, k)) & ~(at(side_.won(slab), k) | at(side_.lost(slab), k)); });
    settle_finished(slab, open, table_.material.men(turn_) <= table_.rules->bare_men() ? Result::kWin : Result::kLoss);
  }

  void settle_finished(SlabId slab, const Slab& positions, Result result) const {
    if (!any(positions)) return;
    if (result == Result::kWin) {
      side_.settle_wins(slab, positions, 0);
      replies_.wake_predecessors_of_wins(slab);
    } else if (result == Result::kLoss) {
      side_.settle_losses(slab, positions, 0);
      add(side_.lost(slab), positions);
      replies_.wake_predecessors_of_losses(slab);
    } else {
      side_.add_to(side_.stage(slab).held, positions);
    }
  }

  const Sweep& sweep_;
  const SlabIndex& index_;
  const probe::TableId& table_;
  const SideSweep side_;
  const QuietMoves replies_;
  Exits exits_;
  Color turn_;
  bool has_quiet_exits_;
};

inline SweepResult seed_stage(const Sweep& sweep) {
  for (const Color turn : kColors) {
    Seeding seeding(sweep, turn);
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) seeding.seed(slab);
  }
  return {};
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
