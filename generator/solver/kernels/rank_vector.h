// RankVector, the SIMD type of the kernels. It holds the eight words of a slab in which the row man is on one rank.
// That is one AVX-512 register, two AVX2 registers, or four 128-bit vectors.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "generator/solver/slab.h"
#include "system/instruction_target.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

#ifdef ANTIBASE_AVX512
inline constexpr int kVectorWords = 8;
#elif defined(ANTIBASE_AVX2)
inline constexpr int kVectorWords = 4;
#else
inline constexpr int kVectorWords = 2;
#endif
inline constexpr int kParts = 8 / kVectorWords;

using Vector = Bitboard __attribute__((vector_size(8 * kVectorWords), may_alias));
using ByteVector = std::uint8_t __attribute__((vector_size(8 * kVectorWords), may_alias));

struct RankVector {
  Vector parts[kParts];  // NOLINT(modernize-avoid-c-arrays): a template argument would lose the type's attributes
};

template <class Part>
ANTIBASE_INLINE RankVector make_rank(const Part& part_at) {
  RankVector rank;
  ANTIBASE_UNROLL
  for (int part = 0; part < kParts; ++part) rank.parts[part] = part_at(part);
  return rank;
}

ANTIBASE_INLINE RankVector operator|(const RankVector& a, const RankVector& b) {
  return make_rank([&](int part) { return a.parts[part] | b.parts[part]; });
}
ANTIBASE_INLINE RankVector operator&(const RankVector& a, const RankVector& b) {
  return make_rank([&](int part) { return a.parts[part] & b.parts[part]; });
}
ANTIBASE_INLINE RankVector operator^(const RankVector& a, const RankVector& b) {
  return make_rank([&](int part) { return a.parts[part] ^ b.parts[part]; });
}
ANTIBASE_INLINE RankVector operator+(const RankVector& a, const RankVector& b) {
  return make_rank([&](int part) { return a.parts[part] + b.parts[part]; });
}
ANTIBASE_INLINE RankVector operator~(const RankVector& a) {
  return make_rank([&](int part) { return ~a.parts[part]; });
}
ANTIBASE_INLINE RankVector operator<<(const RankVector& a, int bits) {
  return make_rank([&](int part) { return a.parts[part] << bits; });
}
ANTIBASE_INLINE RankVector operator>>(const RankVector& a, int bits) {
  return make_rank([&](int part) { return a.parts[part] >> bits; });
}

// The same word in all eight places.
ANTIBASE_INLINE RankVector broadcast(Bitboard word) {
  return make_rank([&](int /*part*/) { return Vector{} + word; });
}

ANTIBASE_INLINE RankVector select(const RankVector& mask, const RankVector& where_set, const RankVector& elsewhere) {
  return (mask & where_set) | (~mask & elsewhere);
}

// The words must be aligned as a slab's are.
ANTIBASE_INLINE RankVector load(const Bitboard* words) {
  return make_rank([&](int part) { return reinterpret_cast<const Vector*>(words)[part]; });
}
ANTIBASE_INLINE void store(Bitboard* words, const RankVector& rank) {
  ANTIBASE_UNROLL
  for (int part = 0; part < kParts; ++part) reinterpret_cast<Vector*>(words)[part] = rank.parts[part];
}

template <int... Words>
ANTIBASE_INLINE Vector word_numbers(std::integer_sequence<int, Words...> /*words*/) {
  return Vector{Bitboard{Words}...};
}

// Word n has only bit n.
ANTIBASE_INLINE RankVector file_bits() {
  const Vector first = (Vector{} + 1) << word_numbers(std::make_integer_sequence<int, kVectorWords>());
  return make_rank([&](int part) { return first << (part * kVectorWords); });
}

#ifdef ANTIBASE_AVX2
alignas(Vector) inline constexpr auto kFullWords = [] {
  std::array<std::array<Bitboard, 4>, 16> vectors{};
  for (unsigned files = 0; files < vectors.size(); ++files) {
    for (const int word : Bits(files)) vectors[files][word] = kAllSquares;
  }
  return vectors;
}();
#endif

// Word n is all ones if bit n of `files` is set, and zero if not. Higher bits are ignored.
ANTIBASE_INLINE RankVector full_words(Bitboard files) {
#ifdef ANTIBASE_AVX512
  return {{Vector(_mm512_movm_epi64(static_cast<__mmask8>(files)))}};
#elif defined(ANTIBASE_AVX2)
  return make_rank([&](int part) { return *reinterpret_cast<const Vector*>(&kFullWords[(files >> (4 * part)) & 15]); });
#else
  return make_rank([&](int part) { return -Vector{(files >> (2 * part)) & 1, (files >> ((2 * part) + 1)) & 1}; });
#endif
}

// Bit n is the top bit of word n.
ANTIBASE_INLINE Bitboard top_bits(const RankVector& rank) {
#ifdef ANTIBASE_AVX512
  return _mm512_movepi64_mask(__m512i(rank.parts[0]));
#elif defined(ANTIBASE_AVX2)
  return _mm256_movemask_pd(__m256d(rank.parts[0])) | (_mm256_movemask_pd(__m256d(rank.parts[1])) << 4);
#else
  Bitboard bits = 0;
  for (int word = 0; word < 8; ++word) bits |= (rank.parts[word / 2][word % 2] >> 63) << word;
  return bits;
#endif
}

// Bit n tells whether word n is not zero.
ANTIBASE_INLINE Bitboard nonzero_words(const RankVector& rank) {
#ifdef ANTIBASE_AVX512
  return _mm512_test_epi64_mask(__m512i(rank.parts[0]), __m512i(rank.parts[0]));
#else
  return top_bits(rank | (~rank + broadcast(1)));
#endif
}

