// Turns the distances of solved slabs into the changes that a dtz or dtw file lists.
#pragma once

#include "generator/solver/block_work.h"
#include "generator/solver/kernels/sparse_slab.h"
#include "generator/solver/kernels/stored_positions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// One byte of a number for each position of a slab, by row and then lane.
struct SlabBytes {
  std::array<Slab, 8> ranks;

  std::uint8_t* data() { return reinterpret_cast<std::uint8_t*>(ranks.data()); }
};

// Takes the eight planes from `first` up.
inline void assign_bytes(SlabBytes& bytes, const SlabValues& values, SlabId slab, int first) {
  const int used = values.used_planes(slab);
  for (int k = 0; k < 8; ++k) {
    SlabVectors rows = ranks_of(
        [&](int plane) { return first + plane < used ? at(*values.planes(slab)[first + plane], k) : repeated(0); });
    transpose_words(rows);
    assign(bytes.ranks[k], [&](int file) { return swap_axes(transpose_bytes(rows[file])); });
  }
}

class DistancePacker {
 public:
  explicit DistancePacker(PackedDistances& block) : block_(block) {}

  // A loss with no record is a finished game.
  void take_distances(const Slab& care, const LossRecord* records) {
    is_wide_ = false;
    for (const LossRecord* record = records; record != nullptr; record = record->earlier)
      is_wide_ |= record->ply > 0xFF;
    write_byte(low_, care, records, 0);
    if (is_wide_) write_byte(high_, care, records, 8);
  }

  void take_distances(const SlabValues& values, SlabId slab) {
    is_wide_ = values.used_planes(slab) > kDistancePlane + 8;
    assign_bytes(low_, values, slab, kDistancePlane);
    if (is_wide_) assign_bytes(high_, values, slab, kDistancePlane + 8);
  }

  void add_slab(int place, const Slab& care) {
    const std::size_t first = block_.listed;
    const std::size_t cared = list_positions(care);
    const std::size_t listed = first + list_changes(cared);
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
  // Each list of the positions that matter opens with what came before them, and has room for a vector past its end.
  using List = std::array<std::uint16_t, 1 + kSlabPositions + kSquares>;

  // Returns how many there are.
  std::size_t list_positions(const Slab& care) {
    numbers_[0] = (2 * kSlabPositions) - 1;
    plies_[0] = block_.listed > 0 ? block_.plies[block_.listed - 1] : kNever;
    std::size_t end = 1;
    for (const int row : Bits(squares_used(care, kOnRows))) {
#ifdef ANTIBASE_AVX512
      const Bitboard lanes = care.rows[row];
      const auto kept = [lanes](const RankVector& bytes) {
        return _mm512_maskz_compress_epi8(lanes, __m512i(bytes.parts[0]));
      };
      store_numbers(&numbers_[end], kept(byte_numbers()), _mm512_set1_epi16(static_cast<std::int16_t>(kSquares * row)));
      store_numbers(&plies_[end], kept(at(low_.ranks[row / 8], row % 8)), _mm512_setzero_si512());
      if (!is_wide_) {
        end += count(lanes);
        continue;
      }
#endif
      for (const int lane : Bits(care.rows[row])) {
        const int number = (kSquares * row) + lane;
        numbers_[end] = static_cast<std::uint16_t>(number);
        plies_[end++] = static_cast<Ply>(low_.data()[number] | (is_wide_ ? high_.data()[number] << 8 : 0));
      }
    }
    return end - 1;
  }

  // Returns how many there are. A change may lie anywhere after the position that mattered before. It takes the
  // roundest number, which leaves the fewest different masks to compress.
  std::size_t list_changes(std::size_t cared) {
    Ply* const plies = &block_.plies[block_.listed];
    std::size_t changes = 0;
#ifdef ANTIBASE_AVX512
    using Numbers = std::uint16_t __attribute__((vector_size(64)));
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
#else
    for (std::size_t at = 1; at <= cared; ++at) {
      const unsigned number = numbers_[at];
      plies[changes] = plies_[at];
      change_numbers_[changes] = static_cast<std::uint16_t>(number & -std::bit_floor(number ^ numbers_[at - 1]));
      changes += plies_[at] != plies_[at - 1] ? 1 : 0;
    }
#endif
    return changes;
  }

#ifdef ANTIBASE_AVX512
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

  static void write_byte(SlabBytes& bytes, const Slab& care, const LossRecord* record, int shift) {
    for (const int row : Bits(squares_used(care, kOnRows))) set(bytes.ranks[row / 8], row % 8, repeated(0));
    for (; record != nullptr; record = record->earlier) {
      const Bitboard* word = record->words();
      const auto byte = static_cast<std::uint8_t>(record->ply >> shift);
      for (const int row : Bits(record->rows))
        fill_lanes(bytes.data() + (std::ptrdiff_t{kSquares} * row), *word++ & care.rows[row], byte);
    }
  }

  ANTIBASE_INLINE static void fill_lanes(std::uint8_t* row, Bitboard lanes, std::uint8_t byte) {
#ifdef ANTIBASE_AVX512
    _mm512_mask_storeu_epi8(row, lanes, _mm512_set1_epi8(static_cast<char>(byte)));
#else
    for (const int lane : Bits(lanes)) row[lane] = byte;
#endif
  }

  SlabBytes low_;
  SlabBytes high_;
  List numbers_;
  List plies_;
  List change_numbers_;
  PackedDistances& block_;
  bool is_wide_ = false;
};

inline void pack_distances(const PackWork& work, PackedDistances& block) {
  const Numbering& numbering = work.index.numbering();
  const SlabAttacks attacks(numbering);
  const SideState& side = work.sides[work.turn];
  const bool omits_wins = omits_win_distances(numbering.table());
  DistancePacker packer(block);
  const SlabRange slabs = work.index.slabs_of(work.block);
  for (SlabId slab = slabs.begin; slab < slabs.end; ++slab) {
    Slab stored;
    assign_stored(stored, work.index, attacks, slab, work.turn, *side.sets[slab].forced);
    Slab care;
    if (work.solved_for == Metric::kDtz) {
      if (!assign(care, [&](int k) { return at(stored, k) & at(side.values.lost(slab), k); })) continue;
      packer.take_distances(care, side.sets[slab].losses);
    } else {
      Slab omitted;
      assign(omitted, [&](int k) { return omits_wins ? at(side.values.won(slab), k) : repeated(0); });
      keep_omitted_wins(omitted, numbering, Placement(numbering, work.index.squares(slab)), work.turn);
      const auto is_measured = [&](int k) {
        return at(side.values.lost(slab), k) | (at(side.values.won(slab), k) & ~at(omitted, k));
      };
      if (!assign(care, [&](int k) { return at(stored, k) & is_measured(k); })) continue;
      packer.take_distances(side.values, slab);
    }
    packer.add_slab(place_in_block(work.index, slab, work.block), care);
  }
}

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
