// A slab as a table file holds it, with its zero bytes left out.
#pragma once

#include "generator/solver/kernels/slab_symmetry.h"
#include "probe/format/sparse_planes.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

template <class Formula>
ANTIBASE_INLINE int count_used_bytes(const Formula& formula) {
  RankVector sums = broadcast(0);
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) {
    const RankVector rank = formula(k);
    sums = make_rank([&](int part) { return sums.parts[part] + (Vector(ByteVector(rank.parts[part]) != 0) & kFileA); });
  }
  // No byte's sum passes 8, so those of a word add up within its top byte.
  int bytes = 0;
  for (int word = 0; word < 8; ++word)
    bytes += static_cast<int>((sums.parts[word / kVectorWords][word % kVectorWords] * kFileA) >> 56);
  return bytes;
}

#ifdef ANTIBASE_AVX512

// Returns the mask of the bytes kept.
ANTIBASE_INLINE Bitboard append_used_bytes(const RankVector& rank, std::uint8_t*& end) {
  const auto bytes = __m512i(rank.parts[0]);
  const Bitboard used = _mm512_test_epi8_mask(bytes, bytes);
  _mm512_storeu_si512(end, _mm512_maskz_compress_epi8(used, bytes));
  end += count(used);
  return used;
}

ANTIBASE_INLINE RankVector take_used_bytes(Bitboard used, const std::uint8_t*& next) {
  const __m512i bytes = _mm512_loadu_si512(next);
  next += count(used);
  return {{Vector(_mm512_maskz_expand_epi8(used, bytes))}};
}

inline void pack(const Slab& stored, probe::PlaneLists<std::uint8_t>& lists) {
  RankVector byte_masks;
  std::uint8_t* bytes = lists.bytes;
  ANTIBASE_UNROLL
  for (int k = 0; k < 8; ++k) byte_masks.parts[0][k] = append_used_bytes(at(stored, k), bytes);
  lists.bytes = bytes;
  const Bitboard word_mask = append_used_bytes(byte_masks, lists.byte_masks);
  std::memcpy(lists.word_masks, &word_mask, sizeof(word_mask));
  lists.word_masks += sizeof(word_mask);
}

inline void unpack(Slab& stored, probe::PlaneLists<const std::uint8_t>& lists) {
  const RankVector byte_masks = take_used_bytes(system::number_at<Bitboard>(lists.word_masks), lists.byte_masks);
  lists.word_masks += sizeof(Bitboard);
  const std::uint8_t* bytes = lists.bytes;
  assign(stored, [&](int k) { return take_used_bytes(byte_masks.parts[0][k], bytes); });
  lists.bytes = bytes;
}

#elif defined(ANTIBASE_AVX2)

// By the mask of a word's bytes that are kept: the shuffle that gathers them, and the one that puts them back.
struct ByteShuffles {
  std::array<std::uint8_t, 8> gather{};
  std::array<std::uint8_t, 8> scatter{};
};

inline constexpr auto kByteShuffles = [] {
  std::array<ByteShuffles, 256> shuffles{};
  for (unsigned mask = 0; mask < shuffles.size(); ++mask) {
    shuffles[mask].scatter.fill(0x80);
    for (std::uint8_t kept = 0; const int place : Bits(mask)) {
      shuffles[mask].gather[kept] = static_cast<std::uint8_t>(place);
      shuffles[mask].scatter[place] = kept++;
    }
  }
  return shuffles;
}();

inline void pack(const Slab& stored, probe::PlaneLists<std::uint8_t>& lists) {
  const Bitboard used = squares_used(stored, kOnRows);
  std::memcpy(lists.word_masks, &used, sizeof(used));
  lists.word_masks += sizeof(used);
  std::uint8_t* byte_masks = lists.byte_masks;
  std::uint8_t* bytes = lists.bytes;
  for (const int word : Bits(used)) {
    const __m128i bits = _mm_loadu_si64(&stored.rows[word]);
    const auto mask = static_cast<std::uint8_t>(~_mm_movemask_epi8(_mm_cmpeq_epi8(bits, _mm_setzero_si128())));
    _mm_storeu_si64(bytes, _mm_shuffle_epi8(bits, _mm_loadu_si64(&kByteShuffles[mask].gather)));
    bytes += count(mask);
    *byte_masks++ = mask;
  }
  lists.byte_masks = byte_masks;
  lists.bytes = bytes;
}

