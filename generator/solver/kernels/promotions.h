// Loads only the positions of a table that can follow a promotion. Their numbering has the new man first, and only on
// the promotion squares. The kinds of promotion are loaded one after another and only the best value is kept, so five
// tables take a sixth of the memory of one.
#pragma once

#include "generator/solver/kernels/loading.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Decodes one block, and keeps the part of it that `stored` asks for.
inline void keep_stored(StoredPlanes& stored, const StoredBlock& block, SlabRange slabs, Arena& arena) {
  BlockUnpacker unpacker(block);
  for (SlabId slab = slabs.begin; slab < slabs.end; ++slab) {
    Planes planes;
    unpacker.unpack_slab(stored.index, slab, planes);
    planes.used = std::min(planes.used, stored.most_planes);
    if (!stored.keeps(slab) || planes.used == 0) continue;
    if (auto* const whole = std::get_if<SlabValues>(&stored.planes)) {
      add_planes(*whole, slab, planes, arena);
      continue;
    }
    for (int plane = 0; stored.is_transposed() && plane < planes.used; ++plane) transpose(planes[plane]);
    Bitboard* const words = std::get<RowValues>(stored.planes).add_slab(slab, planes.used, arena);
    for (int place = 0; const Square row : Squares(stored.squares)) {
      for (int plane = 0; plane < planes.used; ++plane) words[place++] = planes[plane].rows[row];
    }
  }
}

inline void fetch_stored(Planes& planes, const StoredPlanes& stored, const Placement& men, const Slab& wanted) {
  if (const auto* const whole = std::get_if<SlabValues>(&stored.planes)) {
    Fetch(stored.route, *whole, men, kMostPlanes).run(planes, wanted);
  } else {
    Fetch(stored.route, std::get<RowValues>(stored.planes), men, kMostPlanes).run(planes, wanted);
  }
}

// A position that the file gives as lost is really won if it has an offer. Most moves of the new man leave the
// promotion squares, and so leave this numbering. Each of those is therefore played here, and the captures after it are
// evaluated. Afterwards `unread` holds only the losses, which are all that is needed to compute the other side's wins.
inline void remove_false_losses(const LoadWork& work, Exits& exits, const Placement& men, SlabId slab) {
  const probe::Numbering& numbering = work.context.index->numbering();
  const Board& board = numbering.table().board;
  Slab& lost = work.sides[work.turn].values->lost(slab);
  Slab& losses = *work.sides[work.turn].unread[slab];
  if (!keep(losses, lost)) return;
  const Square from = square_of(men.where[0]);
  const Bitboard blockers = board.holes | men.fixed_men;
  for (const Square to : Squares(attacks(men.pieces[0], from, blockers) & ~blockers & ~numbering.domain(0))) {
    const Placement after = men.moved(0, on(to));
    Slab movers;
    if (!assign_clear_of(movers, losses, men, between(from, to) | bit(to))) continue;
    if (!exits.attacks().remove_checks(movers, after, work.turn)) continue;
    BestExit replies;
    exits.consider_captures(replies, after, opponent(work.turn), movers);
    const Slab& offers = replies.finish(probe::Metric::kDtz)[kLostPlane];
    remove(lost, offers);
    if (!remove(losses, offers)) return;
  }
}

inline void gather_stored(const LoadWork& work, const StoredPlanes& results, const StoredPlanes* distances) {
  const SlabIndex& index = *work.context.index;
  const SlabMoves moves(index, work.turn);
  Exits exits(work.context, work.routes, kDistancePlane);
  const LoadedSide& side = work.sides[work.turn];
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    const Placement men(index.numbering(), index.squares(slab));
    Planes stored;
    Slab wanted;
    if (!assign(wanted, [&](int k) { return ~(at(*side.unread[slab], k) | at(side.values->won(slab), k)); })) {
      fill(*side.unread[slab], 0);
      continue;
    }
    fetch_stored(stored, results, men, wanted);
    add_results(work, moves, slab, stored, results.omits_wins);
    if (distances == nullptr) continue;
    if (men.pieces[0].color == work.turn && results.omits_wins) remove_false_losses(work, exits, men, slab);
    if (!assign_measured(wanted, work, slab, distances->omits_wins)) continue;
    fetch_stored(stored, *distances, men, wanted);
    add_distances(work, slab, wanted, stored, 0);
  }
}

inline void keep_worse(const LoadWork& work, SlabValues& worst, SlabId first, Arena& arena) {
  Slab all;
  fill(all, kAllSquares);
  for (SlabId own = work.slabs.begin; own < work.slabs.end; ++own) {
    BestExit best;
    const auto consider = [&](const SlabValues& choice, SlabId slab) {
      Planes planes;
      for (; planes.used < choice.used_planes(slab); ++planes.used)
        copy(planes[planes.used], *choice.planes(slab)[planes.used]);
      if (planes.used > 0) best.consider(all, planes);
    };
    const SlabId slab = first + own;
    consider(*work.sides[work.turn].values, own);
    consider(worst, slab);

    // Finishing for dtz adds no ply. It gives the results from the promoting side's point of view, so wins and losses
    // are swapped back.
    Planes& planes = best.finish(probe::Metric::kDtz);
    planes.grow(worst.used_planes(slab));
    while (worst.used_planes(slab) < planes.used) worst.add_plane(slab, arena);
    copy(worst.won(slab), planes[kLostPlane]);
    copy(worst.lost(slab), planes[kWonPlane]);
    for (int plane = kDistancePlane; plane < planes.used; ++plane) copy(*worst.planes(slab)[plane], planes[plane]);
  }
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