ANTIBASE_INLINE Bitboard union_of_words(const RankVector& rank) {
  Vector folded = rank.parts[0];
  for (int part = 1; part < kParts; ++part) folded |= rank.parts[part];
  Bitboard word = 0;
  for (int index = 0; index < kVectorWords; ++index) word |= folded[index];
  return word;
}

ANTIBASE_INLINE bool any(const RankVector& rank) {
#ifdef ANTIBASE_AVX512
  return nonzero_words(rank) != 0;
#elif defined(ANTIBASE_AVX2)
  const auto folded = __m256i(rank.parts[0] | rank.parts[1]);
  return _mm256_testz_si256(folded, folded) == 0;
#else
  return union_of_words(rank) != 0;
#endif
}

// The words of `low` followed by `high`, starting at word `Offset`.
template <int Offset, int... Words>
ANTIBASE_INLINE Vector align_words(const Vector& low, const Vector& high,
                                   std::integer_sequence<int, Words...> /*words*/) {
  return __builtin_shufflevector(low, high, (Words + Offset)...);
}

// Word n moves to n + Files, and zeros come in.
template <int Files>
ANTIBASE_INLINE RankVector shifted_words(const RankVector& rank) {
  constexpr int kStart = 8 - Files;  // in a row of three ranks, of which this is the middle one
  const auto part_at = [&](int part) { return part >= 0 && part < kParts ? rank.parts[part] : Vector{}; };
  return make_rank([&](int part) {
    const int low = part + (kStart / kVectorWords) - kParts;
    return align_words<kStart % kVectorWords>(part_at(low), part_at(low + 1),
                                              std::make_integer_sequence<int, kVectorWords>());
  });
}

template <int Flip, class Lanes, int... Indices>
ANTIBASE_INLINE Lanes xor_permute_lanes(const Lanes& lanes, std::integer_sequence<int, Indices...> /*indices*/) {
  return __builtin_shufflevector(lanes, lanes, (Indices ^ Flip)...);
}

// Word n moves to n ^ Flip.
template <int Flip>
ANTIBASE_INLINE RankVector xor_permute_words(const RankVector& rank) {
  return make_rank([&](int part) {
    const Vector source = rank.parts[part ^ (Flip / kVectorWords)];
    return xor_permute_lanes<Flip % kVectorWords>(source, std::make_integer_sequence<int, kVectorWords>());
  });
}

// Swaps each bit of `mask` with the bit `distance` places above it, in every word.
ANTIBASE_INLINE RankVector delta_swap(const RankVector& rank, Bitboard mask, int distance) {
  const RankVector differing = (rank ^ (rank >> distance)) & broadcast(mask);
  return rank ^ differing ^ (differing << distance);
}

#ifdef ANTIBASE_AVX2
using NibbleTable = std::array<Bitboard, 2>;

// Replaces each byte by the table's byte for its low four bits.
ANTIBASE_INLINE RankVector look_up_nibbles(NibbleTable table, const RankVector& rank) {
  const Vector bytes{table[0], table[1], table[0], table[1]};
  return make_rank([&](int part) {
    return Vector(_mm256_shuffle_epi8(__m256i(bytes), __m256i(rank.parts[part] & (0x0F * kFileA))));
  });
}
#endif

// mirror_ranks, mirror_files and swap_axes transform each word as the functions of the same names in core/symmetry.h
// do.

ANTIBASE_INLINE RankVector mirror_ranks(const RankVector& rank) {
#ifdef ANTIBASE_FEATURES
  return make_rank([&](int part) {
    return Vector(
        xor_permute_lanes<7>(ByteVector(rank.parts[part]), std::make_integer_sequence<int, 8 * kVectorWords>()));
  });
#else
  return delta_swap(delta_swap((rank >> 32) | (rank << 32), 0x0000FFFF0000FFFF, 16), 0x00FF00FF00FF00FF, 8);
#endif
}

#ifdef ANTIBASE_AVX512
// Each word of `matrices` is an 8 by 8 matrix of bits, applied to each byte of the same word of `bytes`.
ANTIBASE_INLINE RankVector gf2_multiply_bytes(const RankVector& bytes, const RankVector& matrices) {
  return {{Vector(_mm512_gf2p8affine_epi64_epi8(__m512i(bytes.parts[0]), __m512i(matrices.parts[0]), 0))}};
}
inline constexpr Bitboard kLongDiagonal = 0x8040201008040201;
ANTIBASE_INLINE RankVector mirror_files(const RankVector& rank) {
  return gf2_multiply_bytes(rank, broadcast(kLongDiagonal));
}
ANTIBASE_INLINE RankVector swap_axes(const RankVector& rank) {
  return gf2_multiply_bytes(broadcast(kLongDiagonal), mirror_ranks(rank));
}
#else
ANTIBASE_INLINE RankVector mirror_files(const RankVector& rank) {
#ifdef ANTIBASE_AVX2
  constexpr NibbleTable kMirrored{0x0E060A020C040800, 0x0F070B030D050901};
  return (look_up_nibbles(kMirrored, rank) << 4) | look_up_nibbles(kMirrored, rank >> 4);
#else
  return delta_swap(delta_swap(delta_swap(rank, 0x5555555555555555, 1), 0x3333333333333333, 2), 0x0F0F0F0F0F0F0F0F, 4);
#endif
}
ANTIBASE_INLINE RankVector swap_axes(const RankVector& rank) {
  return delta_swap(delta_swap(delta_swap(rank, 0x00AA00AA00AA00AA, 7), 0x0000CCCC0000CCCC, 14), 0x00000000F0F0F0F0,
                    28);
}
#endif

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
