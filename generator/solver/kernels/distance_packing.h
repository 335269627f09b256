// Turns the distances of solved slabs into the changes that a dtz or dtw file lists, and those back into planes.
#pragma once

#include "generator/solver/block_work.h"
#include "generator/solver/kernels/fetch.h"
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
    SlabVectors rows = ranks_of([&](int plane) { return first + plane < used ? at(*values.planes(slab)[first + plane], k) : repeated(0); });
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
    for (const LossRecord* record = records; record != nullptr; record = record->earlier) is_wide_ |= record->ply > 0xFF;
    write_byte(low_, care, records, 0);
    if (is_wide_) write_byte(high_, care, records, 8);
  }

  void take_distances(const SlabValues& values, SlabId slab) {
    is_wide_ = values.used_planes(slab) > kDistancePlane + 8;
    assign_bytes(low_, values, slab, kDistancePlane);
    if (is_wide_) assign_bytes(high_, values, slab, kDistancePlane + 8);
  }

  // A change may lie anywhere after the position that mattered before. It takes the roundest number, which leaves the
  // fewest different masks to compress.
  void add_slab(int place, const Slab& care) {
    const std::size_t first = block_.listed;
    std::size_t listed = first;
    unsigned last = first > 0 ? block_.plies[first - 1] : kNever;
    unsigned previous = (2 * kSlabPositions) - 1;
    for (const int row : Bits(squares_used(care, kOnRows))) {
      for (const int lane : Bits(care.rows[row])) {
        const unsigned number = (kSquares * row) + lane;
        const unsigned plies = low_.data()[number] | (is_wide_ ? high_.data()[number] << 8 : 0);
        block_.plies[listed] = static_cast<Ply>(plies);
        numbers_[listed - first] = static_cast<std::uint16_t>(number & -std::bit_floor(number ^ previous));
        listed += plies != last ? 1 : 0;
        last = plies;
        previous = number;
      }
    }
    if (listed == first) return;
    Slab changes;
    fill(changes, 0);
    for (const std::uint16_t number : std::span(numbers_).first(listed - first)) changes.rows[number / kSquares] |= bit_at(number);
    pack(changes, block_.changes.ends);
    block_.slabs_with_changes |= 1U << place;
    block_.listed = listed;
  }

 private:
  static void write_byte(SlabBytes& bytes, const Slab& care, const LossRecord* record, int shift) {
    for (const int row : Bits(squares_used(care, kOnRows))) set(bytes.ranks[row / 8], row % 8, repeated(0));
    for (; record != nullptr; record = record->earlier) {
      const Bitboard* word = record->words();
      const auto byte = static_cast<std::uint8_t>(record->ply >> shift);
      for (const int row : Bits(record->rows)) fill_lanes(bytes.data() + (std::ptrdiff_t{kSquares} * row), *word++ & care.rows[row], byte);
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
  std::array<std::uint16_t, kSlabPositions + 1> numbers_;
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
      const auto is_measured = [&](int k) { return at(side.values.lost(slab), k) | (at(side.values.won(slab), k) & ~at(omitted, k)); };
      if (!assign(care, [&](int k) { return at(stored, k) & is_measured(k); })) continue;
      packer.take_distances(side.values, slab);
    }
    packer.add_slab(place_in_block(work.index, slab, work.block), care);
  }
}

// Goes through a block's slabs in order.
class DistanceUnpacker {
 public:
  explicit DistanceUnpacker(const DistanceBlock& block) : block_(block), lists_(block.changes.starts()), last_(block.first_distance) {}

  // Appends the slab's planes. They are right for the positions that the file stores.
  void unpack_slab(int place, Planes& planes) {
    Slab changes;
    fill(changes, 0);
    if (has_bit(block_.slabs_with_changes, place)) unpack(changes, lists_);
    const std::size_t first = listed_;
    const unsigned before = last_;
    listed_ += count_positions(changes);
    unsigned bits = before;
    for (std::size_t change = first; change < listed_; ++change) {
      last_ = block_.low_bytes[change] | (block_.high_bytes.empty() ? 0 : block_.high_bytes[change] << 8);
      bits |= last_;
    }
    const auto width = static_cast<int>(std::bit_width(bits));
    append_planes(planes, std::min(width, 8), changes, block_.low_bytes.subspan(first), before & 0xFF);
    if (width > 8) append_planes(planes, width - 8, changes, block_.high_bytes.subspan(first), before >> 8);
  }

 private:
  // A row is worked out with a word for each plane. A change turns over, from its lane up, the planes that it alters.
  static void append_planes(Planes& planes, int width, const Slab& changes, ByteSpan bytes, unsigned last) {
    const std::uint8_t* next = bytes.data();
    for (int k = 0; k < 8; ++k) {
      SlabVectors rows;
      for (int file = 0; file < 8; ++file) {
        RankVector row = full_words(last);
        for (const int lane : Bits(changes.rows[(8 * k) + file])) {
          row = row ^ (full_words(last ^ *next) & repeated(-bit_at(lane)));
          last = *next++;
        }
        rows[file] = row;
      }
      transpose_words(rows);
      for (int plane = 0; plane < width; ++plane) set(planes[planes.used + plane], k, rows[plane]);
    }
    planes.used += width;
  }

  const DistanceBlock& block_;
  PlaneLists<const std::uint8_t> lists_;
  std::size_t listed_ = 0;
  unsigned last_;
};

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
