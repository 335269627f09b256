// A view of the solver's state for one side to move, during one sweep. It gives access to each slab's sets, and counts
// and records the results.
#pragma once

#include "generator/solver/kernels/records.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

ANTIBASE_INLINE RankVector in_stage(const Stage& stage, int k) {
  return rows_on(stage.rows, k) & broadcast(stage.lanes);
}

ANTIBASE_INLINE Ply first_ply_of(const Record* scheduled) { return scheduled != nullptr ? scheduled->ply : kNever; }

class SideSweep {
 public:
  SideSweep(const Sweep& sweep, Color turn)
      : table_(sweep.table[turn]),
        slice_(sweep.slice[turn]),
        agenda_(&slice_.agenda[0]),
        first_(sweep.first_of_slice),
        index_(*sweep.context.index),
        worker_(sweep.worker),
        turn_(turn) {}

  SlabValues& values() const { return table_.values; }
  Slab& won(SlabId slab) const { return table_.values.won(slab); }
  Slab& lost(SlabId slab) const { return table_.values.lost(slab); }
  Slab& forced(SlabId slab) const { return *table_.forced[slab]; }
  SlabStage& stage(SlabId slab) const { return slice_.stage[slab - first_]; }
  SlabAgenda& agenda(SlabId slab) const { return agenda_[slab - first_]; }
  FrontierLosses& frontier(SlabId slab, int ply) const { return slice_.frontier[ply % 2][slab - first_]; }
  bool keeps_open() const { return slice_.keeps_open; }

  void add_to_frontier(SlabId slab, const Record& record) const {
    const auto next_ply = static_cast<Ply>(record.ply + 1);
    FrontierLosses& losses = frontier(slab, next_ply);
    losses = {&record, losses.for_ply == next_ply ? losses.first : nullptr, next_ply};
  }

  void count_legal(SlabId slab, const Slab& positions) const {
    worker_.tally.add_legal(turn_, count_positions(positions) * index_.weight(slab));
  }

  void count(SlabId slab, const Slab& positions, Result result, Ply ply) const {
    const std::uint64_t found = count_positions(positions);
    if (found > 0) worker_.tally.add(turn_, result, ply, slab, positions, found * index_.weight(slab));
  }

  // These two keep a set's pointer null exactly while it is empty.
  void add_to(Slab*& set, const Slab& positions) const {
    if (set != nullptr) {
      add(*set, positions);
    } else if (any(positions)) {
      set = worker_.records.new_slab();
      copy(*set, positions);
    }
  }
  void remove_from(Slab*& set, const Slab& positions) const {
    if (set != nullptr && !remove(*set, positions)) worker_.records.recycle(set);
  }

  void close(SlabId slab, const Slab& positions) const {
    if (stage(slab).open == nullptr) return;
    remove_from(stage(slab).open, positions);
    if (stage(slab).open == nullptr) agenda(slab).is_closed = agenda(slab).is_safe = true;
  }

  void settle_wins(SlabId slab, const Slab& positions, Ply ply) const {
    add(won(slab), positions);
    close(slab, positions);
    count(slab, positions, Result::kWin, ply);
    if (ply >= slice_.first_listed_win) add_record(stage(slab).settled.wins, positions, ply, worker_.records);
  }

  // The caller must add the positions to the lost plane.
  void settle_losses(SlabId slab, const Slab& positions, Ply ply) const {
    close(slab, positions);
    count(slab, positions, Result::kLoss, ply);
    add_to_frontier(slab, add_record(stage(slab).settled.losses, positions, ply, worker_.records));
  }

 private:
  SideValues& table_;
  SliceSide& slice_;
  SlabAgenda* agenda_;
  SlabId first_;
  const SlabIndex& index_;
  SweepWorker worker_;
  Color turn_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
