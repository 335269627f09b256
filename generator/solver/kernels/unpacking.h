// Turns the block of a file back into planes, a slab at a time and in order.
#pragma once

#include "generator/solver/block_work.h"
#include "generator/solver/kernels/fetch.h"
#include "generator/solver/kernels/sparse_slab.h"
#include "generator/solver/kernels/stored_positions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Returns its bytes that are not zero.
inline system::ByteSpan skip_plane(probe::PlaneLists<const std::uint8_t>& lists) {
  const system::ByteSpan masks(lists.byte_masks, count(system::number_at<Bitboard>(lists.word_masks)));
  const system::ByteSpan bytes(lists.bytes, probe::count_bits(masks));
  lists = {lists.word_masks + sizeof(Bitboard), masks.data() + masks.size(), bytes.data() + bytes.size()};
  return bytes;
}

class DistanceUnpacker {
 public:
  explicit DistanceUnpacker(const probe::DistanceBlock& block)
      : block_(block), lists_(block.changes.starts()), last_(block.first_distance) {}

  void skip_slab(int place) {
    if (has_bit(block_.slabs_with_changes, place)) pass_changes(probe::count_bits(skip_plane(lists_)));
  }

  // Appends the slab's planes. They are right for the positions that the file stores.
  void unpack_slab(int place, Planes& planes) {
    Slab changes;
    fill(changes, 0);
    if (has_bit(block_.slabs_with_changes, place)) unpack(changes, lists_);
    const std::size_t first = listed_;
    const unsigned before = last_;
    pass_changes(count_positions(changes));
    const auto union_of = [&](system::ByteSpan bytes) {
      std::uint8_t bits = 0;
      for (const std::uint8_t byte : bytes.subspan(first, listed_ - first)) bits |= byte;
      return bits;
    };
    const bool is_wide = !block_.high_bytes.empty();
    const auto width = static_cast<int>(
        std::bit_width(before | union_of(block_.low_bytes) | (is_wide ? union_of(block_.high_bytes) << 8 : 0)));
    append_planes(planes, std::min(width, 8), changes, block_.low_bytes.subspan(first), before & 0xFF);
    if (width > 8) append_planes(planes, width - 8, changes, block_.high_bytes.subspan(first), before >> 8);
  }

 private:
  void pass_changes(std::size_t changes) {
    if (changes == 0) return;
    listed_ += changes;
    last_ = block_.low_bytes[listed_ - 1] | (block_.high_bytes.empty() ? 0 : block_.high_bytes[listed_ - 1] << 8);
  }

  // The values of one row, as a word for each plane. It moves `next` and `last` past the row's changes, and may read
  // the payload's bytes on either side of them.
  ANTIBASE_INLINE static RankVector planes_of_row(Bitboard changes, const std::uint8_t*& next, unsigned& last) {
#ifdef ANTIBASE_AVX512
    // Each lane's byte counts the changes up to it, and picks its value by that.
    const auto earlier =
        Vector(_mm512_popcnt_epi64(__m512i((((Vector{} + 1) << Vector{0, 8, 16, 24, 32, 40, 48, 56}) - 1) & changes)));
    const auto counts = __m512i((Vector(_mm512_maskz_set1_epi8(changes, 1)) + earlier) * kFileA);
    const __m512i bytes =
        _mm512_mask_permutexvar_epi8(_mm512_set1_epi8(static_cast<char>(last)), changes | -changes,
                                     _mm512_sub_epi8(counts, _mm512_set1_epi8(1)), _mm512_loadu_si512(next));
    next += count(changes);
    const unsigned latest = next[-1];
    last = changes != 0 ? latest : last;
    return transpose_bytes(swap_axes({{Vector(bytes)}}));
#else
    // A change turns over, from its lane up, the planes that it alters.
    RankVector row = full_words(last);
    for (const int lane : Bits(changes)) {
      row = row ^ (full_words(last ^ *next) & broadcast(-bit_at(lane)));
      last = *next++;
    }
    return row;
#endif
  }

  static void append_planes(Planes& planes, int width, const Slab& changes, system::ByteSpan bytes, unsigned last) {
    const std::uint8_t* next = bytes.data();
    for (int k = 0; k < 8; ++k) {
      if (!any(at(changes, k))) {
        for (int plane = 0; plane < width; ++plane)
          set(planes[planes.used + plane], k, broadcast(has_bit(last, plane) ? kAllSquares : 0));
        continue;
      }
      SlabVectors rows;
      ANTIBASE_UNROLL
      for (int file = 0; file < 8; ++file) rows[file] = planes_of_row(changes.rows[(8 * k) + file], next, last);
      transpose_words(rows);
      for (int plane = 0; plane < width; ++plane) set(planes[planes.used + plane], k, rows[plane]);
    }
    planes.used += width;
  }

  const probe::DistanceBlock& block_;
  probe::PlaneLists<const std::uint8_t> lists_;
  std::size_t listed_ = 0;
  unsigned last_;
};

class BlockUnpacker {
 public:
  explicit BlockUnpacker(const StoredBlock& block) : block_(block), distances_(block.distances) {
    if (block.planes) lists_ = block.planes->exceptions.starts();
  }

  void skip_slab(int place) {
    if (!block_.planes) {
      distances_.skip_slab(place);
      return;
    }
    for (int plane = count(block_.planes->slabs[place].with_exceptions); plane > 0; --plane) skip_plane(lists_);
  }

  // These two append the slab's planes.
  void unpack_slab(const SlabIndex& index, SlabId slab, Planes& planes) {
    unpack_slab(index.numbering(), place_in_block(index, slab, block_.span), planes);
  }

  void unpack_slab(const probe::Numbering& numbering, int place, Planes& planes) {
    const int first = planes.used;
    if (block_.planes) {
      unpack_planes(block_.planes->slabs[place], planes);
    } else {
      distances_.unpack_slab(place, planes);
    }
    for (int plane = first; numbering.inner_pair() && plane < planes.used; ++plane) fill_in_pairs(planes[plane]);
  }

 private:
  void unpack_planes(probe::SlabPlanes outline, Planes& planes) {
    for (int plane = 0; (outline.background | outline.with_exceptions) >> plane != 0; ++plane) {
      Slab& bits = planes[planes.used++];
      const Bitboard background = has_bit(outline.background, plane) ? kAllSquares : 0;
      if (!has_bit(outline.with_exceptions, plane)) {
        fill(bits, background);
        continue;
      }
      unpack(bits, lists_);
      assign(bits, [&](int k) { return at(bits, k) ^ broadcast(background); });
    }
  }

  const StoredBlock& block_;
  probe::PlaneLists<const std::uint8_t> lists_;
  DistanceUnpacker distances_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
