// Packs solved slabs as a listing, which solver/listing.h describes.
#pragma once

#include <vector>

#include "generator/solver/kernels/distance_packing.h"
#include "generator/solver/kernels/result_packing.h"
#include "generator/solver/listing.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Collects the codes of one slab at a time.
class ListingPacker {
 public:
  void add_codes(int row, Bitboard lanes, Result result, Ply ply) {
    codes_.push_back({lanes, listing_code(result, ply), square_numbered(row)});
  }

  // A win that was given no code counts as one ply.
  void add_slab(int place, const Slab& offered, const Slab& listed, const Slab& won, PackedResults& results,
                DistancePacker& distances) {
    const auto add_plane = [&](int plane, const Slab& positions) {
      if (!any(positions)) return false;
      results.slabs[place].with_exceptions |= 1U << plane;
      pack(positions, results.exceptions.ends);
      return true;
    };
    add_plane(kOfferedPlane, offered);
    if (add_plane(kListedPlane, listed)) {
      Slab quick;
      assign(quick, [&](int k) { return at(listed, k) & at(won, k); });
      for (const RowDistance& coded : codes_) quick.rows[coded.row] &= ~coded.lanes;
      for (const Square row : Squares(squares_used(quick, kOnRows))) add_codes(row, quick.rows[row], Result::kWin, 1);
      distances.take_distances(listed, codes_);
      distances.add_slab(place, listed);
    }
    codes_.clear();
  }

 private:
  std::vector<RowDistance> codes_;
};

inline void pack_listing(const PackWork& work, PackedResults& results, PackedDistances& distances) {
  const SlabAttacks attacks(work.index.numbering());
  const SlabMoves moves(work.index, work.turn);
  const SideValues& own = work.sides[work.turn];
  DistancePacker distance_packer(distances);
  ListingPacker packer;
  const SlabRange slabs = work.index.slabs_of(work.block);
  for (SlabId slab = slabs.begin; slab < slabs.end; ++slab) {
    Slab listed;
    if (!assign_stored(listed, work.index, attacks, slab, work.turn, *own.forced[slab])) continue;
    Slab offered;
    moves.find_offers_of_pieces(offered, slab, LosingCaptures{work.sides[opponent(work.turn)]});
    keep(offered, listed);
    remove(listed, offered);
    const auto add_codes = [&](const Settled& records, Result result) {
      for_each_distance(records, [&](int row, Bitboard lanes, Ply ply) {
        if ((lanes & listed.rows[row]) != 0) packer.add_codes(row, lanes, result, ply);
      });
    };
    add_codes({.losses = own.settled[slab].losses}, Result::kLoss);
    add_codes({.wins = own.settled[slab].wins}, Result::kWin);
    packer.add_slab(place_in_block(work.index, slab, work.block),
                    lists_offered(work.index.numbering().table()) ? offered : kEmptySlab, listed, own.values.won(slab),
                    results, distance_packer);
  }
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
