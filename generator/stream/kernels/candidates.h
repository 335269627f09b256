// The retrograde step of the ply loop: from the other side's newest results (the frontier), back along the quiet moves
// that lead to them.
#pragma once

#include "generator/stream/kernels/cube_moves.h"
#include "generator/stream/kernels/packed_slabs.h"
#include "generator/stream/kernels/slab_records.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

using Records = std::span<const std::uint8_t* const>;

// The positions of one cube that may be settled on this ply.
class Candidates {
 public:
  explicit Candidates(const probe::Numbering& order) : has_inner_pair_(order.inner_pair()) {}

  // Drops each slab whose candidates are all in rows with no open position, and prefetches the states of the other
  // slabs.
  void drop_closed_slabs(const CubeView& states) {
    for (const Square middle : Squares(middles_ & ~other_order_slabs_)) {
      const PackedPlanesOfSlab planes(states, middle);
      if ((rows_[middle] & planes.rows()) != 0) {
        planes.prefetch();
        continue;
      }
      fill(slabs_[middle], 0);
      rows_[middle] = 0;
      middles_ ^= bit(middle);
    }
  }

  // Calls visit(middle, positions) for each slab that may have a candidate, and then clears it.
  template <class Visit>
  ANTIBASE_INLINE void take_each(const Visit& visit) {
    for (const Square middle : Squares(std::exchange(middles_, 0))) {
      if (contains(other_order_slabs_, middle)) add_other_order(slabs_[middle]);
      visit(middle, slabs_[middle]);
      fill(slabs_[middle], 0);
      rows_[middle] = 0;
    }
    other_order_slabs_ = 0;
  }

  Slab& slab(Square middle) {
    middles_ |= bit(middle);
    rows_[middle] = kAllSquares;
    return slabs_[middle];
  }

  void add_all(Bitboard middles) {
    for (const Square middle : Squares(middles)) fill(slab(middle), kAllSquares);
  }

  void add_records(Records records) {
    Slab positions;
    for (const std::uint8_t* const record : records) add(slab(read_record(positions, record).middle()), positions);
  }

  // Adds the positions that have a quiet move into `frontier`, in the slabs of `wanted`. `passing` has the positions
  // whose only move is a pass.
  void add_predecessors(CubeId cube, CubeMoves& moves, PageReader& frontier, PageReader& passing, Bitboard wanted) {
    const CubeView own = frontier.view(cube);
    Slab reached;
    for (const Square middle : Squares(own.slabs())) {
      const Bitboard origins = moves.middle_moves(middle) & wanted;
      if (origins == 0 && !contains(wanted, middle)) continue;
      add_middle_moves(PackedPlanesOfSlab(own, middle), middle, origins);
      if (!contains(wanted, middle)) continue;
      assign_packed(reached, own, middle);
      if (moves.has_inner_men()) {
        if (has_inner_pair_) add_other_order(reached);
        moves.add_inner_moves(slab(middle), reached, middle, reached);
      }
      if (contains(passing.set().cubes[cube].slabs, middle)) add_passes(middle, passing.view(cube), reached);
    }
    for (const CubeMoves::Neighbour& move : moves.neighbours()) {
      const Bitboard slabs = frontier.set().cubes[move.link.cube()].slabs;
      if (slabs == 0) continue;
      const Bitboard middles = image_of_set(slabs, inverse(move.link.symmetry())) & move.middles & wanted;
      if (middles != 0) add_moves_to(move, frontier.view(move.link.cube()), middles);
    }
  }

 private:
  void add_passes(Square middle, const CubeView& passing, const Slab& reached) {
    Slab passers;
    assign_packed(passers, passing, middle);
    keep(passers, reached);
    add(slab(middle), passers);
  }

  ANTIBASE_INLINE void add_moves_to(const CubeMoves::Neighbour& move, const CubeView& there, Bitboard middles) {
    const Symmetry symmetry = move.link.symmetry();
    if (has_inner_pair_ && symmetry != kIdentity) other_order_slabs_ |= middles;
    for (const Square middle : Squares(middles)) {
      const PackedPlanesOfSlab frontier(there, image(middle, symmetry));
      if (count(frontier.rows()) <= PackedPlanesOfSlab::kFewRows) {
        frontier.for_each_row([&, back = inverse(symmetry)](Square row, Bitboard lanes) {
          add_row(middle, image(row, back), image_of_set(lanes, back), move.crossed);
        });
        continue;
      }
      Slab reached;
      frontier.read(reached);
      if (symmetry != kIdentity) assign_preimage(reached, reached, symmetry);
      add_unblocked(slab(middle), reached, move.crossed);
    }
  }

  ANTIBASE_INLINE void add_middle_moves(const PackedPlanesOfSlab& frontier, Square middle, Bitboard origins) {
    if (origins == 0) return;
    if (count(frontier.rows()) <= PackedPlanesOfSlab::kFewRows) {
      frontier.for_each_row([&](Square row, Bitboard lanes) {
        for (const Square from : Squares(origins)) add_row(from, row, lanes, between(from, middle));
      });
      return;
    }
    Slab reached;
    frontier.read(reached);
    for (const Square from : Squares(origins)) add_unblocked(slab(from), reached, between(from, middle));
  }

  ANTIBASE_INLINE void add_row(Square middle, Square row, Bitboard lanes, Bitboard crossed) {
    slabs_[middle].rows[row] |= lanes & ~crossed & (((crossed >> row) & 1) - 1);
    rows_[middle] |= bit(row);
    middles_ |= bit(middle);
  }

  std::array<Slab, kSquares> slabs_{};
  std::array<Bitboard, kSquares> rows_{};  // for each slab, the rows that may have a candidate
  Bitboard middles_ = 0;
  // The slabs that may have like inner men in the order that the pages do not store.
  Bitboard other_order_slabs_ = 0;
  bool has_inner_pair_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
