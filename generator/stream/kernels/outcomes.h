// Outcomes: what a move is worth to the mover, in planes that compare as one unsigned number. The greater outcome is
// the better.
#pragma once

#include "generator/solver/kernels/distance_planes.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// In the stream solver's values, the first plane has the positions that are not won, so an illegal position is in no
// plane. A move "holds" if it leads to a position that is not won, and "wins" if it leads to one that is lost. So the
// same two planes serve as the top bits of its outcome. The distance is below them, and is complemented where the move
// wins, so that a quicker win is greater. Having no move at all is then the least outcome, zero.
inline constexpr int kUnwonPlane = kWonPlane;
inline constexpr int kHoldsPlane = kUnwonPlane;
inline constexpr int kWinsPlane = kLostPlane;

// Converts values to outcomes, or outcomes back to values.
inline void complement_win_distances(Planes& planes) {
  for (int plane = kDistancePlane; plane < planes.used; ++plane)
    assign(planes[plane], [&](int k) { return at(planes[plane], k) ^ at(planes[kWinsPlane], k); });
}

// A view of outcomes. The plane of wins and the `bits` planes of the distance lie `stride` slabs apart. A higher bit of
// the distance reads as the plane of wins, which is the complement of 0 where the move wins.
struct OutcomeView {
  const Slab& holds;
  const Slab* wins;
  int bits;
  std::ptrdiff_t stride = 1;

  const Slab& distance(int place) const { return wins[place < bits ? (place + 1) * stride : 0]; }
};

inline OutcomeView view_of(const Planes& outcomes) {
  return {outcomes[kHoldsPlane], &outcomes[kWinsPlane], outcomes.used - kDistancePlane};
}

// In these two, `best` points to planes of outcomes with `bits` bits of distance, which must be at least as many as
// `candidate` has. The first sets `best` to the candidate for `movers`, and to zero elsewhere. The second keeps the
// better of the two for `movers`.
inline void assign_outcomes(Slab* best, int bits, const OutcomeView& candidate, const Slab& movers) {
  assign(best[kHoldsPlane], [&](int k) { return at(candidate.holds, k) & at(movers, k); });
  assign(best[kWinsPlane], [&](int k) { return at(*candidate.wins, k) & at(movers, k); });
  for (int place = 0; place < bits; ++place) {
    const Slab& distance = candidate.distance(place);
    assign(best[kDistancePlane + place], [&](int k) { return at(distance, k) & at(movers, k); });
  }
}

inline void keep_best(Slab* best, int bits, const OutcomeView& candidate, const Slab& movers) {
  for (int first = 0; first < 8; first += kRanksAtOnce) {
    SomeRanks better{};
    const auto compare = [&](const Slab& theirs, const Slab& ours) {
      for_some_ranks(first,
                     [&](int k, int n) { better[n] = select(at(theirs, k) ^ at(ours, k), at(theirs, k), better[n]); });
    };
    for (int place = 0; place < bits; ++place) compare(candidate.distance(place), best[kDistancePlane + place]);
    compare(candidate.holds, best[kHoldsPlane]);
    compare(*candidate.wins, best[kWinsPlane]);
    for_some_ranks(first, [&](int k, int n) { better[n] = better[n] & at(movers, k); });

    const auto take = [&](const Slab& theirs, Slab& ours) {
      for_some_ranks(first, [&](int k, int n) { set(ours, k, select(better[n], at(theirs, k), at(ours, k))); });
    };
    for (int place = 0; place < bits; ++place) take(candidate.distance(place), best[kDistancePlane + place]);
    take(candidate.holds, best[kHoldsPlane]);
    take(*candidate.wins, best[kWinsPlane]);
  }
}

// `best` may have no planes yet.
inline void keep_best(Planes& best, const OutcomeView& candidate, const Slab& movers) {
  if (best.used == 0) {
    best.used = kDistancePlane + candidate.bits;
    assign_outcomes(best.slabs.data(), candidate.bits, candidate, movers);
    return;
  }
  for (; best.used < kDistancePlane + candidate.bits; ++best.used) copy(best[best.used], best[kWinsPlane]);
  keep_best(best.slabs.data(), best.used - kDistancePlane, candidate, movers);
}

// The best outcomes so far in the slabs of a cube.
class CubeOutcomes {
 public:
  Bitboard slabs() const { return slabs_; }
  Planes& of(Square middle) { return best_[middle]; }
  void clear() { slabs_ = 0; }

  // It overwrites `values`.
  void consider(Square middle, Planes& values, const Slab& movers) {
    if (!contains(slabs_, middle)) best_[middle].used = 0;
    slabs_ |= bit(middle);
    complement_win_distances(values);
    keep_best(best_[middle], view_of(values), movers);
  }

 private:
  std::array<Planes, kSquares> best_;
  Bitboard slabs_ = 0;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
