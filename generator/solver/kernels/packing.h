// Turns solved slabs into the planes of a file, and a file's planes back into the values of every position.
#pragma once

#include "generator/solver/block_work.h"
#include "generator/solver/kernels/exits.h"
#include "generator/solver/kernels/side_sweep.h"
#include "generator/solver/kernels/stored_order.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// The positions in which the lane man's square is above the row man's.
ANTIBASE_INLINE RankVector rising_pairs(int k) { return ~(collisions(k) + collisions(k) + repeated(kAllSquares)); }

inline int place_in_block(const SlabIndex& index, SlabId slab) {
  return static_cast<int>(index.numbering().slab_number(index.squares(slab)) % kBlockSlabs);
}

// Sets each byte whose bits that matter are all set: there are then fewer different bytes to compress.
ANTIBASE_INLINE RankVector complete_bytes(const RankVector& bits, const RankVector& care) {
  return make_rank([&](int part) {
    const auto bytes = ByteVector(bits.parts[part]);
    return bits.parts[part] | Vector((bytes == ByteVector(care.parts[part])) & (bytes != 0));
  });
}

class SlabPacker {
 public:
  SlabPacker(PackedBlock& block, int place) : block_(block), outline_(block.slabs[place]), cared_(block.cared[place]) {}

  // Names the positions that matter in the planes to come.
  template <class Formula>
  ANTIBASE_INLINE void care_for(const Formula& formula, unsigned planes) {
    positions_ = assign(care_, formula) ? count_positions(care_) : 0;
    if (positions_ > 0) cared_ |= planes;
  }

  void add_plane(int plane, const Slab& bits) {
    if (!find_exceptions(plane, bits)) return;
    assign(exceptions_, [&](int k) { return complete_bytes(at(exceptions_, k), at(care_, k)); });
    to_stored_order(exceptions_);
    pack(exceptions_, block_.ends);
  }

  // Every set bit of this plane costs a distance in the dtz file, so no byte is completed.
  void add_lost_plane(const Slab& lost, const LossRecord* records) {
    const bool has_exceptions = find_exceptions(kLostPlane, lost);
    if (has_exceptions) {
      to_stored_order(exceptions_);
      pack(exceptions_, block_.ends);
    }
    const bool mostly_lost = has_bit(outline_.background, kLostPlane);
    if (!has_exceptions && !mostly_lost) return;
    scatter(records);
    if (mostly_lost) {
      list_among_fillers(has_exceptions ? exceptions_ : kEmptySlab);
    } else {
      list_losses();
    }
  }

 private:
  // Chooses the background, and returns whether there are exceptions to it.
  bool find_exceptions(int plane, const Slab& bits) {
    if (positions_ == 0 || !assign(exceptions_, [&](int k) { return at(bits, k) & at(care_, k); })) return false;
    if (2 * count_positions(exceptions_) > positions_) {
      outline_.background |= 1U << plane;
      if (!assign(exceptions_, [&](int k) { return at(exceptions_, k) ^ at(care_, k); })) return false;
    }
    outline_.with_exceptions |= 1U << plane;
    return true;
  }

  // A loss with no record is a finished game, and keeps its 0.
  void scatter(const LossRecord* record) {
    for (; record != nullptr; record = record->earlier) {
      const Bitboard* word = record->words();
      const auto ply = static_cast<Ply>(record->ply);
      for (const Square row : Squares(record->rows)) {
        for (const Square lane : Squares(*word++ & care_.rows[row]))
          block_.plies_of_slab[stored_number(row, lane)] = ply;
      }
    }
  }

  void list_losses() {
    std::size_t listed = block_.losses;
    for (const int word : Bits(squares_used(exceptions_, kOnRows))) {
      for (const int position : Bits(exceptions_.rows[word])) {
        block_.loss_plies[listed++] = std::exchange(block_.plies_of_slab[(64 * word) + position], 0);
      }
    }
    block_.losses = listed;
  }

  // The positions that do not matter read as lost too. Each repeats the distance before it.
  void list_among_fillers(const Slab& not_lost) {
    Slab care;
    copy(care, care_);
    to_stored_order(care);
    std::size_t listed = block_.losses;
    Ply last = listed > 0 ? block_.loss_plies[listed - 1] : 0;
    for (int word = 0; word < kSquares; ++word) {
      for (const int position : Bits(~not_lost.rows[word])) {
        const Ply plies = std::exchange(block_.plies_of_slab[(64 * word) + position], 0);
        last = has_bit(care.rows[word], position) ? plies : last;
        block_.loss_plies[listed++] = last;
      }
    }
    block_.losses = listed;
  }

