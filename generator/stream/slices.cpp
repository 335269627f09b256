#include "generator/stream/slices.h"

#include <algorithm>
#include <map>

#include "generator/plan/costs.h"
#include "generator/solver/waves.h"
#include "generator/stream/cube_index.h"
#include "probe/format/omissions.h"

namespace antibase::generator {
namespace {

// Calls visit(squares, axis, step).
template <class Visit>
void for_each_step_in(const probe::Numbering& order, const Slices& slices, Color mover, const Visit& visit) {
  for (const probe::AxisSquares& squares : slices.placements) {
    Bitboard blockers = order.table().board.holes;
    for (int axis = 0; axis < slices.men; ++axis) blockers |= bit(squares[axis]);
    for_each_pawn_step(order, squares, blockers, mover, [&](int axis, PawnStep step) { visit(squares, axis, step); });
  }
}

double cubes_of_slice(const probe::Numbering& order) {
  return slabs_sharing(numbering_of_cubes(order), order.table().material.pawns());
}

// The canonical placements of the pawns, by their strips.
std::map<std::uint64_t, std::vector<probe::AxisSquares>> slices_by_strip(const probe::Numbering& files, int pawns) {
  std::map<std::uint64_t, std::vector<probe::AxisSquares>> strips;
  const auto add = [&](const probe::AxisSquares& squares) {
    probe::AxisSquares least = squares;
    files.canonicalize(least);
    if (std::equal(least.begin(), least.begin() + pawns, squares.begin()))
      strips[strip_key(files, squares, pawns)].push_back(squares);
  };
  files.for_each_placement(pawns, add, files.least_images());
  return strips;
}

}  // namespace

std::vector<StreamWave> stream_waves(const probe::TableId& table, double least_cubes_of_strip) {
  const probe::Numbering files(table);
  const int pawns = table.material.pawns();
  struct WaveKey {
    std::size_t strip = 0;
    int negated_advance = 0;  // so that the most advanced wave sorts first
    auto operator<=>(const WaveKey&) const = default;
  };
  std::map<WaveKey, Slices> in_turn;
  std::size_t strip = 0;
  double cubes = 0;
  for (const auto& [key, placements] : slices_by_strip(files, pawns)) {
    for (const probe::AxisSquares& squares : placements) {
      const auto wave = in_turn.try_emplace({strip, -advance_of(files, squares, pawns)}, Slices{pawns, {}}).first;
      wave->second.placements.push_back(squares);
    }
    cubes += cubes_of_slice(files) * static_cast<double>(placements.size());
    if (cubes < least_cubes_of_strip) continue;
    ++strip;
    cubes = 0;
  }
  if (in_turn.empty()) in_turn[{}] = {pawns, {}};

  std::vector<StreamWave> waves;
  std::vector<bool> has_slice(probe::BlockGrid::by_slices(files).runs());
  for (auto& [key, slices] : in_turn) {
    StreamWave& wave =
        waves.emplace_back(StreamWave{key.strip, -key.negated_advance, canonical(files, std::move(slices))});
    for (const probe::AxisSquares& squares : wave.slices.placements)
      has_slice[wave.runs.emplace_back(files.slab_number(squares) / files.slabs_sharing(pawns))] = true;
  }
  // A run that has no slab still has blocks in the file, so the last wave writes it.
  for (std::uint64_t run = 0; run < has_slice.size(); ++run) {
    if (!has_slice[run]) waves.back().runs.push_back(run);
  }
  for (std::uint64_t runs = 0; StreamWave& wave : waves)
    wave.earlier_runs = std::exchange(runs, runs + wave.runs.size());
  return waves;
}

std::size_t promoted_slices_at_once(const probe::Numbering& order, double least_cubes_of_strip) {
  return static_cast<std::size_t>(std::max(least_cubes_of_strip / 8 / cubes_of_slice(order), 1.0));
}

bool has_pawn_on(const probe::Numbering& order, const probe::AxisSquares& squares, Color color, Bitboard wanted) {
  for (int axis = 0; axis < order.men() - 3; ++axis) {
    if (order.piece(axis) == Piece{color, kPawn} && contains(wanted, squares[axis])) return true;
  }
  return false;
}

bool has_promoter(const probe::Numbering& order, const probe::AxisSquares& squares, Color mover) {
  return has_pawn_on(order, squares, mover, probe::squares_before_promotion(order.table().board, mover));
}

Slices with_steps(const probe::Numbering& order, const Slices& slices, Color mover, Steps steps) {
  Slices all = slices;
  for_each_step_in(order, slices, mover, [&](const probe::AxisSquares& squares, int axis, PawnStep step) {
    if (!promotes(order, mover, step) && (steps == Steps::kAll || !step.is_double()))
      all.placements.emplace_back(squares)[axis] = step.to;
  });
  return canonical(order, std::move(all));
}

probe::Numbering order_after_promotion(const probe::Numbering& order, Piece promoted) {
  const probe::TableId& table = order.table();
  const Piece pawn{promoted.color, kPawn};
  probe::AxisPieces pieces = order.pieces();
  Piece* const place = std::ranges::find(pieces, pawn);
  std::rotate(pieces.data(), place, place + 1);
  pieces[0] = promoted;
  return {{table.rules, table.board, table.material.without(pawn).with(promoted)},
          pieces,
          order.symmetries(),
          table.board.promotion_squares(promoted.color) & table.board.floor()};
}

probe::AxisSquares squares_after_promotion(probe::AxisSquares squares, int axis, Square to) {
  std::shift_right(squares.begin(), squares.begin() + axis + 1, 1);
  squares[0] = to;
  return squares;
}

Slices after_promotion(const probe::Numbering& order, const Slices& slices, Color mover) {
  Slices after{slices.men, {}};
  for_each_step_in(order, slices, mover, [&](const probe::AxisSquares& squares, int axis, PawnStep step) {
    if (promotes(order, mover, step)) after.placements.push_back(squares_after_promotion(squares, axis, step.to));
  });
  return after;
}

}  // namespace antibase::generator
