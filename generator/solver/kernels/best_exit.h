// Keeps the value of the best exit seen so far, for every position of a slab at once, by bit-sliced comparison.
#pragma once

#include "generator/solver/kernels/distance_planes.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// A position with no exit yet is stored as lost at distance 0, which any exit equals or beats.
class BestExit {
 public:
  BestExit() {
    planes_.grow(kDistancePlane);
    fill(planes_[kLostPlane], kAllSquares);
    fill(found_, 0);
  }

  // The positions that have an exit.
  const Slab& found() const { return found_; }

  // Takes one move into account. `movers` are the positions that have it, and `after` has the values that it leads to,
  // from the other side's point of view. Empty planes may be added to `after`.
  void consider(const Slab& movers, Planes& after) {
    add(found_, movers);
    if (after.used > kDistancePlane || planes_.used > kDistancePlane) keep_better_distances(movers, after);
    assign(planes_[kWonPlane],
           [&](int k) { return at(planes_[kWonPlane], k) | (at(movers, k) & at(after[kLostPlane], k)); });
    assign(planes_[kLostPlane],
           [&](int k) { return at(planes_[kLostPlane], k) & (~at(movers, k) | at(after[kWonPlane], k)); });
  }

  // Returns the values of the positions that have an exit; the others are in no plane. For dtw it adds the ply of the
  // move itself. Call it once, after the last move has been considered.
  Planes& finish(probe::Metric metric) {
    keep(planes_[kLostPlane], found_);
    if (metric == probe::Metric::kDtw) {
      Slab decided;
      assign(decided, [&](int k) { return at(planes_[kWonPlane], k) | at(planes_[kLostPlane], k); });
      add_one_ply(planes_, decided);
    }
    drop_empty_planes(planes_);
    return planes_;
  }

 private:
  void keep_better_distances(const Slab& movers, Planes& after) {
    planes_.grow(after.used);
    after.grow(planes_.used);
    Slab better;
    fill(better, 0);
    // First find where the new distance is the smaller. The highest bit that differs decides.
    for (int plane = kDistancePlane; plane < planes_.used; ++plane) {
      assign(better, [&](int k) {
        return select(at(after[plane], k) ^ at(planes_[plane], k), at(planes_[plane], k), at(better, k));
      });
    }
    assign(better, [&](int k) {
      const RankVector wins = at(after[kLostPlane], k);
      const RankVector loses = at(after[kWonPlane], k);
      const RankVector won = at(planes_[kWonPlane], k);
      const RankVector lost = at(planes_[kLostPlane], k);
      return at(movers, k) & ((wins & (~won | at(better, k))) | (lost & (~loses | ~at(better, k))));
    });
    for (int plane = kDistancePlane; plane < planes_.used; ++plane) {
      assign(planes_[plane], [&](int k) { return select(at(better, k), at(after[plane], k), at(planes_[plane], k)); });
    }
  }

  Planes planes_;
  Slab found_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
