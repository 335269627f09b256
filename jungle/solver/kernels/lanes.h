// Several rows of a slab in one vector. All that differs between the instruction sets is here.
#pragma once

#include <cstring>

#include "jungle/tables/layout.h"
#include "system/bytes.h"
#include "system/instruction_target.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::jungle::ANTIBASE_TARGET {

#ifdef ANTIBASE_AVX512
inline constexpr int kWidth = 8;
#elif defined(ANTIBASE_AVX2)
inline constexpr int kWidth = 4;
#else
inline constexpr int kWidth = 2;
#endif

using Lanes [[gnu::vector_size(kWidth * 8)]] = std::uint64_t;
using SignedLanes [[gnu::vector_size(kWidth * 8)]] = std::int64_t;

ANTIBASE_INLINE Lanes load(const Squares* rows) {
  Lanes lanes;
  std::memcpy(&lanes, rows, sizeof(lanes));
  return lanes;
}

ANTIBASE_INLINE void store(Squares* rows, Lanes lanes) { std::memcpy(rows, &lanes, sizeof(lanes)); }

// Each row becomes full if it has the cell, and otherwise empty.
ANTIBASE_INLINE Lanes where_cell(Lanes lanes, int cell) {
  return reinterpret_cast<Lanes>(reinterpret_cast<SignedLanes>(lanes << (63 - cell)) >> 63);
}

#ifdef ANTIBASE_AVX512

// Empties the lanes whose bit in `kept` is 0. Its higher bits are ignored.
ANTIBASE_INLINE Lanes keep(Squares kept, Lanes lanes) {
  return reinterpret_cast<Lanes>(_mm512_maskz_mov_epi64(static_cast<__mmask8>(kept), reinterpret_cast<__m512i>(lanes)));
}

// A bit for each lane that is not empty.
ANTIBASE_INLINE Squares filled(Lanes lanes) {
  return _mm512_test_epi64_mask(reinterpret_cast<__m512i>(lanes), reinterpret_cast<__m512i>(lanes));
}

// Sets the values of the cells, which must be 0, in a row of 64.
ANTIBASE_INLINE void set_values(std::uint8_t* row, Squares cells, int value) {
  _mm512_mask_storeu_epi8(row, cells, _mm512_set1_epi8(static_cast<char>(value)));
}

// Likewise, to those that they have in the row before.
ANTIBASE_INLINE void repeat_values(std::uint8_t* row, Squares cells) {
  _mm512_storeu_si512(row, _mm512_mask_blend_epi8(cells, _mm512_loadu_si512(row), _mm512_loadu_si512(row - kRowCells)));
}

#else

// For each byte, a word whose bytes are full where it has a bit.
inline constexpr auto kSpread = [] {
  std::array<std::uint64_t, 256> spread{};
  for (std::size_t byte = 0; byte < spread.size(); ++byte) {
    for (int bit = 0; bit < 8; ++bit) spread[byte] |= ((byte >> bit) & 1) * 0xFF << (bit * 8);
  }
  return spread;
}();

// For each kWidth bits, the rows that are full where there is a bit.
inline constexpr auto kKept = [] {
  std::array<std::array<Squares, kWidth>, 1U << kWidth> kept{};
  for (std::size_t bits = 0; bits < kept.size(); ++bits) {
    for (int lane = 0; lane < kWidth; ++lane) kept[bits][lane] = 0 - ((bits >> lane) & 1);
  }
  return kept;
}();

ANTIBASE_INLINE Lanes keep(Squares kept, Lanes lanes) { return lanes & load(kKept[kept % kKept.size()].data()); }

ANTIBASE_INLINE Squares filled(Lanes lanes) {
#ifdef ANTIBASE_AVX2
  return _mm256_movemask_pd(reinterpret_cast<__m256d>(lanes != 0));
#else
  return (lanes[0] != 0 ? 1 : 0) | (lanes[1] != 0 ? 2 : 0);
#endif
}

ANTIBASE_INLINE void add_to_word(std::uint8_t* bytes, std::uint64_t bits) {
  bits |= system::number_at<std::uint64_t>(bytes);
  std::memcpy(bytes, &bits, sizeof(bits));
}

ANTIBASE_INLINE void set_values(std::uint8_t* row, Squares cells, int value) {
  ANTIBASE_UNROLL for (int cell = 0; cell < 64; cell += 8) {
    add_to_word(row + cell, kSpread[(cells >> cell) & 0xFF] & (std::uint64_t{0x0101010101010101} * value));
  }
}

ANTIBASE_INLINE void repeat_values(std::uint8_t* row, Squares cells) {
  ANTIBASE_UNROLL for (int cell = 0; cell < 64; cell += 8) {
    const auto before = system::number_at<std::uint64_t>(row + cell - kRowCells);
    add_to_word(row + cell, before & kSpread[(cells >> cell) & 0xFF]);
  }
}

#endif

}  // namespace antibase::jungle::ANTIBASE_TARGET
ANTIBASE_END_TARGET
