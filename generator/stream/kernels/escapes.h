// Reads the states of open positions, and finds escapes. An escape is a position of the other side that is not yet won,
// so that a move to it keeps the mover from losing on this ply.
#pragma once

#include "generator/solver/kernels/stored_positions.h"
#include "generator/solver/solver.h"
#include "generator/stream/kernels/packed_slabs.h"
#include "generator/stream/kernels/quiet_positions.h"
#include "generator/stream/kernels/slab_records.h"
#include "generator/stream/open_positions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The two planes of a slab of OpenPositions::states.
struct SlabState {
  SlabState(const CubeView& cube, Square middle) : planes(cube, middle) {
    planes.read(unwon, 0);
    planes.read(second, 1);
  }

  void store_unwon() const { planes.write(unwon, 0); }
  void store_second() const { planes.write(second, 1); }
  bool has_losable() const {
    return any_where([&](int k) { return at(unwon, k) & at(second, k); });
  }

  Slab unwon;
  Slab second;
  PackedPlanesOfSlab planes;
};

// The other side's positions that are not won by the ply before, as a target set for CubeMoves::remove_predecessors.
class Escapes {
 public:
  Escapes(const CubeIndex& index, const OpenPositions& other, Color other_turn, probe::Metric metric, Ply ply)
      : index_(index),
        other_(other),
        states_(metric == probe::Metric::kDtz && ply == 1 ? other.first_wins : other.states),
        ply_(ply),
        has_inner_pair_(index.numbering().inner_pair()) {
    // A side that has only pawns can offer only by an exit, which wins on ply 1. So it needs no special case on ply 2.
    const Material men = index.numbering().table().material;
    const bool has_pieces = men.men(other_turn) > men.count({other_turn, kPawn});
    if (metric == probe::Metric::kDtw || ply > (has_pieces ? 2 : 1)) return;
    quiet_.emplace(index.numbering(), other_turn);
    if (has_quiet_exits(index.numbering().table())) exits_.emplace(other.exits);
  }

  static constexpr bool kIsDense = false;

  Bitboard slabs(CubeId cube) const { return quiet_ ? kAllSquares : other_.live[cube].unwon; }

  ANTIBASE_INLINE void prefetch(CubeId cube, Square middle) {
    if (!quiet_) planes(cube, middle).prefetch();
  }

  bool reads_by_rows(Symmetry symmetry) const { return !quiet_ && (symmetry == kIdentity || !has_inner_pair_); }
  ANTIBASE_INLINE PackedPlanesOfSlab planes(CubeId cube, Square middle) { return {states_.view(cube), middle}; }

  ANTIBASE_INLINE void assign(Slab& positions, CubeId cube, Square middle, bool both_orders) {
    const bool lacks_an_order = both_orders && has_inner_pair_;
    if (quiet_) {
      assign_early(*quiet_, positions, cube, middle);
      if (lacks_an_order) fill_in_pairs(positions);
      return;
    }
    assign_packed(positions, states_.view(cube), middle);
    if (lacks_an_order) add_other_order(positions);
  }

 private:
  // For the first two plies of dtz. The positions that are not open are not yet all won then: an exit wins on ply 1,
  // and an offer on ply 2. So they count as escapes until then.
  void assign_early(QuietPositions& quiet, Slab& positions, CubeId cube, Square middle) {
    quiet.set_cube(index_.squares(cube));
    if (!(ply_ == 1 ? quiet.assign_legal(positions, middle) : quiet.assign_quiet(positions, middle))) {
      fill(positions, 0);
      return;
    }
    Slab won;
    if (ply_ == 2 && exits_ && exits_->read_quick_wins(won, cube, middle)) remove(positions, won);
    const CubeView view = states_.view(cube);
    if (!contains(view.slabs(), middle)) return;
    if (ply_ == 1) {
      assign_packed(won, view, middle);
    } else {
      const SlabState state(view, middle);
      ANTIBASE_TARGET::assign(won, [&](int k) { return ~at(state.unwon, k) & at(state.second, k); });
    }
    remove(positions, won);
  }

  std::optional<RecordReader> exits_;
  std::optional<QuietPositions> quiet_;
  const CubeIndex& index_;
  const OpenPositions& other_;
  PageReader states_;  // on ply 1 of dtz, this reads the wins of ply 0 instead
  Ply ply_;
  bool has_inner_pair_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