  Slab care_;
  Slab exceptions_;
  PackedBlock& block_;
  SlabPlanes& outline_;
  unsigned& cared_;
  std::uint64_t positions_ = 0;
};

inline void pack_block(const PackWork& work) {
  const Numbering& numbering = work.index.numbering();
  const SlabAttacks attacks(numbering);
  const SlabValues& values = work.side.values;
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    Slab stored;
    attacks.assign_legal(stored, Placement(numbering, work.index.squares(slab)), work.turn);
    remove(stored, *work.side.sets[slab].forced);
    if (numbering.inner_pair()) assign(stored, [&](int k) { return at(stored, k) & rising_pairs(k); });
    const Slab& won = values.won(slab);
    const Slab& lost = values.lost(slab);

    SlabPacker packer(work.block, place_in_block(work.index, slab));
    const int first_distance_plane = work.solved_for == Metric::kDtz ? kDistancePlane : 0;
    if (work.solved_for == Metric::kDtz) {
      packer.care_for([&](int k) { return at(stored, k) & ~at(lost, k); }, kWonBit);
      packer.add_plane(kWonPlane, won);
      packer.care_for([&](int k) { return at(stored, k); }, kLostBit);
      packer.add_lost_plane(lost, work.side.sets[slab].losses);
    }
    packer.care_for([&](int k) { return at(stored, k) & (at(won, k) | at(lost, k)); }, ~0U << first_distance_plane);
    for (int plane = kDistancePlane; plane < values.used_planes(slab); ++plane) {
      packer.add_plane(first_distance_plane + plane - kDistancePlane, *values.planes(slab)[plane]);
    }
  }
}

// Appends one slab's planes to `planes`.
inline void unpack_planes(Planes& planes, PlaneBlock& block, int place, int least_planes, bool inner_pair) {
  const SlabPlanes outline = block.slabs[place];
  const int used =
      std::max(least_planes, static_cast<int>(std::bit_width(outline.background | outline.with_exceptions)));
  for (int plane = 0; plane < used; ++plane) {
    Slab& bits = planes[planes.used++];
    const Bitboard background = has_bit(outline.background, plane) ? kAllSquares : 0;
    if (!has_bit(outline.with_exceptions, plane)) {
      fill(bits, background);
      continue;
    }
    unpack(bits, block.exceptions);
    from_stored_order(bits);
    if (inner_pair) {
      Slab other_order;
      copy(other_order, bits);
      transpose(other_order);
      assign(bits, [&](int k) { return select(rising_pairs(k), at(bits, k), at(other_order, k)); });
    }
    assign(bits, [&](int k) { return at(bits, k) ^ repeated(background); });
  }
}

inline void unpack_block(UnpackWork& work) {
  const SlabIndex& index = *work.context.index;
  const Numbering& numbering = index.numbering();
  Exits exits(work.context, work.worker.routes);
  for (SlabId slab = work.slabs.begin; slab < work.slabs.end; ++slab) {
    const int place = place_in_block(index, slab);
    Planes stored;
    unpack_planes(stored, work.wdl, place, kDistancePlane, numbering.inner_pair());
    if (work.context.metric == Metric::kDtw) {
      stored.used = kDistancePlane;
      unpack_planes(stored, work.dtw, place, 0, numbering.inner_pair());
    }

    const Placement men(numbering, index.squares(slab));
    Slab legal;
    BestExit best;
    if (exits.attacks().assign_legal(legal, men, work.turn)) exits.offer_captures(best, men, work.turn, legal);
    const Planes& captures = best.finish(work.context.metric);

    Slab decided;
    assign(decided, [&](int k) {
      return at(legal, k) & ~at(best.found(), k) & (at(stored[kWonPlane], k) | at(stored[kLostPlane], k));
    });
    assign(work.values.won(slab), [&](int k) {
      return (at(decided, k) & ~at(stored[kLostPlane], k)) | at(captures[kWonPlane], k) | ~at(legal, k);
    });
    assign(work.values.lost(slab),
           [&](int k) { return (at(decided, k) & at(stored[kLostPlane], k)) | at(captures[kLostPlane], k); });
    for (int plane = kDistancePlane; plane < std::max(stored.used, captures.used); ++plane) {
      const Slab& quiet = plane < stored.used ? stored[plane] : kEmptySlab;
      const Slab& forced = plane < captures.used ? captures[plane] : kEmptySlab;
      assign(work.values.add_plane(slab, work.worker.arena),
             [&](int k) { return (at(quiet, k) & at(decided, k)) | at(forced, k); });
    }
    for (int plane = 0; work.transposed && plane < work.values.used_planes(slab); ++plane)
      transpose(*work.values.planes(slab)[plane]);
  }
}

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
