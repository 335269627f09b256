// What every pass does to one side's slabs: recording results, and keeping the distances of exits that are not yet due.
#pragma once

#include <bit>
#include <new>

#include "generator/solver/kernels/fetch.h"
#include "generator/solver/solver_state.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// Gives `positions` the distances in `source`, whose planes are empty elsewhere.
inline void store_distances(SlabValues& values, SlabId slab, const Slab& positions, const Planes& source,
                            Arena& arena) {
  const int used = values.used_planes(slab);
  for (int plane = kDistancePlane; plane < used; ++plane) {
    Slab& bits = *values.planes(slab)[plane];
    const Slab& fresh = plane < source.used ? source[plane] : kEmptySlab;
    assign(bits, [&](int k) { return (at(bits, k) & ~at(positions, k)) | at(fresh, k); });
  }
  for (int plane = used; plane < source.used; ++plane) copy(values.add_plane(slab, arena), source[plane]);
}

// Keeps the positions that have the least distance, and returns it. It is found a bit at a time, from the highest.
ANTIBASE_INLINE unsigned keep_least(Slab& positions, const SlabValues& values, SlabId slab) {
  SlabVectors least = ranks_of([&](int k) { return at(positions, k); });
  unsigned distance = 0;
  for (int plane = values.used_planes(slab) - 1; plane >= kDistancePlane; --plane) {
    const Slab& bits = *values.planes(slab)[plane];
    const bool some_clear = any_where([&](int k) { return least[k] & ~at(bits, k); });
    const RankVector dropped = repeated(some_clear ? kAllSquares : 0);
    least = ranks_of([&](int k) { return least[k] & ~(at(bits, k) & dropped); });
    distance = (distance << 1) | (some_clear ? 0 : 1);
  }
  assign(positions, [&](int k) { return least[k]; });
  return distance;
}

inline void assign_recorded(Slab& positions, const LossRecord& record) {
  const Bitboard* word = record.words();
#ifdef ANTIBASE_AVX512
  assign(positions, [&](int k) {
    const auto files = static_cast<__mmask8>(record.rows >> (8 * k));
    word += std::popcount(files);
    return RankVector{{Vector(_mm512_maskz_expandloadu_epi64(files, word - std::popcount(files)))}};
  });
#else
  fill(positions, 0);
  for (const Square row : Squares(record.rows)) positions.rows[row] = *word++;
#endif
}

class SideSweep {
 public:
  SideSweep(const Sweep& sweep, Color turn)
      : side_(sweep.sides[turn]),
        index_(*sweep.context.index),
        worker_(sweep.worker),
        metric_(sweep.context.metric),
        turn_(turn) {}

  SlabValues& values() const { return side_.values; }
  SlabSets& sets(SlabId slab) const { return side_.sets[slab]; }
  SlabAgenda& agenda(SlabId slab) const { return side_.agenda[slab]; }
  Arena& arena() const { return worker_.arena; }

  void count_legal(SlabId slab, const Slab& positions) const {
    worker_.tally.add_legal(turn_, count_positions(positions) * index_.weight(slab));
  }

  void count(SlabId slab, const Slab& positions, Result result, Ply ply) const {
    const std::uint64_t found = count_positions(positions);
    if (found > 0) worker_.tally.add(turn_, result, ply, slab, positions, found * index_.weight(slab));
  }

  // These two keep a set's pointer null exactly while it is empty.
  void add_to(Slab*& set, const Slab& positions) const {
    if (set != nullptr) {
      add(*set, positions);
    } else if (any(positions)) {
      set = arena().new_slab();
      copy(*set, positions);
    }
  }
  void remove_from(Slab*& set, const Slab& positions) const {
    if (set != nullptr && !remove(*set, positions)) arena().recycle(set);
  }

  // Gives `positions` the distance of this ply, in place of any stamp.
  void set_distance(SlabId slab, const Slab& positions, Ply ply) const {
    const unsigned distance = distance_of(ply);
    const int used = values().used_planes(slab);
    const bool stamps_remain = sets(slab).stamped != nullptr;
    for (int plane = kDistancePlane;
         plane < std::max(used, kDistancePlane + static_cast<int>(std::bit_width(distance))); ++plane) {
      const bool is_set = has_bit(distance, plane - kDistancePlane);
      if (plane >= used) {
        copy(values().add_plane(slab, arena()), is_set ? positions : kEmptySlab);
      } else if (is_set) {
        add(*values().planes(slab)[plane], positions);
      } else if (stamps_remain) {
        remove(*values().planes(slab)[plane], positions);
      }
    }
  }

  // Takes away the stamp of positions that are due on this ply, since they may yet be drawn.
  void clear_distance(SlabId slab, const Slab& positions, Ply ply) const {
    for (const int distance_bit : Bits(distance_of(ply)))
      remove(*values().planes(slab)[kDistancePlane + distance_bit], positions);
  }

  // Keeps the positions whose stamp is this ply, and returns whether there are any.
  bool keep_due(Slab& positions, SlabId slab, Ply ply) const {
    const unsigned distance = distance_of(ply);
    const int used = values().used_planes(slab);
    if (distance >> (used - kDistancePlane) != 0) {
      fill(positions, 0);
      return false;
    }
    SlabVectors due = ranks_of([&](int k) { return at(positions, k); });
    for (int plane = kDistancePlane; plane < used; ++plane) {
      const RankVector unwanted = repeated(has_bit(distance, plane - kDistancePlane) ? 0 : kAllSquares);
      const Slab& bits = *values().planes(slab)[plane];
      due = ranks_of([&](int k) { return due[k] & (at(bits, k) ^ unwanted); });
    }
    return assign(positions, [&](int k) { return due[k]; });
  }

  void schedule_next_stamp(SlabId slab) const {
    agenda(slab).next_stamp = kNever;
    if (sets(slab).stamped == nullptr) return;
    Slab least;
    copy(least, *sets(slab).stamped);
    const unsigned distance = keep_least(least, values(), slab);
    agenda(slab).next_stamp = static_cast<Ply>(metric_ == Metric::kDtw ? distance : 1 + (distance * kFiftyMovePlies));
  }

  void record_losses(SlabId slab, const Slab& positions, Ply ply) const {
    const Bitboard rows = squares_used(positions, kOnRows);
    // NOLINTBEGIN(misc-const-correctness): it misses the writes through these pointers
    void* const memory = arena().new_bytes(sizeof(LossRecord) + (antibase::count(rows) * sizeof(Bitboard)));
    auto* const record = new (memory) LossRecord{sets(slab).losses, rows, ply};
    Bitboard* word = record->words();
    // NOLINTEND(misc-const-correctness)
    for (const Square row : Squares(rows)) *word++ = positions.rows[row];
    sets(slab).losses = record;
  }

 private:
  unsigned distance_of(Ply ply) const {
    return metric_ == Metric::kDtw ? ply : static_cast<unsigned>(ply > kFiftyMovePlies);
  }

  SideState& side_;
  const SlabIndex& index_;
  Worker& worker_;
  Metric metric_;
  Color turn_;
};

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
