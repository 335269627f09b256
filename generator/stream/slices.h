// The slices of a table that are solved together, and those that the moves of its pawns lead to.
#pragma once

#include <vector>

#include "generator/solver/pawn_steps.h"
#include "generator/solver/slab_index.h"

namespace antibase {

// Smaller strips are joined, so that a wave has work for many threads. On the plain board those of six men are then
// one.
inline constexpr double kLeastCubesOfStrip = 1 << 17;

// The slices of a strip whose pawns have come equally far.
struct StreamWave {
  std::size_t strip = 0;
  int advance = 0;
  Slices slices;

  // Those of the files that it completes, and how many come before them.
  std::vector<std::uint64_t> runs{};
  std::uint64_t earlier_runs = 0;
};

// Strip by strip, the farthest first. There is one at least.
std::vector<StreamWave> stream_waves(const TableId& table, double least_cubes_of_strip);

// How many slices after a promotion are loaded at once. They are about as many as a wave has.
std::size_t promoted_slices_at_once(const Numbering& order, double least_cubes_of_strip);

// Calls visit(axis, step) for the pawns of `mover`, who are among the leading men. It leaves out a step to a power-up.
template <class Visit>
void for_each_pawn_step(const Numbering& order, const AxisSquares& squares, Bitboard blockers, Color mover,
                        const Visit& visit) {
  for (int axis = 0; axis < order.men() - 3; ++axis) {
    if (order.piece(axis) != Piece{mover, kPawn}) continue;
    for (const PawnStep step : PawnSteps(mover, squares[axis], blockers)) {
      if (contains(order.table().board.floor(), step.to)) visit(axis, step);
    }
  }
}

inline bool promotes(const Numbering& order, Color mover, PawnStep step) {
  return contains(order.table().board.promotion_squares(mover), step.to);
}

bool has_pawn_on(const Numbering& order, const AxisSquares& squares, Color color, Bitboard wanted);

// Whether a pawn of `mover` is one move from promoting, blocked or not.
bool has_promoter(const Numbering& order, const AxisSquares& squares, Color mover);

enum class Steps : std::uint8_t { kSingle, kAll };

// The slices, and those after a step that does not promote.
Slices with_steps(const Numbering& order, const Slices& slices, Color mover, Steps steps);

// The new man is first, on the promotion squares alone. The others keep their order.
Numbering order_after_promotion(const Numbering& order, Piece promoted);
AxisSquares squares_after_promotion(AxisSquares squares, int axis, Square to);
Slices after_promotion(const Numbering& order, const Slices& slices, Color mover);

}  // namespace antibase
