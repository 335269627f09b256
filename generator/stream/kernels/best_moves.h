// For dtw: finds each position's best move among those that lead to known distances, for a whole slab at once. Moves
// are compared as outcomes (see outcomes.h).
#pragma once

#include "generator/stream/kernels/cube_moves.h"
#include "generator/stream/kernels/cube_values.h"
#include "generator/stream/kernels/terminal_positions.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class BestMoves {
 public:
  // `other` supplies the other side's values for the cubes outside the current group.
  BestMoves(const CubeIndex& index, Color mover, const PackedSet& exits, const SliceValues& other)
      : quiet_(index.numbering(), mover),
        moves_(index, mover),
        exits_(exits),
        index_(index),
        table_(index.numbering().table()),
        other_(other),
        mover_(mover) {}

  const QuietPositions& quiet() const { return quiet_; }

  // Returns false if the cube certainly has no position without a capture.
  bool set_cube(CubeId cube, Group group) {
    cube_ = cube;
    group_ = group;
    quiet_.set_cube(index_.squares(cube));
    if (quiet_.middles() == 0) return false;
    moves_.set_cube(cube);
    if (outside_) outside_->best.clear();
    for (const CubeMoves::Neighbour& move : moves_.neighbours()) {
      if (!group.has(move.link.cube())) add_move_outside(move);
    }
    return true;
  }

  // Fills `best` for one slab. A position of `wanted` that has a move to a loss is put in kWinsPlane, with the distance
  // after the quickest such move. A position of `losing` that has none gets the greatest distance after any move.
  // `losing` may be null. Returns the positions that have no move at all, or null if there are none.
  const TerminalPositions* assign_best(Planes& best, const Slab& wanted, const Slab* losing, Square middle) {
    best.used = 0;
    if (outside_ && contains(outside_->best.slabs(), middle))
      keep_best(best, view_of(outside_->best.of(middle)), wanted);
    if (Planes exits; exits_.read(exits, cube_, middle, probe::Metric::kDtw, {})) {
      complement_win_distances(exits);
      keep_best(best, view_of(exits), wanted);
    }
    const Movers from{wanted, or_empty(losing), losing != nullptr};
    const GroupCube& own = group_.of(cube_);

    // List the moves first, so that their first planes are prefetched while the inner men's moves are evaluated.
    std::array<Move, CubeMoves::kMostNeighbours + kSquares> moves;
    std::size_t found = 0;
    for (const Square to : Squares(moves_.middle_moves(middle) & from.slabs_of(own)))
      moves[found++] = {own.planes[to], between(middle, to), own.bits[to], kIdentity};
    for (const CubeMoves::Neighbour& move : moves_.neighbours()) {
      if (!contains(move.middles, middle) || !group_.has(move.link.cube())) continue;
      const GroupCube& there = group_.of(move.link.cube());
      const Square to = image(middle, move.link.symmetry());
      if (!contains(from.slabs_of(there), to)) continue;
      prefetch(*there.planes[to]);
      moves[found++] = {there.planes[to], move.crossed, there.bits[to], move.link.symmetry()};
    }
    if (moves_.has_inner_men() && contains(from.slabs_of(own), middle)) consider_inner_moves(best, from, middle);
    for (std::size_t place = 0; place < found; ++place) {
      for (int plane = 1; place + 1 < found && plane <= moves[place + 1].bits; ++plane)
        prefetch(moves[place + 1].planes[plane]);
      consider(best, from, moves[place]);
    }
    best.grow(kDistancePlane);

    const bool has_terminals = may_be_stuck(table_) && find_terminals(best, wanted, middle);
    if (has_terminals && table_.rules->stalemate == Stalemate::kPasses && contains(own.used, middle))
      consider(best, {.all = terminals_.stalemated, .losing = terminals_.stalemated, .has_losing = true},
               {own.planes[middle], 0, own.bits[middle], kIdentity});
    complement_win_distances(best);
    return has_terminals ? &terminals_ : nullptr;
  }

 private:
  // The positions whose moves are being evaluated. For those in `losing`, moves to the other side's wins matter too.
  struct Movers {
    const Slab& all;
    const Slab& losing;
    bool has_losing;

    Bitboard slabs_of(const GroupCube& cube) const { return has_losing ? cube.used : cube.losing; }
  };

  // A move into a slab of the group.
  struct Move {
    const Slab* planes;
    Bitboard crossed;
    int bits;
    Symmetry symmetry;
  };

  struct Outside {
    explicit Outside(const SliceValues& other) : values(other, probe::Metric::kDtw) {}

    CubeValues values;
    CubeOutcomes best;
  };

  void add_move_outside(const CubeMoves::Neighbour& move) {
    if (!outside_) outside_ = std::make_unique<Outside>(other_);
    const Symmetry symmetry = move.link.symmetry();
    const Bitboard middles = image_of_set(move.middles & quiet_.middles(), symmetry);
    if (middles == 0) return;
    outside_->values.set_cube(index_.squares(move.link.cube()));
    Slab movers;
    assign(movers, [&](int k) { return ~blocked(move.crossed, k); });
    Planes values;
    for (const Square middle : Squares(middles)) {
      outside_->values.assign_values(values, middle);
      copy(values[kUnwonPlane], values[kLostPlane]);
      for (int plane = 0; symmetry != kIdentity && plane < values.used; ++plane)
        assign_preimage(values[plane], values[plane], symmetry);
      outside_->best.consider(image(middle, inverse(symmetry)), values, movers);
    }
  }

  static void consider(Planes& best, const Movers& from, const Move& move) {
    const Slab* const planes = move.planes;
    const Symmetry symmetry = move.symmetry;
    Planes transformed;
    if (symmetry != kIdentity) assign_preimage(transformed[0], planes[0], symmetry);
    const Slab& lost = symmetry != kIdentity ? transformed[0] : planes[0];
    Slab movers;
    if (!assign(movers, [&](int k) {
          return ((at(from.all, k) & at(lost, k)) | at(from.losing, k)) & ~blocked(move.crossed, k);
        }))
      return;
    for (int plane = 1; symmetry != kIdentity && plane <= move.bits; ++plane)
      assign_preimage(transformed[plane], planes[plane], symmetry);
    keep_best(best, {lost, &lost, move.bits}, movers);
  }

  void consider_inner_moves(Planes& best, const Movers& from, Square middle) const {
    const Slab* const planes = group_.of(cube_).planes[middle];
    const int bits = group_.of(cube_).bits[middle];
    Planes inner;
    inner.grow(kDistancePlane + bits);
    Slab targets;
    if (copy(targets, planes[0]) && assign_movers(inner[kWinsPlane], targets, from.all, middle))
      add_best_of(inner, inner[kWinsPlane], targets, planes, middle);

    Slab losing;
    if (from.has_losing && assign(losing, [&](int k) { return at(from.losing, k) & ~at(inner[kWinsPlane], k); })) {
      Slab measured;
      fill(measured, 0);
      for (int plane = 1; plane <= bits; ++plane) add(measured, planes[plane]);
      if (assign_movers(targets, losing, measured, middle) && assign_movers(measured, targets, losing, middle))
        add_best_of(inner, measured, targets, planes, middle);
    }
    keep_best(best, {inner[kWinsPlane], &inner[kWinsPlane], bits}, from.all);
  }

  // Sets `movers` to the positions of `among` from which an inner man has a move into `targets`. Returns whether there
  // are any.
  bool assign_movers(Slab& movers, const Slab& targets, const Slab& among, Square middle) const {
    fill(movers, 0);
    moves_.add_inner_moves(movers, targets, middle, among);
    return keep(movers, among);
  }

  // Takes the targets one outcome at a time, the best first, until each of `movers` has been reached.
  void add_best_of(Planes& inner, const Slab& movers, Slab& targets, const Slab* planes, Square middle) const {
    Slab waiting;
    Slab reached;
    copy(waiting, movers);
    do {
      SlabVectors greatest = ranks_of([&](int k) { return at(targets, k); });
      unsigned outcome = 0;
      for (int place = inner.used - kDistancePlane - 1; place >= 0; --place) {
        const Slab& bits = planes[place + 1];
        const bool is_set = any_where([&](int k) { return greatest[k] & at(bits, k); });
        const RankVector kept = broadcast(is_set ? 0 : kAllSquares);
        keep(greatest, [&](int k) { return at(bits, k) | kept; });
        outcome = (outcome << 1) | (is_set ? 1 : 0);
      }
      Slab nearest;
      assign(nearest, [&](int k) { return greatest[k]; });
      if (remove(targets, nearest)) {
        assign_movers(reached, nearest, waiting, middle);
      } else {
        copy(reached, waiting);
      }
      for (const int place : Bits(outcome)) add(inner[kDistancePlane + place], reached);
    } while (remove(waiting, reached));
  }

  bool find_terminals(const Planes& best, const Slab& wanted, Square middle) {
    Slab stuck;
    if (!assign(stuck, [&](int k) { return at(wanted, k) & ~at(best[kWinsPlane], k); })) return false;
    const Placement men = quiet_.placement(middle);
    return keep_stuck(stuck, quiet_.attacks(), men, mover_) && terminals_.find(stuck, quiet_.attacks(), men, mover_);
  }

  QuietPositions quiet_;
  TerminalPositions terminals_;
  CubeMoves moves_;
  RecordReader exits_;
  std::unique_ptr<Outside> outside_;
  const CubeIndex& index_;
  const probe::TableId& table_;
  const SliceValues other_;
  Color mover_;
  CubeId cube_ = 0;
  Group group_{};
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
