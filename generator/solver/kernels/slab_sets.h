// Set operations on slabs. Most take a formula: a lambda that computes the RankVector for rank `k` of the row man. It
// is run for all eight ranks, so a compound expression needs no temporary slabs.
#pragma once

#include <bit>

#include "generator/solver/kernels/rank_vector.h"
#include "generator/solver/placement.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

ANTIBASE_INLINE RankVector at(const Slab& slab, int k) { return load(slab.rows.data() + (std::ptrdiff_t{8} * k)); }
ANTIBASE_INLINE void set(Slab& slab, int k, const RankVector& rank) {
  store(slab.rows.data() + (std::ptrdiff_t{8} * k), rank);
}

ANTIBASE_INLINE const Slab& or_empty(const Slab* slab) { return slab != nullptr ? *slab : kEmptySlab; }

// A slab that the compiler may keep in registers.
using SlabVectors = std::array<RankVector, 8>;

template <class Formula>
ANTIBASE_INLINE SlabVectors ranks_of(const Formula& formula) {
  return {formula(0), formula(1), formula(2), formula(3), formula(4), formula(5), formula(6), formula(7)};
}

// Intersects `ranks` with the formula in place, since copying them is slow where they do not fit in registers.
template <class Formula>
ANTIBASE_INLINE void keep(SlabVectors& ranks, const Formula& formula) {
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) ranks[k] = ranks[k] & formula(k);
}

// Some loops carry state from plane to plane. They work on this many ranks at a time, which leaves enough registers
// free for the rest of the loop.
inline constexpr int kRanksAtOnce = kParts == 1 ? 8 : 4 / kParts;
using SomeRanks = std::array<RankVector, kRanksAtOnce>;

// Calls visit(k, k - first) for kRanksAtOnce ranks, starting at `first`.
template <class Visit>
ANTIBASE_INLINE void for_some_ranks(int first, const Visit& visit) {
  ANTIBASE_UNROLL
  for (int place = 0; place < kRanksAtOnce; ++place) visit(first + place, place);
}

// Returns whether the slab now holds any position.
template <class Formula>
ANTIBASE_INLINE bool assign(Slab& slab, const Formula& formula) {
  RankVector found = broadcast(0);
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) {
    const RankVector rank = formula(k);
    set(slab, k, rank);
    found = found | rank;
  }
  return any(found);
}

template <class Formula>
ANTIBASE_INLINE bool any_where(const Formula& formula) {
  RankVector found = broadcast(0);
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) found = found | formula(k);
  return any(found);
}

// Those that return a bool tell whether the first slab now holds any position.

ANTIBASE_INLINE bool any(const Slab& slab) {
  return any_where([&](int k) { return at(slab, k); });
}
ANTIBASE_INLINE void fill(Slab& slab, Bitboard word) {
  assign(slab, [&](int /*k*/) { return broadcast(word); });
}
ANTIBASE_INLINE bool copy(Slab& slab, const Slab& source) {
  return assign(slab, [&](int k) { return at(source, k); });
}
ANTIBASE_INLINE void add(Slab& slab, const Slab& more) {
  assign(slab, [&](int k) { return at(slab, k) | at(more, k); });
}
ANTIBASE_INLINE bool keep(Slab& slab, const Slab& kept) {
  return assign(slab, [&](int k) { return at(slab, k) & at(kept, k); });
}
ANTIBASE_INLINE bool remove(Slab& slab, const Slab& removed) {
  return assign(slab, [&](int k) { return at(slab, k) & ~at(removed, k); });
}

// The empty statement keeps g++ from dropping a function that does nothing but prefetch.
ANTIBASE_INLINE void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

ANTIBASE_INLINE void prefetch(const Slab& slab) {
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) prefetch_line(slab.rows.data() + (std::ptrdiff_t{8} * k));
}

// The positions in which the row man stands on one of `squares`.
ANTIBASE_INLINE RankVector rows_on(Bitboard squares, int k) { return full_words(squares >> (8 * k)); }

// The positions in which the two inner men share a square.
ANTIBASE_INLINE RankVector collisions(int k) { return file_bits() << (8 * k); }

// Sets `slab` to the positions of `within` in which the man at `where` stands on one of `squares`.
inline bool assign_man_on(Slab& slab, const Slab& within, Where where, Bitboard squares) {
  if (where == kOnRows) return assign(slab, [&](int k) { return at(within, k) & rows_on(squares, k); });
  const Bitboard lanes = where == kOnLanes ? squares : -static_cast<Bitboard>(contains(squares, square_of(where)));
  return assign(slab, [&](int k) { return at(within, k) & broadcast(lanes); });
}

// The squares on which an inner man stands in some position of the slab.
inline Bitboard squares_used(const Slab& slab, Where direction) {
  Bitboard rows = 0;
  RankVector lanes = broadcast(0);
  if (direction == kOnRows) {
    ANTIBASE_UNROLL
    for (int k = 0; k < 8; ++k) rows |= nonzero_words(at(slab, k)) << (8 * k);
    return rows;
  }
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) lanes = lanes | at(slab, k);
  return union_of_words(lanes);
}

// The rows that hold a position with the lane man on `lane`.
ANTIBASE_INLINE Bitboard column(const Slab& slab, Square lane) {
  Bitboard rows = 0;
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) rows |= top_bits(at(slab, k) << (63 - lane)) << (8 * k);
  return rows;
}

inline std::uint64_t count_positions(const Slab& slab) {
  std::uint64_t positions = 0;
#ifdef ANTIBASE_AVX512
  Vector sums{};
  for (int k = 0; k < 8; ++k) sums += Vector(_mm512_popcnt_epi64(__m512i(at(slab, k).parts[0])));
  for (int word = 0; word < 8; ++word) positions += sums[word];
#elif defined(ANTIBASE_AVX2)
  constexpr NibbleTable kCounts{0x0302020102010100, 0x0403030203020201};
  RankVector bytes = broadcast(0);
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k)
    bytes = bytes + look_up_nibbles(kCounts, at(slab, k)) + look_up_nibbles(kCounts, at(slab, k) >> 4);
  const auto sums = Vector(_mm256_sad_epu8(__m256i(bytes.parts[0] + bytes.parts[1]), _mm256_setzero_si256()));
  positions = sums[0] + sums[1] + sums[2] + sums[3];
#else
  for (const Bitboard word : slab.rows) positions += std::popcount(word);
#endif
  return positions;
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
