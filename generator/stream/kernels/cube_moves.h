// The quiet moves of one side from the positions of a cube.
#pragma once

#include <span>

#include "generator/solver/kernels/slab_moves.h"
#include "generator/stream/cube_index.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class CubeMoves {
 public:
  // A queen has at most 27 moves.
  static constexpr std::size_t kMostNeighbours = std::size_t{probe::kMostMen - 3} * 27;

  // A move of a leading man, which leads to another cube.
  struct Neighbour {
    CubeLink link;
    Bitboard crossed;
    Bitboard middles;  // the squares on which the middle man is not in its way
  };

  CubeMoves(const CubeIndex& index, Color mover) : index_(index), order_(index.numbering()) {
    for (int axis = index.fixed_men(); axis < order_.men(); ++axis) {
      if (order_.piece(axis).color == mover) own_axes_ |= bit_at(axis);
    }
  }

  void set_cube(CubeId cube) {
    cube_ = cube;
    blockers_ = blockers_in_cube(order_, index_.squares(cube));
    free_ = order_.table().board.floor() & ~blockers_;
    has_neighbours_ = false;
  }

  std::span<const Neighbour> neighbours() {
    if (!std::exchange(has_neighbours_, true)) find_neighbours();
    return std::span(all_neighbours_).first(neighbours_);
  }

  bool has_inner_men() const { return own_axes_ >> order_.row_axis() != 0; }

  // Adds to `movers` the positions from which an inner man has a move into `targets`. Positions outside `wanted` may be
  // left out.
  ANTIBASE_INLINE void add_inner_moves(Slab& movers, const Slab& targets, Square middle, const Slab& wanted) const {
    if (has_bit(own_axes_, order_.row_axis()))
      add_row_moves(movers, order_.piece(order_.row_axis()).kind, targets, blockers_ | bit(middle));
    if (has_bit(own_axes_, order_.lane_axis()))
      add_lane_moves(movers, order_.piece(order_.lane_axis()).kind, targets, blockers_ | bit(middle), wanted);
  }

  // The squares that the middle man can move to, or none if he is not the mover's.
  Bitboard middle_moves(Square middle) const {
    const int axis = index_.middle_axis();
    return has_bit(own_axes_, axis) ? core::attacks(order_.piece(axis), middle, blockers_) & free_ : 0;
  }

  // Removes from `positions` those that have a move into a target set, and returns whether any are left. It stops as
  // soon as none is left.
  //
  // targets.slabs(cube) gives the slabs of the set that may have a position, and targets.assign(slab, cube, middle,
  // both_orders) reads one of them. If `both_orders` is false, the slab need only have like inner men in the order that
  // `positions` has.
  template <class Targets>
  bool remove_predecessors(Slab& positions, Square middle, Targets& targets) {
    Slab reached;
    const Bitboard own_slabs = targets.slabs(cube_);
    if (has_inner_men() && contains(own_slabs, middle)) {
      Slab movers;
      fill(movers, 0);
      targets.assign(reached, cube_, middle, /*both_orders=*/true);
      add_inner_moves(movers, reached, middle, positions);
      if (!remove(positions, movers)) return false;
    }
    Remover<Targets> remover(positions, targets);
    for (const Square to : Squares(middle_moves(middle) & own_slabs)) {
      if (!remover.remove(cube_, to, kIdentity, between(middle, to))) return false;
    }
    if (!remover.finish()) return false;
    std::array<const Neighbour*, kMostNeighbours> open_moves;
    std::size_t found = 0;
    for (const Neighbour& move : neighbours()) {
      open_moves[found] = &move;
      found += (move.middles >> middle) & (targets.slabs(move.link.cube()) >> image(middle, move.link.symmetry())) & 1;
    }
    // Reading a packed slab takes two cache misses, so all of them are prefetched before the first is read.
    if constexpr (!Targets::kIsDense) {
      for (const Neighbour* const move : std::span(open_moves).first(found))
        targets.prefetch(move->link.cube(), image(middle, move->link.symmetry()));
    }
    for (const Neighbour* const move : std::span(open_moves).first(found)) {
      const Symmetry symmetry = move->link.symmetry();
      if (!remover.remove(move->link.cube(), image(middle, symmetry), symmetry, move->crossed)) return false;
    }
    return remover.finish();
  }

 private:
  // Removes the positions that have one move after another. Both functions return false once no position is left.
  //
  // A dense set is read for four moves at once, and only on the ranks that still have a position. For that,
  // targets.source(cube, middle) gives an object whose at(k) reads one rank. A packed set is read a row at a time once
  // few rows are left, from targets.planes(cube, middle).
  template <class Targets>
  class Remover {
   public:
    Remover(Slab& positions, Targets& targets)
        : positions_(positions), targets_(targets), rows_(Targets::kIsDense ? 0 : squares_used(positions, kOnRows)) {}

    ANTIBASE_INLINE bool remove(CubeId cube, Square middle, Symmetry symmetry, Bitboard crossed) {
      if constexpr (Targets::kIsDense) {
        if (symmetry == kIdentity) {
          moves_[waiting_++] = {cube, middle, crossed};
          return waiting_ < moves_.size() || finish();
        }
      } else if (count(rows_) <= kFewRows && targets_.reads_by_rows(symmetry)) {
        return remove_by_rows(targets_.planes(cube, middle), symmetry, crossed);
      }
      Slab reached;
      targets_.assign(reached, cube, middle, symmetry != kIdentity);
      if (symmetry != kIdentity) assign_preimage(reached, reached, symmetry);
      const bool some =
          assign(positions_, [&](int k) { return at(positions_, k) & (~at(reached, k) | blocked(crossed, k)); });
      if (!Targets::kIsDense) rows_ = squares_used(positions_, kOnRows);
      return some;
    }

    ANTIBASE_INLINE bool finish() {
      if constexpr (Targets::kIsDense) {
        if (waiting_ == 0) return true;
        // A move that is read twice does no harm, and saves a branch.
        const auto source_of = [&](std::size_t place) {
          const Move& move = moves_[std::min(place, waiting_ - 1)];
          return std::pair(targets_.source(move.cube, move.middle), move.crossed);
        };
        const std::array sources{source_of(0), source_of(1), source_of(2), source_of(3)};
        waiting_ = 0;
        unsigned ranks = 0;
        ANTIBASE_UNROLL
        for (int k = 0; k < 8; ++k) ranks |= (any(at(positions_, k)) ? 1U : 0U) << k;
        RankVector left = broadcast(0);
        for (const int k : Bits(ranks)) {
          RankVector kept = at(positions_, k);
          ANTIBASE_UNROLL
          for (const auto& [source, crossed] : sources) kept = kept & (~source.at(k) | blocked(crossed, k));
          set(positions_, k, kept);
          left = left | kept;
        }
        return any(left);
      }
      return true;
    }

   private:
    static constexpr int kFewRows = 3;

    template <class Planes>
    ANTIBASE_INLINE bool remove_by_rows(const Planes& reached, Symmetry symmetry, Bitboard crossed) {
      const Symmetry back = inverse(symmetry);
      for (const Square row : Squares(rows_ & ~crossed & image_of_set(reached.rows(), back))) {
        Bitboard& lanes = positions_.rows[row];
        lanes &= ~image_of_set(reached.lanes_of(image(row, symmetry)), back) | crossed;
        rows_ ^= lanes == 0 ? bit(row) : 0;
      }
      return rows_ != 0;
    }

    struct Move {
      CubeId cube;
      Square middle;
      Bitboard crossed;
    };

    Slab& positions_;
    Targets& targets_;
    Bitboard rows_;  // the rows that still have a position, if the set is packed
    std::array<Move, 4> moves_;
    std::size_t waiting_ = 0;
  };

  void find_neighbours() {
    const probe::AxisSquares& squares = index_.squares(cube_);
    const std::uint32_t key = index_.key(squares);
    neighbours_ = 0;
    for (const int axis : Bits(own_axes_ & (bit_at(index_.middle_axis()) - 1))) {
      const Square from = squares[axis];
      const std::uint32_t others = key - index_.key_term(axis, from);
      for (const Square to : Squares(core::attacks(order_.piece(axis), from, blockers_) & free_)) {
        all_neighbours_[neighbours_++] = {index_.link(others + index_.key_term(axis, to)), between(from, to),
                                          free_ & ~(between(from, to) | bit(to))};
      }
    }
  }

  const CubeIndex& index_;
  const probe::Numbering& order_;
  std::uint64_t own_axes_ = 0;
  CubeId cube_ = 0;
  Bitboard blockers_ = 0;
  Bitboard free_ = 0;
  bool has_neighbours_ = false;
  std::size_t neighbours_ = 0;
  std::array<Neighbour, kMostNeighbours> all_neighbours_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
