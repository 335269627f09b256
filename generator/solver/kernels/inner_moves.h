// The quiet moves of a slab's two inner men. A move of the lane man shifts the bits within each word, and a move of the
// row man shifts whole words.
#pragma once

#include "generator/solver/kernels/slab_sets.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

template <int East, int North>
ANTIBASE_INLINE RankVector shift_lanes(const RankVector& rank) {
  constexpr int kBits = (8 * North) + East;
  return kBits >= 0 ? rank << (kBits & 63) : rank >> (-kBits & 63);
}

// The squares that a step of `East` files can land on.
template <int East>
inline constexpr Bitboard kLandingFiles = kFileA * ((East >= 0 ? 0xFF << (East & 7) : 0xFF >> (-East & 7)) & 0xFF);

template <int East, int North>
ANTIBASE_INLINE RankVector step_lanes(const RankVector& rank) {
  return shift_lanes<East, North>(rank) & broadcast(kLandingFiles<East>);
}

// A Kogge-Stone fill. A slider's moves are reversible, so these are also the squares that can move into the set.
template <int East, int North>
ANTIBASE_INLINE RankVector slide_lanes(RankVector reach, RankVector free) {
  free = free & broadcast(kLandingFiles<East>);
  reach = reach | (free & shift_lanes<East, North>(reach));
  free = free & shift_lanes<East, North>(free);
  reach = reach | (free & shift_lanes<2 * East, 2 * North>(reach));
  free = free & shift_lanes<2 * East, 2 * North>(free);
  reach = reach | (free & shift_lanes<4 * East, 4 * North>(reach));
  return step_lanes<East, North>(reach);
}

template <Kind Mover>
ANTIBASE_INLINE RankVector lane_moves(const RankVector& targets, const RankVector& free) {
  if constexpr (Mover == kKing) {
    const RankVector beside = step_lanes<1, 0>(targets) | step_lanes<-1, 0>(targets);
    return beside | ((beside | targets) << 8) | ((beside | targets) >> 8);
  } else if constexpr (Mover == kKnight) {
    const RankVector one = step_lanes<1, 0>(targets) | step_lanes<-1, 0>(targets);
    const RankVector two = step_lanes<2, 0>(targets) | step_lanes<-2, 0>(targets);
    return (one << 16) | (one >> 16) | (two << 8) | (two >> 8);
  } else if constexpr (Mover == kRook) {
    return slide_lanes<1, 0>(targets, free) | slide_lanes<-1, 0>(targets, free) | slide_lanes<0, 1>(targets, free) |
           slide_lanes<0, -1>(targets, free);
  } else {
    return slide_lanes<1, 1>(targets, free) | slide_lanes<-1, 1>(targets, free) | slide_lanes<1, -1>(targets, free) |
           slide_lanes<-1, -1>(targets, free);
  }
}

template <Kind Mover>
void add_lane_moves(Slab& movers, const Slab& targets, Bitboard blockers, unsigned ranks) {
  for (const int k : Bits(ranks)) {
    const RankVector rank = at(targets, k);
    set(movers, k, at(movers, k) | lane_moves<Mover>(rank, ~(broadcast(blockers) | collisions(k))));
  }
}

// Adds to `movers` the positions from which the lane man has a move into `targets`. Positions outside `wanted` may be
// left out. A pawn has no quiet move.
inline void add_lane_moves(Slab& movers, Kind kind, const Slab& targets, Bitboard blockers, const Slab& wanted) {
  if (kind == kPawn) return;
  unsigned ranks = 0;
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k)
    ranks |= ((nonzero_words(at(targets, k)) & nonzero_words(at(wanted, k))) != 0 ? 1U : 0U) << k;
  if (kind == kKing) add_lane_moves<kKing>(movers, targets, blockers, ranks);
  if (kind == kKnight) add_lane_moves<kKnight>(movers, targets, blockers, ranks);
  if (kind == kRook || kind == kQueen) add_lane_moves<kRook>(movers, targets, blockers, ranks);
  if (kind == kBishop || kind == kQueen) add_lane_moves<kBishop>(movers, targets, blockers, ranks);
}

// Adds the row man's slides toward one end of the board. The rays are carried from each rank to the next.
template <int North, bool Straight, bool Diagonal>
ANTIBASE_INLINE void add_row_slides(Slab& movers, const Slab& targets, const Slab& free) {
  struct {
    RankVector ahead, east, west;
  } rays{};
  ANTIBASE_UNROLL
  for (int step = 0; step < 7; ++step) {
    const int k = North > 0 ? step : 7 - step;
    RankVector reached = at(movers, k + North);
    if constexpr (Straight) {
      rays.ahead = at(targets, k) | (rays.ahead & at(free, k));
      reached = reached | rays.ahead;
    }
    if constexpr (Diagonal) {
      rays.east = shifted_words<1>(at(targets, k) | (rays.east & at(free, k)));
      rays.west = shifted_words<-1>(at(targets, k) | (rays.west & at(free, k)));
      reached = reached | rays.east | rays.west;
    }
    set(movers, k + North, reached);
  }
}

template <int East>
ANTIBASE_INLINE RankVector slide_along_rank(RankVector reach, RankVector free) {
  reach = reach | (free & shifted_words<East>(reach));
  free = free & shifted_words<East>(free);
  reach = reach | (free & shifted_words<2 * East>(reach));
  free = free & shifted_words<2 * East>(free);
  return shifted_words<East>(reach | (free & shifted_words<4 * East>(reach)));
}

template <bool Straight, bool Diagonal>
void add_row_slider_moves(Slab& movers, const Slab& targets, Bitboard blockers) {
  Slab free;
  assign(free, [&](int k) { return ~(rows_on(blockers, k) | collisions(k)); });
  add_row_slides<1, Straight, Diagonal>(movers, targets, free);
  add_row_slides<-1, Straight, Diagonal>(movers, targets, free);
  if constexpr (Straight) {
    assign(movers, [&](int k) {
      return at(movers, k) | slide_along_rank<1>(at(targets, k), at(free, k)) |
             slide_along_rank<-1>(at(targets, k), at(free, k));
    });
  }
}

template <int Files>
ANTIBASE_INLINE RankVector both_sides(const RankVector& rank) {
  return shifted_words<Files>(rank) | shifted_words<-Files>(rank);
}

// The ranks `distance` above and below rank k.
ANTIBASE_INLINE RankVector ranks_around(const Slab& slab, int k, int distance) {
  return (k >= distance ? at(slab, k - distance) : broadcast(0)) |
         (k + distance < 8 ? at(slab, k + distance) : broadcast(0));
}

// Adds the positions from which the row man has a move into `targets`.
inline void add_row_moves(Slab& movers, Kind kind, const Slab& targets, Bitboard blockers) {
  if (kind == kKing) {
    assign(movers, [&](int k) {
      const RankVector around = ranks_around(targets, k, 1);
      return at(movers, k) | around | both_sides<1>(around | at(targets, k));
    });
  }
  if (kind == kKnight) {
    assign(movers, [&](int k) {
      return at(movers, k) | both_sides<2>(ranks_around(targets, k, 1)) | both_sides<1>(ranks_around(targets, k, 2));
    });
  }
  if (kind == kRook) add_row_slider_moves</*Straight=*/true, /*Diagonal=*/false>(movers, targets, blockers);
  if (kind == kBishop) add_row_slider_moves</*Straight=*/false, /*Diagonal=*/true>(movers, targets, blockers);
  if (kind == kQueen) add_row_slider_moves</*Straight=*/true, /*Diagonal=*/true>(movers, targets, blockers);
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
