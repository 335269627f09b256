// The stream solver's waves, and the slices that pawn moves lead to. solver/waves.h defines slice, wave and strip. Here
// the pawns are always leading men, so each cube lies in one slice.
#pragma once

#include <vector>

#include "generator/solver/pawn_steps.h"
#include "generator/solver/slab_index.h"

namespace antibase::generator {

// Smaller strips are joined, so that a wave has enough work for many threads. On the plain board, a table of six men
// then has a single strip.
inline constexpr double kLeastCubesOfStrip = 1 << 17;

// The slices of a strip whose pawns have come equally far.
struct StreamWave {
  std::size_t strip = 0;
  int advance = 0;
  Slices slices;

  // The runs of the files that are complete once the wave is solved, and the number of runs that are written before
  // them.
  std::vector<std::uint64_t> runs{};
  std::uint64_t earlier_runs = 0;
};

// The waves in the order of solving: strip by strip, and the most advanced first. The list is never empty.
std::vector<StreamWave> stream_waves(const probe::TableId& table, double least_cubes_of_strip);

// How many slices of a table after a promotion are loaded at once. It is about the number in a wave.
std::size_t promoted_slices_at_once(const probe::Numbering& order, double least_cubes_of_strip);

// Calls visit(axis, step) for each step of a pawn of `mover`, except a step onto a power-up. The pawns must be leading
// men.
template <class Visit>
void for_each_pawn_step(const probe::Numbering& order, const probe::AxisSquares& squares, Bitboard blockers,
                        Color mover, const Visit& visit) {
  for (int axis = 0; axis < order.men() - 3; ++axis) {
    if (order.piece(axis) != Piece{mover, kPawn}) continue;
    for (const PawnStep step : PawnSteps(mover, squares[axis], blockers)) {
      if (contains(order.table().board.floor(), step.to)) visit(axis, step);
    }
  }
}

inline bool promotes(const probe::Numbering& order, Color mover, PawnStep step) {
  return contains(order.table().board.promotion_squares(mover), step.to);
}

bool has_pawn_on(const probe::Numbering& order, const probe::AxisSquares& squares, Color color, Bitboard wanted);

// Whether a pawn of `mover` is one move from promoting, blocked or not.
bool has_promoter(const probe::Numbering& order, const probe::AxisSquares& squares, Color mover);

enum class Steps : std::uint8_t { kSingle, kAll };

// Returns `slices` together with the slices that one non-promoting step of `mover` leads to.
Slices with_steps(const probe::Numbering& order, const Slices& slices, Color mover, Steps steps);

// The new man comes first, and his domain is only the promotion squares. The other men keep their order.
probe::Numbering order_after_promotion(const probe::Numbering& order, Piece promoted);
probe::AxisSquares squares_after_promotion(probe::AxisSquares squares, int axis, Square to);
Slices after_promotion(const probe::Numbering& order, const Slices& slices, Color mover);

}  // namespace antibase::generator
