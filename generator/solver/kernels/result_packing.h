// Packs solved slabs as the planes of a wdl file. Each plane is stored as a background bit and the exceptions to it.
// `care` is always the set of positions that a reader may look at; the others are don't-cares.
#pragma once

#include "generator/solver/block_work.h"
#include "generator/solver/kernels/slab_moves.h"
#include "generator/solver/kernels/sparse_slab.h"
#include "generator/solver/kernels/stored_positions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// A slab's offers are omitted only if that saves more bytes than this, since a probe of the slab must then search for
// them.
inline constexpr int kBytesWorthASearch = 8;

// Chooses the don't-care bits so that there are fewer different bytes to compress. In a byte that is not zero, a run of
// don't-cares is set if each of its ends touches a set bit or the end of the byte.
ANTIBASE_INLINE RankVector fill_dont_cares(const RankVector& bits, const RankVector& care) {
  const RankVector free = ~care;
  RankVector upward = bits | (free & broadcast(kFileA));
  RankVector downward = bits | (free & broadcast(kFileA << 7));
  upward = upward | (free & slide_lanes<1, 0>(upward, free));
  downward = downward | (free & slide_lanes<-1, 0>(downward, free));
  return make_rank(
      [&](int part) { return upward.parts[part] & downward.parts[part] & Vector(ByteVector(bits.parts[part]) != 0); });
}

// One slab's values. `cursed` holds the cursed wins and the blessed losses: those whose dtz is over 100.
struct ResultPlanes {
  const Slab& won;
  const Slab& lost;
  const Slab& cursed;
};

// One slab's planes, for one choice of the positions that matter.
class SlabResults {
 public:
  SlabResults(const ResultPlanes& values, const Slab& care) {
    find_exceptions(kWonPlane, values.won, [&](int k) { return at(care, k) & ~at(values.lost, k); });
    find_exceptions(kLostPlane, values.lost, [&](int k) { return at(care, k); });
    find_exceptions(kDistancePlane, values.cursed,
                    [&](int k) { return at(care, k) & (at(values.won, k) | at(values.lost, k)); });
  }

  int exception_bytes() const { return exception_bytes_; }

  void add_to(PackedResults& block, int place, unsigned offer_bit) {
    block.slabs[place] = {outline_.background | offer_bit, outline_.with_exceptions};
    block.cared[place] = cared_ == 0 ? 0 : cared_ | probe::kOfferBit;
    for (const int plane : Bits(outline_.with_exceptions)) {
      Slab& exceptions = exceptions_[plane];
      assign(exceptions, [&](int k) { return fill_dont_cares(at(exceptions, k), at(care_[plane], k)); });
      pack(exceptions, block.exceptions.ends);
    }
  }

 private:
  // Chooses the background that leaves fewer bytes with exceptions.
  template <class Care>
  ANTIBASE_INLINE void find_exceptions(int plane, const Slab& bits, const Care& care_at) {
    Slab& care = care_[plane];
    Slab& exceptions = exceptions_[plane];
    if (!assign(care, care_at)) return;
    cared_ |= 1U << plane;
    if (!assign(exceptions, [&](int k) { return at(bits, k) & at(care, k); })) return;
    const int bytes_set = count_used_bytes([&](int k) { return at(exceptions, k); });
    const int bytes_clear = count_used_bytes([&](int k) { return at(exceptions, k) ^ at(care, k); });
    if (bytes_clear < bytes_set) {
      outline_.background |= 1U << plane;
      if (!assign(exceptions, [&](int k) { return at(exceptions, k) ^ at(care, k); })) return;
    }
    outline_.with_exceptions |= 1U << plane;
    exception_bytes_ += std::min(bytes_set, bytes_clear);
  }

  std::array<Slab, kDistancePlane + 1> care_;
  std::array<Slab, kDistancePlane + 1> exceptions_;
  probe::SlabPlanes outline_;
  unsigned cared_ = 0;
  int exception_bytes_ = 0;
};

// Packs one slab, omitting its offers if that is allowed and worthwhile. `care` holds the stored positions.
// assign_unoffered(slab) must set its argument to those of them that no offer wins.
template <class Unoffered>
ANTIBASE_INLINE void pack_slab_results(PackedResults& block, int place, const ResultPlanes& values, const Slab& care,
                                       bool may_omit, const Unoffered& assign_unoffered) {
  SlabResults whole(values, care);
  if (may_omit && whole.exception_bytes() > kBytesWorthASearch) {
    Slab unoffered;
    assign_unoffered(unoffered);
    SlabResults rest(values, unoffered);
    if (rest.exception_bytes() + kBytesWorthASearch < whole.exception_bytes()) {
      rest.add_to(block, place, probe::kOfferBit);
      return;
    }
  }
  whole.add_to(block, place, 0);
}

// Gives the positions of one side in which every capture loses, as SlabMoves::find_offers wants them.
struct LosingCaptures {
  const SideValues& side;

  ANTIBASE_INLINE const Slab& operator()(SlabId slab, Slab& losses) const {
    const SlabValues& values = side.values;
    const Slab& cursed = values.used_planes(slab) > kDistancePlane ? *values.planes(slab)[kDistancePlane] : kEmptySlab;
    assign(losses, [&](int k) { return at(*side.forced[slab], k) & at(values.lost(slab), k) & ~at(cursed, k); });
    return losses;
  }
};

inline void pack_results(const PackWork& work, PackedResults& block) {
  const SlabAttacks attacks(work.index.numbering());
  const SlabMoves moves(work.index, work.turn);
  const bool may_omit = probe::may_omit_offers(work.index.numbering().table(), work.spawn_limit);
  const SideValues& own = work.sides[work.turn];
  const SideValues& other = work.sides[opponent(work.turn)];
  const SlabRange slabs = work.index.slabs_of(work.block);
  for (SlabId slab = slabs.begin; slab < slabs.end; ++slab) {
    if (const SlabId next = slab + 1; next < slabs.end) {
      for (const Slab* const set : {&own.values.won(next), &own.values.lost(next), own.forced[next],
                                    &other.values.lost(next), other.forced[next]})
        prefetch(*set);
    }
    Slab care;
    if (!assign_stored(care, work.index, attacks, slab, work.turn, *own.forced[slab])) continue;
    const ResultPlanes values{own.values.won(slab), own.values.lost(slab),
                              or_empty(own.values.planes(slab)[kDistancePlane])};
    pack_slab_results(block, place_in_block(work.index, slab, work.block), values, care, may_omit, [&](Slab& rest) {
      moves.find_offers(rest, slab, LosingCaptures{other});
      assign(rest, [&](int k) { return at(care, k) & ~at(rest, k); });
    });
  }
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
