// The steps of loading a table from its files. The files store no position that has a capture, so those are evaluated
// first, from the subtables. Then the others are decoded.
//
// A wdl file may also omit the positions that are won by an offer: a move that forces the other side to make a capture
// which loses. They are found again here.
#pragma once

#include "generator/solver/kernels/exits.h"
#include "generator/solver/kernels/slab_moves.h"
#include "generator/solver/kernels/unpacking.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

inline void add_planes(SlabValues& values, SlabId slab, const Planes& planes, Arena& arena) {
  for (int plane = values.used_planes(slab); plane < planes.used; ++plane)
    copy(values.add_plane(slab, arena), planes[plane]);
}

inline void load_captures(const LoadWork& work) {
  const SlabIndex& index = *work.context.index;
  LoadedSide& side = work.sides[work.turn];
  // For dtz, an offer counts only if its win is not cursed. Dtw ignores the fifty-move rule, so there the results of
  // the captures are enough, unless this side's own values are wanted.
  const bool is_dtz = work.context.metric == probe::Metric::kDtz;
  Exits exits(work.context, work.routes, side.values != nullptr || is_dtz ? kMostPlanes : kDistancePlane);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    const Placement men(index.numbering(), index.squares(slab));
    Slab legal;
    BestExit best;
    if (exits.attacks().assign_legal(legal, men, work.turn)) exits.consider_captures(best, men, work.turn, legal);
    Planes& values = best.finish(side.values != nullptr ? work.context.metric : probe::Metric::kDtz);
    if (side.losing_captures != nullptr) {
      const Slab& slow = is_dtz && values.used > kDistancePlane ? values[kDistancePlane] : kEmptySlab;
      Slab& losses = *((*side.losing_captures)[slab] = work.scratch.new_slab());
      assign(losses, [&](int k) { return at(values[kLostPlane], k) & ~at(slow, k); });
    }
    if (side.values == nullptr) continue;
    assign(values[kWonPlane], [&](int k) { return at(values[kWonPlane], k) | ~at(legal, k); });
    add_planes(*side.values, slab, values, work.arena);
    side.unread[slab] = work.scratch.new_slab();
    copy(*side.unread[slab], best.found());
  }
}

// Adds distances to the slab, for `positions` only. Plane `first` of `planes` is their lowest bit. It overwrites
// `planes`.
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
      copy(values.add_plane(slab, work.arena), planes[plane]);
    }
  }
}

// Adds the results in `stored`, the planes of a wdl file, to the slab. Afterwards `unread` holds the wins and losses
// that have no capture.
inline void add_results(const LoadWork& work, const SlabMoves& moves, SlabId slab, Planes& stored, bool omits_offers) {
  LoadedSide& side = work.sides[work.turn];
  Slab offers;
  if (omits_offers) {
    const system::PageArray<Slab*>& losing_captures = *work.sides[opponent(work.turn)].losing_captures;
    moves.find_offers(offers, slab,
                      [&](SlabId target, Slab& /*scratch*/) -> const Slab& { return *losing_captures[target]; });
  } else {
    fill(offers, 0);
  }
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
  if (work.context.metric == probe::Metric::kDtw || stored.used == kDistancePlane) return;
  assign(offers, [&](int k) { return at(decided, k) & ~at(offers, k); });
  add_distances(work, slab, offers, stored, kDistancePlane);
}

// Sets `measured` to the positions whose distances a dtw file stores, and returns whether there are any. Afterwards
// `unread` holds the wins whose distances it omits.
inline bool assign_measured(Slab& measured, const LoadWork& work, SlabId slab, bool omits_wins) {
  const SlabIndex& index = *work.context.index;
  LoadedSide& side = work.sides[work.turn];
  Slab& unread = *side.unread[slab];
  copy(measured, unread);
  keep(unread, omits_wins ? side.values->won(slab) : kEmptySlab);
  keep_omitted_wins(unread, index.numbering(), Placement(index.numbering(), index.squares(slab)), work.turn);
  return remove(measured, unread);
}

inline void load_results(const LoadWork& work, const StoredBlock& block) {
  const SlabMoves moves(*work.context.index, work.turn);
  BlockUnpacker unpacker(block);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    Planes stored;
    unpacker.unpack_slab(*work.context.index, slab, stored);
    add_results(work, moves, slab, stored, block.omits_wins && stored.used == probe::kWdlPlanes);
  }
}

inline void load_distances(const LoadWork& work, const StoredBlock& block) {
  BlockUnpacker unpacker(block);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    Planes stored;
    unpacker.unpack_slab(*work.context.index, slab, stored);
    Slab measured;
    if (assign_measured(measured, work, slab, block.omits_wins)) add_distances(work, slab, measured, stored, 0);
  }
}

inline void transpose_values(const LoadWork& work) {
  const SlabValues& values = *work.sides[work.turn].values;
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    for (int plane = 0; plane < values.used_planes(slab); ++plane) transpose(*values.planes(slab)[plane]);
  }
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
