// Run-length codes the distances of solved slabs for a dtz or dtw file. The file lists only the positions at which the
// distance changes, and the new distances. `care` is always the set of positions whose distances a reader may look at;
// the others are don't-cares.
#pragma once

#include "generator/solver/block_work.h"
#include "generator/solver/kernels/records.h"
#include "generator/solver/kernels/stored_positions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// One byte of the distance of each position of a slab, ordered by row and then by lane.
struct SlabBytes {
  std::array<Slab, 8> ranks;

  std::uint8_t* data() { return reinterpret_cast<std::uint8_t*>(ranks.data()); }
};

// Some positions of one row that have the same distance.
struct RowDistance {
  Bitboard lanes;
  Ply ply;
  Square row;
};

// These two call visit(row, lanes, ply) for each set of positions in one row that have the same distance.
template <class Visit>
ANTIBASE_INLINE void for_each_distance(std::span<const RowDistance> rows, const Visit& visit) {
  for (const RowDistance& settled : rows) visit(settled.row, settled.lanes, settled.ply);
}

template <class Visit>
ANTIBASE_INLINE void for_each_distance(const Settled& settled, const Visit& visit) {
  for (const Record* record : {settled.losses, settled.wins}) {
    for (; record != nullptr; record = record->next) {
      prefetch(record->next);
      if (!record->is_of_captures)
        for_each_row(*record, [&](int row, Bitboard lanes) { visit(row, lanes, record->ply); });
    }
  }
}

class DistancePacker {
 public:
  explicit DistancePacker(PackedDistances& block) : block_(block) {}

  // Loads the distances of one slab, for add_slab to pack. A position of `care` that has no record gets distance 0,
  // since its game is over.
  template <class Distances>
  void take_distances(const Slab& care, const Distances& settled) {
    is_wide_ = write_byte(low_, care, settled, 0) > 0xFF;
    if (is_wide_) write_byte(high_, care, settled, 8);
  }

  void add_slab(int place, const Slab& care) {
    const std::size_t first = block_.listed;
    const std::size_t listed = first + list_changes(care);
    if (listed == first) return;
    Slab changes;
    fill(changes, 0);
    for (const std::uint16_t number : std::span(change_numbers_).first(listed - first))
      changes.rows[number / kSquares] |= bit_at(number);
    pack(changes, block_.changes.ends);
    block_.slabs_with_changes |= 1U << place;
    block_.listed = listed;
  }

 private:
  // A list with an entry for each position of `care`. Its first entry stands for what came before the slab, and it has
  // room for a vector to be stored past its end.
  using List = std::array<std::uint16_t, 1 + probe::kSlabPositions + kSquares>;

  // The number used for the position before the slab's first. With it, a change at the start of a slab is always placed
  // at number 0.
  static constexpr unsigned kBeforeSlab = (2 * probe::kSlabPositions) - 1;

  Ply last_listed() const { return block_.listed > 0 ? block_.plies[block_.listed - 1] : kNever; }

  // Lists the slab's changes, and returns how many there are. A change may be placed on any don't-care since the
  // previous position of `care`. It takes the number with the most trailing zeros, because that leaves the fewest
  // different masks to compress.
  std::size_t list_changes(const Slab& care) {
#ifdef ANTIBASE_AVX512
    if (!is_wide_) return list_narrow_changes(list_positions(care));
#endif
    Ply* const plies = &block_.plies[block_.listed];
    std::size_t changes = 0;
    Ply last = last_listed();
    unsigned end_of_last_row = kBeforeSlab;
    for (const int row : Bits(squares_used(care, kOnRows))) {
      const unsigned start = kSquares * row;
      const auto number_of_last = [start](Bitboard lanes) { return start + std::bit_width(lanes) - 1; };
      for (Bitboard rest = care.rows[row];;) {
        Bitboard unlike = lanes_unlike(low_.data() + start, last & 0xFF);
        unlike |= is_wide_ ? lanes_unlike(high_.data() + start, last >> 8) : -static_cast<Bitboard>(last > 0xFF);
        unlike &= rest;
        if (unlike == 0) break;
        rest &= unlike ^ -unlike;
        const unsigned number = start + first_square(unlike);
        const Bitboard earlier = care.rows[row] & ~(unlike | -unlike);
        const unsigned before = earlier != 0 ? number_of_last(earlier) : end_of_last_row;
        last = static_cast<Ply>(low_.data()[number] | (is_wide_ ? high_.data()[number] << 8 : 0));
        plies[changes] = last;
        change_numbers_[changes++] = static_cast<std::uint16_t>(number & -std::bit_floor(number ^ before));
      }
      end_of_last_row = number_of_last(care.rows[row]);
    }
    return changes;
  }

