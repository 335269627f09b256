// The pass after the ply loop. What is still open is drawn.
#pragma once

#include <bit>

#include "generator/solver/kernels/side_sweep.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Writes the distances of the records from `first_ply` on into the slab's planes, where later exits will read them.
inline void put_in_planes(const Sweep& sweep, const SideSweep& side, SlabId slab, const Record* record, Ply first_ply) {
  SlabValues& values = side.values();
  for (; record != nullptr && record->ply >= first_ply; record = record->next) {
    prefetch(record->next);
    const unsigned distance = sweep.context.metric == probe::Metric::kDtw ? record->ply : 1;
    while (values.used_planes(slab) < kDistancePlane + static_cast<int>(std::bit_width(distance)))
      fill(values.add_plane(slab, sweep.worker.planes), 0);
    Slab positions;
    assign_recorded(positions, *record);
    if (record->is_of_captures) add(side.lost(slab), positions);
    for (const int distance_bit : Bits(distance)) add(*values.planes(slab)[kDistancePlane + distance_bit], positions);
  }
}

inline void put_in_front(Record*& list, Record* records) {
  if (records == nullptr) return;
  if (list != nullptr) {
    Record* last = records;
    while (last->next != nullptr) last = last->next;
    last->next = list;
  }
  list = records;
}

inline SweepResult close_stage(const Sweep& sweep) {
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabStage& stage = side.stage(slab);
      if (const Ply first_ply = sweep.slice[turn].first_in_planes; first_ply <= sweep.ply) {
        put_in_planes(sweep, side, slab, stage.settled.losses, first_ply);
        put_in_planes(sweep, side, slab, stage.settled.wins, first_ply);
      }
      Settled& settled = sweep.table[turn].settled[slab];
      put_in_front(settled.losses, stage.settled.losses);
      put_in_front(settled.wins, stage.settled.wins);
      for (Slab** const set : {&stage.open, &stage.held, &stage.passing}) sweep.worker.records.recycle(*set);
      side.frontier(slab, 0) = side.frontier(slab, 1) = {};
      stage = {};
      side.agenda(slab) = {};
    }
  }
  return {};
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
