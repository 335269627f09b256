// The last step in loading a table for dtw. Its file omits the distances of most wins, so each is computed by a search
// of one ply, from the other side's losses.
#pragma once

#include "generator/solver/kernels/loading.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Keeps only those of `positions` that have the least distance, and returns that distance. It is found one bit at a
// time, from the highest.
ANTIBASE_INLINE unsigned keep_least(Slab& positions, const SlabValues& values, SlabId slab) {
  SlabVectors least = ranks_of([&](int k) { return at(positions, k); });
  unsigned distance = 0;
  for (int plane = values.used_planes(slab) - 1; plane >= kDistancePlane; --plane) {
    const Slab& bits = *values.planes(slab)[plane];
    const bool some_clear = any_where([&](int k) { return least[k] & ~at(bits, k); });
    const RankVector dropped = broadcast(some_clear ? kAllSquares : 0);
    keep(least, [&](int k) { return ~(at(bits, k) & dropped); });
    distance = (distance << 1) | (some_clear ? 0 : 1);
  }
  assign(positions, [&](int k) { return least[k]; });
  return distance;
}

// Finds the best move of each win that a dtw file omits. The other side's losses must already have their distances.
class SlabWinMeasurer {
 public:
  explicit SlabWinMeasurer(const LoadWork& work)
      : index_(*work.context.index),
        moves_(index_, work.turn),
        exits_(work.context, work.routes),
        other_(*work.sides[opponent(work.turn)].values),
        turn_(work.turn) {}

  void consider_moves(BestExit& best, SlabId slab, const Slab& wins) {
    const Bitboard blockers = moves_.blockers_of(slab);
    Slab movers;
    Slab scratch;
    moves_.for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
      const Slab& lost = transformed(other_.lost(link.slab()), link, scratch);
      if (assign(movers, [&](int k) { return at(wins, k) & at(lost, k) & ~blocked(crossed, k); }))
        consider(best, movers, link);
      return true;
    });
    consider_inner_moves(best, slab, wins, blockers);
    exits_.consider_quiet_exits(best, Placement(index_.numbering(), index_.squares(slab)), turn_, wins);
    // A win with no move is a finished game, or else a pass.
    if (index_.numbering().table().rules->stalemate != Stalemate::kPasses) return;
    if (assign(movers, [&](int k) { return at(wins, k) & ~at(best.found(), k) & at(other_.lost(slab), k); }))
      consider(best, movers, {slab, kIdentity});
  }

 private:
  static void start_losses(Planes& losses) {
    losses.grow(kDistancePlane);
    fill(losses[kLostPlane], kAllSquares);
  }

  void consider(BestExit& best, const Slab& movers, SlabLink link) const {
    Planes after;
    start_losses(after);
    for (; after.used < other_.used_planes(link.slab()); ++after.used)
      assign_preimage(after[after.used], *other_.planes(link.slab())[after.used], link.symmetry());
    best.consider(movers, after);
  }

  // Takes the losses one distance at a time, the least first, until every win that has a move to one of them has been
  // reached.
  void consider_inner_moves(BestExit& best, SlabId slab, const Slab& wins, Bitboard blockers) const {
    Slab losses;
    Slab movers;
    fill(movers, 0);
    if (!moves_.has_inner_pieces() || !copy(losses, other_.lost(slab))) return;
    moves_.add_inner_moves(movers, losses, blockers);
    if (!keep(movers, wins)) return;
    Planes after;
    start_losses(after);
    Slab waiting;
    Slab nearest;
    Slab reached;
    copy(waiting, movers);
    do {
      copy(nearest, losses);
      const unsigned distance = keep_least(nearest, other_, slab);
      remove(losses, nearest);
      fill(reached, 0);
      moves_.add_inner_moves(reached, nearest, blockers, &waiting);
      keep(reached, waiting);
      after.grow(kDistancePlane + static_cast<int>(std::bit_width(distance)));
      for (const int distance_bit : Bits(distance)) add(after[kDistancePlane + distance_bit], reached);
    } while (remove(waiting, reached));
    best.consider(movers, after);
  }

  const SlabIndex& index_;
  const SlabMoves moves_;
  Exits exits_;
  const SlabValues& other_;
  Color turn_;
};

inline void measure_wins(const LoadWork& work) {
  SlabWinMeasurer measure(work);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    const Slab& wins = *work.sides[work.turn].unread[slab];
    if (!any(wins)) continue;
    BestExit best;
    measure.consider_moves(best, slab, wins);
    add_distances(work, slab, wins, best.finish(probe::Metric::kDtw), kDistancePlane);
  }
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
