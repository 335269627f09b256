// Moves a slab to and from the form in which a PackedSet holds it.
#pragma once

#include "generator/solver/kernels/slab_moves.h"
#include "generator/solver/kernels/sparse_slab.h"
#include "generator/stream/packed_set.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// A view of one slab's data in a page. It has one plane or two. Both store the same bytes: those that were not zero in
// the first plane when the slab was added.
class PackedPlanesOfSlab {
 public:
  PackedPlanesOfSlab(const PackedSlab& slab, std::uint8_t* data) : slab_(slab), masks_(data) {}
  PackedPlanesOfSlab(const CubeView& cube, Square middle)
      : PackedPlanesOfSlab(cube.slab(middle), cube.data(cube.slab(middle))) {}

  // `plane` is 0, or 1 if the slab has two.
  ANTIBASE_INLINE void read(Slab& positions, int plane = 0) const {
    probe::PlaneLists<const std::uint8_t> lists{reinterpret_cast<const std::uint8_t*>(&slab_.rows), masks_,
                                                bytes_of(plane)};
    unpack(positions, lists);
  }

  ANTIBASE_INLINE void write(const Slab& positions, int plane) const {
    std::uint8_t* end = bytes_of(plane);
    const std::uint8_t* masks = masks_;
#ifdef ANTIBASE_AVX512
    const RankVector used = take_used_bytes(slab_.rows, masks);
    ANTIBASE_UNROLL
    for (int k = 0; k < 8; ++k) {
      const int bytes = count(used.parts[0][k]);
      _mm512_mask_storeu_epi8(end, _bzhi_u64(kAllSquares, bytes),
                              _mm512_maskz_compress_epi8(used.parts[0][k], __m512i(at(positions, k).parts[0])));
      end += bytes;
    }
#elif defined(ANTIBASE_AVX2)
    std::array<std::uint8_t, sizeof(Slab)> gathered;
    std::size_t size = 0;
    for (const int row : Bits(slab_.rows)) {
      _mm_storeu_si64(&gathered[size], _mm_shuffle_epi8(_mm_loadu_si64(&positions.rows[row]),
                                                        _mm_loadu_si64(&kByteShuffles[*masks].gather)));
      size += count(*masks++);
    }
    std::memcpy(end, gathered.data(), size);
#else
    for (const int row : Bits(slab_.rows)) {
      for (const int rank : Bits(*masks++)) *end++ = static_cast<std::uint8_t>(positions.rows[row] >> (8 * rank));
    }
#endif
  }

  // A set of no more rows than this is quicker to work on a row at a time.
  static constexpr int kFewRows = 6;

  Bitboard rows() const { return slab_.rows; }

  // for_each_row and lanes_of read the first plane. This one calls visit(row, lanes) for each stored row.
  template <class Visit>
  ANTIBASE_INLINE void for_each_row(const Visit& visit) const {
    const std::uint8_t* masks = masks_;
    const std::uint8_t* bytes = bytes_of(0);
    for (const Square row : Squares(slab_.rows)) {
      visit(row, word_from(*masks, bytes));
      bytes += count(*masks++);
    }
  }

  // The row must be one of the slab's.
  ANTIBASE_INLINE Bitboard lanes_of(Square row) const {
    const int place = count(slab_.rows & (bit(row) - 1));
    int earlier = count(system::number_at<Bitboard>(masks_ + (place & ~7)) & (bit_at(8 * (place & 7)) - 1));
    for (int first = 0; first < (place & ~7); first += 8) earlier += count(system::number_at<Bitboard>(masks_ + first));
    return word_from(masks_[place], bytes_of(0) + earlier);
  }

  // Prefetches the masks and the first plane of a slab that has two.
  ANTIBASE_INLINE void prefetch() const {
    for (const std::uint8_t* line = masks_; line < bytes_of(1) + 63; line += 64) prefetch_line(line);
  }

 private:
  ANTIBASE_INLINE static Bitboard word_from(std::uint8_t mask, const std::uint8_t* bytes) {
#ifdef ANTIBASE_AVX512
    return _mm_cvtsi128_si64(_mm_maskz_expand_epi8(mask, _mm_loadu_si64(bytes)));
#elif defined(ANTIBASE_AVX2)
    return _mm_cvtsi128_si64(_mm_shuffle_epi8(_mm_loadu_si64(bytes), _mm_loadu_si64(&kByteShuffles[mask].scatter)));
#else
    Bitboard word = 0;
    for (const int rank : Bits(mask)) word |= Bitboard{*bytes++} << (8 * rank);
    return word;
#endif
  }

  std::uint8_t* bytes_of(int plane) const {
    const int rows = count(slab_.rows);
    return masks_ + rows + (plane * (slab_.bytes - rows) / 2);
  }

  PackedSlab slab_;
  std::uint8_t* masks_;
};

ANTIBASE_INLINE void assign_packed(Slab& slab, const CubeView& cube, Square middle) {
  PackedPlanesOfSlab(cube, middle).read(slab);
}

// Where the inner men are alike, the pages store only the positions with the row man on the lower square. This adds the
// transposed twin of every position in the slab.
inline void add_other_order(Slab& positions) {
  Slab exchanged;
  copy(exchanged, positions);
  transpose(exchanged);
  add(positions, exchanged);
}

// Adds a slab with one plane or two. `first` must not be empty, and must contain `second`.
inline PackedPlanesOfSlab add_to_page(PageWriter& page, Square middle, const Slab& first,
                                      const Slab* second = nullptr) {
  PackedSlab packed{};
  std::array<std::uint8_t, kSquares + kVectorSlack> masks;
  std::array<std::uint8_t, sizeof(Slab) + kVectorSlack> bytes;
  probe::PlaneLists<std::uint8_t> ends{reinterpret_cast<std::uint8_t*>(&packed.rows), masks.data(), bytes.data()};
  pack(first, ends);
  packed.bytes = count(packed.rows) + ((second != nullptr ? 2 : 1) * (ends.bytes - bytes.data()));
  std::uint8_t* const data = page.add_slab(middle, packed.rows, packed.bytes);
  std::copy(bytes.data(), ends.bytes, std::copy(masks.data(), ends.byte_masks, data));
  const PackedPlanesOfSlab planes(packed, data);
  if (second != nullptr) planes.write(*second, 1);
  return planes;
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
