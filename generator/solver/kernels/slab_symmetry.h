// Transforms a whole slab, either by a symmetry of the board or by transposing it, which exchanges its two inner men.
#pragma once

#include "core/symmetry.h"
#include "generator/solver/kernels/slab_sets.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The indices, from 0 to 63, in which the bit `step` is clear.
constexpr Bitboard lower_halves(int step) { return kAllSquares / (bit_at(step) + 1); }

// Exchanges one bit of the row man's file with the same bit of its rank.
template <int Step>
ANTIBASE_INLINE void exchange_file_and_rank(SlabVectors& ranks) {
  const RankVector low_files = full_words(lower_halves(Step));
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) {
    if ((k & Step) != 0) continue;
    const RankVector low = ranks[k];
    ranks[k] = select(low_files, low, xor_permute_words<Step>(ranks[k + Step]));
    ranks[k + Step] = select(low_files, xor_permute_words<Step>(low), ranks[k + Step]);
  }
}

// Exchanges the row man's file and rank.
ANTIBASE_INLINE void transpose_words(SlabVectors& ranks) {
  exchange_file_and_rank<1>(ranks);
  exchange_file_and_rank<2>(ranks);
  exchange_file_and_rank<4>(ranks);
}

// Sets `slab` to the positions whose images are in `source`. They may be the same slab.
inline void assign_preimage(Slab& slab, const Slab& source, Symmetry symmetry) {
  // These are the only symmetries of a table with pawns, and they need few registers.
  if (symmetry == kIdentity || symmetry == kMirrorFiles) {
    if (symmetry == kIdentity) copy(slab, source);
    if (symmetry == kMirrorFiles)
      assign(slab, [&](int k) { return mirror_files(xor_permute_words<7>(at(source, k))); });
    return;
  }
  SlabVectors ranks = ranks_of([&](int k) { return at(source, k); });
  if ((symmetry & kSwapAxes) != 0) {
    transpose_words(ranks);
    ANTIBASE_UNROLL
    for (int k = 0; k < 8; ++k) ranks[k] = swap_axes(ranks[k]);
  }
  if ((symmetry & kMirrorFiles) != 0) {
    ANTIBASE_UNROLL
    for (int k = 0; k < 8; ++k) ranks[k] = mirror_files(xor_permute_words<7>(ranks[k]));
  }
  if ((symmetry & kMirrorRanks) != 0) {
    assign(slab, [&](int k) { return mirror_ranks(ranks[7 - k]); });
  } else {
    assign(slab, [&](int k) { return ranks[k]; });
  }
}

// Exchanges one bit of the row man's rank with the same bit of the lane man's.
template <int Step>
ANTIBASE_INLINE void exchange_ranks(SlabVectors& ranks) {
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) {
    if ((k & Step) != 0) continue;
    const RankVector differing = ((ranks[k] >> (8 * Step)) ^ ranks[k + Step]) & broadcast(lower_halves(8 * Step));
    ranks[k] = ranks[k] ^ (differing << (8 * Step));
    ranks[k + Step] = ranks[k + Step] ^ differing;
  }
}

// Exchanges one bit of the row man's file with one bit of the lane man's square.
template <int Step, int LaneStep = Step>
ANTIBASE_INLINE RankVector exchange_with_files(const RankVector& rank) {
  const RankVector low_files = full_words(lower_halves(Step));
  const RankVector other = xor_permute_words<Step>(rank);
  return select(low_files ^ broadcast(lower_halves(LaneStep)), select(low_files, other << LaneStep, other >> LaneStep),
                rank);
}

// Exchanges the row man's file with the lane man's.
ANTIBASE_INLINE RankVector exchange_files(const RankVector& rank) {
#ifdef ANTIBASE_AVX2
  // The words are shuffled before each step, so that each pair that exchanges bits is in two different vectors.
  Vector low = rank.parts[0];
  Vector high = rank.parts[1];
  const auto exchange = [&](int step, Vector lower, Vector higher) {
    const Vector differing = ((lower >> step) ^ higher) & lower_halves(step);
    low = lower ^ (differing << step);
    high = higher ^ differing;
  };
  exchange(4, low, high);
  exchange(2, __builtin_shufflevector(low, high, 0, 1, 4, 5), __builtin_shufflevector(low, high, 2, 3, 6, 7));
  exchange(1, __builtin_shufflevector(low, high, 0, 4, 2, 6), __builtin_shufflevector(low, high, 1, 5, 3, 7));
  return {{__builtin_shufflevector(low, high, 0, 4, 1, 5), __builtin_shufflevector(low, high, 2, 6, 3, 7)}};
#else
  return exchange_with_files<4>(exchange_with_files<2>(exchange_with_files<1>(rank)));
#endif
}

// Exchanges the row man's file with the lane man's rank: each byte of a word with each word of a rank.
ANTIBASE_INLINE RankVector transpose_bytes(const RankVector& rank) {
#ifdef ANTIBASE_AVX512
  const Vector order = (Vector{0, 1, 2, 3, 4, 5, 6, 7} * kFileA) + 0x3830282018100800;
  return {{Vector(_mm512_maskz_permutexvar_epi8(kAllSquares, __m512i(order), __m512i(rank.parts[0])))}};
#else
  return exchange_with_files<4, 32>(exchange_with_files<2, 16>(exchange_with_files<1, 8>(rank)));
#endif
}

// Exchanges the row man and the lane man.
inline void transpose(Slab& slab) {
#ifdef ANTIBASE_AVX512
  SlabVectors ranks = ranks_of([&](int k) { return swap_axes(transpose_bytes(at(slab, k))); });
  transpose_words(ranks);
  assign(slab, [&](int k) { return transpose_bytes(ranks[k]); });
#else
  SlabVectors ranks = ranks_of([&](int k) { return at(slab, k); });
  exchange_ranks<1>(ranks);
  exchange_ranks<2>(ranks);
  exchange_ranks<4>(ranks);
  assign(slab, [&](int k) { return exchange_files(ranks[k]); });
#endif
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