// Calls visit(row, lanes) for each word that is not zero.
template <class Visit>
ANTIBASE_INLINE void unpack_rows(probe::PlaneLists<const std::uint8_t>& lists, const Visit& visit) {
  const auto used = system::number_at<Bitboard>(lists.word_masks);
  lists.word_masks += sizeof(used);
  const std::uint8_t* byte_masks = lists.byte_masks;
  const std::uint8_t* bytes = lists.bytes;
  for (const int row : Bits(used)) {
    const std::uint8_t mask = *byte_masks++;
    const __m128i order = _mm_loadu_si64(&kByteShuffles[mask].scatter);
    visit(row, static_cast<Bitboard>(_mm_cvtsi128_si64(_mm_shuffle_epi8(_mm_loadu_si64(bytes), order))));
    bytes += count(mask);
  }
  lists.byte_masks = byte_masks;
  lists.bytes = bytes;
}

// Spreads the next bytes to the places that four bytes of masks have. A byte's source is the count of those up to it.
ANTIBASE_INLINE Vector take_used_bytes(const std::uint8_t* masks, const std::uint8_t*& next) {
  const auto used = system::number_at<std::uint32_t>(masks);
  const Vector own_masks{0, kFileA, 2 * kFileA, 3 * kFileA};
  const auto bits = ByteVector(Vector{} + 0x8040201008040201);
  const auto spread = ByteVector(_mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(used)), __m256i(own_masks)));
  const auto is_used = ByteVector((spread & bits) == bits);
  ByteVector sums = is_used + ByteVector(Vector(is_used) << 8);
  sums += ByteVector(Vector(sums) << 16);
  sums += ByteVector(Vector(sums) << 32);
  sums +=
      ByteVector(_mm256_shuffle_epi8(__m256i(sums), __m256i(Vector{kAllSquares, 7 * kFileA, kAllSquares, 7 * kFileA})));
  const __m256i bytes = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(next + count(used & 0xFFFF)),
                                            reinterpret_cast<const __m128i*>(next));
  next += count(used);
  return Vector(_mm256_shuffle_epi8(bytes, __m256i(~(sums & is_used))));
}

ANTIBASE_INLINE void unpack_many_rows(Slab& stored, probe::PlaneLists<const std::uint8_t>& lists) {
  const RankVector byte_masks = make_rank(
      [&](int part) { return take_used_bytes(lists.word_masks + (std::ptrdiff_t{4} * part), lists.byte_masks); });
  lists.word_masks += sizeof(Bitboard);
  const auto* const masks = reinterpret_cast<const std::uint8_t*>(&byte_masks);
  const std::uint8_t* bytes = lists.bytes;
  auto* const parts = reinterpret_cast<Vector*>(stored.rows.data());
  ANTIBASE_UNROLL
  for (std::ptrdiff_t part = 0; part < 16; ++part) parts[part] = take_used_bytes(masks + (4 * part), bytes);
  lists.bytes = bytes;
}

inline void unpack(Slab& stored, probe::PlaneLists<const std::uint8_t>& lists) {
  constexpr int kManyRows = 20;
  if (count(system::number_at<Bitboard>(lists.word_masks)) >= kManyRows) {
    unpack_many_rows(stored, lists);
    return;
  }
  fill(stored, 0);
  unpack_rows(lists, [&](int row, Bitboard lanes) { stored.rows[row] = lanes; });
}

#else

inline void pack(const Slab& stored, probe::PlaneLists<std::uint8_t>& lists) { probe::pack_plane(stored.rows, lists); }
inline void unpack(Slab& stored, probe::PlaneLists<const std::uint8_t>& lists) {
  probe::unpack_plane(stored.rows, lists);
}

#endif

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