  ANTIBASE_INLINE static Bitboard lanes_unlike(const std::uint8_t* row, std::uint8_t byte) {
#ifdef ANTIBASE_FEATURES
    const auto like = [&](int half) -> Bitboard {
      const __m256i bytes = _mm256_load_si256(reinterpret_cast<const __m256i*>(row) + half);
      return static_cast<std::uint32_t>(
          _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(static_cast<char>(byte)))));
    };
    return ~(like(0) | (like(1) << 32));
#else
    Bitboard lanes = 0;
    for (int first = 0; first < kSquares; first += 8) {
      constexpr Bitboard kLowBits = 0x7F * kFileA;
      const Bitboard differing = system::number_at<Bitboard>(row + first) ^ (byte * kFileA);
      const Bitboard top_bits = (differing | ((differing & kLowBits) + kLowBits)) & ~kLowBits;
      lanes |= ((top_bits * 0x0002040810204081) >> 56) << first;
    }
    return lanes;
#endif
  }

#ifdef ANTIBASE_AVX512
  // Lists the number and the distance of each position of `care`, and returns how many there are.
  std::size_t list_positions(const Slab& care) {
    numbers_[0] = kBeforeSlab;
    plies_[0] = last_listed();
    std::size_t end = 1;
    for (const int row : Bits(squares_used(care, kOnRows))) {
      const Bitboard lanes = care.rows[row];
      const auto kept = [lanes](const RankVector& bytes) {
        return _mm512_maskz_compress_epi8(lanes, __m512i(bytes.parts[0]));
      };
      store_numbers(&numbers_[end], kept(byte_numbers()), _mm512_set1_epi16(static_cast<std::int16_t>(kSquares * row)));
      store_numbers(&plies_[end], kept(at(low_.ranks[row / 8], row % 8)), _mm512_setzero_si512());
      end += count(lanes);
    }
    return end - 1;
  }

  std::size_t list_narrow_changes(std::size_t cared) {
    using Numbers = std::uint16_t __attribute__((vector_size(64)));
    Ply* const plies = &block_.plies[block_.listed];
    std::size_t changes = 0;
    for (std::size_t done = 0; done < cared; done += 32) {
      const __m512i own = _mm512_loadu_si512(&plies_[done + 1]);
      const __mmask32 changed = _mm512_mask_cmpneq_epi16_mask(_bzhi_u32(~0U, std::min<std::size_t>(cared - done, 32)),
                                                              own, _mm512_loadu_si512(&plies_[done]));
      const auto numbers = Numbers(_mm512_loadu_si512(&numbers_[done + 1]));
      Numbers below = (numbers ^ Numbers(_mm512_loadu_si512(&numbers_[done]))) >> 1;
      for (const int shift : {1, 2, 4, 8}) below |= below >> shift;
      _mm512_storeu_si512(plies + changes, _mm512_maskz_compress_epi16(changed, own));
      _mm512_storeu_si512(&change_numbers_[changes], _mm512_maskz_compress_epi16(changed, __m512i(numbers & ~below)));
      changes += count(changed);
    }
    return changes;
  }

  ANTIBASE_INLINE static void store_numbers(std::uint16_t* target, __m512i bytes, __m512i added) {
    _mm512_storeu_si512(target,
                        _mm512_add_epi16(added, _mm512_cvtepu8_epi16(_mm512_maskz_extracti64x4_epi64(0xF, bytes, 0))));
    _mm512_storeu_si512(target + 32,
                        _mm512_add_epi16(added, _mm512_cvtepu8_epi16(_mm512_maskz_extracti64x4_epi64(0xF, bytes, 1))));
  }

  ANTIBASE_INLINE static RankVector byte_numbers() {
    return {{(Vector{0, 8, 16, 24, 32, 40, 48, 56} * kFileA) + 0x0706050403020100}};
  }
