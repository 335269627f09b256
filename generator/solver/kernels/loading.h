// The steps that give every position of a stored table its value: first the captures, and then what the files hold.
#pragma once

#include "generator/solver/kernels/exits.h"
#include "generator/solver/kernels/side_sweep.h"
#include "generator/solver/kernels/slab_moves.h"
#include "generator/solver/kernels/unpacking.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

inline void load_captures(const LoadWork& work) {
  const SlabIndex& index = *work.context.index;
  LoadedSide& side = work.sides[work.turn];
  Arena& arena = work.worker.arena;
  Exits exits(work.context, work.worker.routes);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    const Placement men(index.numbering(), index.squares(slab));
    Slab legal;
    BestExit best;
    if (exits.attacks().assign_legal(legal, men, work.turn)) exits.offer_captures(best, men, work.turn, legal);
    const Planes& values = best.finish(work.context.metric);
    if (!side.losing_captures.empty()) {
      // For dtw, an offer that wins too slowly for the clock does no harm: it is a win all the same.
      const bool has_slow = work.context.metric == Metric::kDtz && values.used > kDistancePlane;
      const Slab& slow = has_slow ? values[kDistancePlane] : kEmptySlab;
      assign(*side.losing_captures[slab], [&](int k) { return at(values[kLostPlane], k) & ~at(slow, k); });
    }
    if (side.values == nullptr) continue;
    assign(side.values->won(slab), [&](int k) { return at(values[kWonPlane], k) | ~at(legal, k); });
    copy(side.values->lost(slab), values[kLostPlane]);
    copy(*side.unread[slab], best.found());
    store_distances(*side.values, slab, best.found(), values, arena);
  }
}

// Adds `positions` of the planes from `first` up to the slab's distances.
inline void add_distances(const LoadWork& work, SlabId slab, const Slab& positions, Planes& planes, int first) {
  SlabValues& values = *work.sides[work.turn].values;
  int used = planes.used;
  for (int plane = planes.used - 1; plane >= first; --plane) {
    if (!keep(planes[plane], positions) && used == plane + 1) --used;
  }
  for (int plane = first; plane < used; ++plane) {
    const int own = kDistancePlane + plane - first;
    if (own < values.used_planes(slab)) {
      add(*values.planes(slab)[own], planes[plane]);
    } else {
      copy(values.add_plane(slab, work.worker.arena), planes[plane]);
    }
  }
}

// Leaves as unread the positions that are won or lost and have no capture.
inline void load_results(const LoadWork& work, const StoredBlock& block) {
  const SlabIndex& index = *work.context.index;
  const SlabMoves moves(index, work.turn);
  LoadedSide& side = work.sides[work.turn];
  const std::vector<Slab*>& losing_captures = work.sides[opponent(work.turn)].losing_captures;
  BlockUnpacker unpacker(block);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    Planes stored;
    unpacker.unpack_slab(index, slab, stored);
    Slab offers;
    fill(offers, 0);
    if (block.omits_wins && stored.used == kWdlPlanes)
      moves.find_offers(offers, slab,
                        [&](SlabId target, Slab& /*scratch*/) -> const Slab& { return *losing_captures[target]; });
    stored.used = std::min(stored.used, kDistancePlane + 1);
    stored.grow(kDistancePlane);

    Slab& won = side.values->won(slab);
    Slab& decided = *side.unread[slab];
    assign(decided, [&](int k) {
      return ~(at(decided, k) | at(won, k)) & (at(stored[kWonPlane], k) | at(stored[kLostPlane], k) | at(offers, k));
    });
    remove(stored[kLostPlane], offers);
    assign(won, [&](int k) { return at(won, k) | (at(decided, k) & ~at(stored[kLostPlane], k)); });
    keep(stored[kLostPlane], decided);
    add(side.values->lost(slab), stored[kLostPlane]);
    if (work.context.metric == Metric::kDtw || stored.used == kDistancePlane) continue;
    assign(offers, [&](int k) { return at(decided, k) & ~at(offers, k); });
    add_distances(work, slab, offers, stored, kDistancePlane);
  }
}

// Leaves as unread the wins that the file omits.
inline void load_distances(const LoadWork& work, const StoredBlock& block) {
  const SlabIndex& index = *work.context.index;
  LoadedSide& side = work.sides[work.turn];
  BlockUnpacker unpacker(block);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    Slab& unread = *side.unread[slab];
    Slab measured;
    copy(measured, unread);
    keep(unread, block.omits_wins ? side.values->won(slab) : kEmptySlab);
    keep_omitted_wins(unread, index.numbering(), Placement(index.numbering(), index.squares(slab)), work.turn);
    remove(measured, unread);
    Planes stored;
    unpacker.unpack_slab(index, slab, stored);
    add_distances(work, slab, measured, stored, 0);
  }
}

inline void transpose_values(const LoadWork& work) {
  const SlabValues& values = *work.sides[work.turn].values;
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    for (int plane = 0; plane < values.used_planes(slab); ++plane) transpose(*values.planes(slab)[plane]);
  }
}

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