#endif

  // Writes the byte of each distance that starts at bit `shift`. Returns the bitwise OR of all the distances.
  template <class Distances>
  static unsigned write_byte(SlabBytes& bytes, const Slab& care, const Distances& settled, int shift) {
    for (const int row : Bits(squares_used(care, kOnRows))) set(bytes.ranks[row / 8], row % 8, broadcast(0));
    unsigned used_bits = 0;
    for_each_distance(settled, [&](int row, Bitboard lanes, Ply ply) {
      used_bits |= ply;
      fill_lanes(bytes.data() + (std::ptrdiff_t{kSquares} * row), lanes & care.rows[row],
                 static_cast<std::uint8_t>(ply >> shift));
    });
    return used_bits;
  }

  ANTIBASE_INLINE static void fill_lanes(std::uint8_t* row, Bitboard lanes, std::uint8_t byte) {
#ifdef ANTIBASE_AVX512
    _mm512_mask_storeu_epi8(row, lanes, _mm512_set1_epi8(static_cast<char>(byte)));
#elif defined(ANTIBASE_AVX2)
    const __m256i word = _mm256_set1_epi64x(static_cast<std::int64_t>(lanes));
    const auto bits = ByteVector(Vector{} + 0x8040201008040201);
    for (const Bitboard half : {0, 1}) {
      const auto order = __m256i((Vector{0, 1, 2, 3} + (4 * half)) * kFileA);
      reinterpret_cast<ByteVector*>(row)[half] |=
          ByteVector((ByteVector(_mm256_shuffle_epi8(word, order)) & bits) == bits) & byte;
    }
#else
    for (const int lane : Bits(lanes)) row[lane] = byte;
#endif
  }

  SlabBytes low_;
  SlabBytes high_;
#ifdef ANTIBASE_AVX512
  List numbers_;
  List plies_;
#endif
  List change_numbers_;
  PackedDistances& block_;
  bool is_wide_ = false;  // some distance of the slab needs a second byte
};

inline void pack_distances(const PackWork& work, PackedDistances& block) {
  const probe::Numbering& numbering = work.index.numbering();
  const SlabAttacks attacks(numbering);
  const SideValues& side = work.sides[work.turn];
  const bool omits_wins = probe::omits_win_distances(numbering.table());
  DistancePacker packer(block);
  const SlabRange slabs = work.index.slabs_of(work.block);
  for (SlabId slab = slabs.begin; slab < slabs.end; ++slab) {
    if (slab + 1 < slabs.end) {
      prefetch(side.settled[slab + 1].losses);
      prefetch(side.values.lost(slab + 1));
      prefetch(*side.forced[slab + 1]);
    }
    Slab care;
    assign_stored(care, work.index, attacks, slab, work.turn, *side.forced[slab]);
    Slab wins;
    bool has_wins = work.solved_for == probe::Metric::kDtw &&
                    assign(wins, [&](int k) { return at(care, k) & at(side.values.won(slab), k); });
    if (has_wins && omits_wins) {
      Slab omitted;
      copy(omitted, wins);
      keep_omitted_wins(omitted, numbering, Placement(numbering, work.index.squares(slab)), work.turn);
      has_wins = remove(wins, omitted);
    }
    if (!keep(care, side.values.lost(slab)) && !has_wins) continue;
    if (has_wins) add(care, wins);
    packer.take_distances(care, Settled{side.settled[slab].losses, has_wins ? side.settled[slab].wins : nullptr});
    packer.add_slab(place_in_block(work.index, slab, work.block), care);
  }
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
