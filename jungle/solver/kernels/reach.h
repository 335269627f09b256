// Finds the positions of a slab that have a move into a set. It is the one step from which the solver is made.
#pragma once

#include "jungle/solver/kernels.h"
#include "jungle/solver/kernels/lanes.h"

namespace antibase::jungle::ANTIBASE_TARGET {

// What each step and each leap adds to a square's number, and the squares from which each step stays on the board.
inline constexpr std::array kStepShifts{kFiles, -1, 1, -kFiles};
inline constexpr std::array kLeapShifts{4 * kFiles, -3, 3, -4 * kFiles};
inline constexpr std::array kStepStarts{kBoard >> kFiles, kBoard & ~kFileA, kBoard & ~(kFileA << (kFiles - 1)),
                                        kBoard >> kFiles << kFiles};

// For each way to leap, and each square to leap from: the water that it crosses.
inline constexpr auto kLeapWater = [] {
  std::array<Slab, 4> water{};
  for (Square from = 0; from < kGone; ++from) {
    for (const Step& step : kSteps[kLeaps][from]) {
      for (int way = 0; way < 4; ++way) water[way].rows[from] |= step.to - from == kLeapShifts[way] ? step.over : 0;
    }
  }
  return water;
}();

// For each square of Black's rat, and each way to leap: the squares from which it can be done.
inline constexpr auto kLeapStarts = [] {
  std::array<std::array<Squares, 4>, 64> starts{};
  for (Square rat = 0; rat <= kGone; ++rat) {
    for (int way = 0; way < 4; ++way) {
      for (Square from = 0; from < kGone; ++from) {
        const Squares water = kLeapWater[way].rows[from];
        if (water != 0 && !has_bit(water, rat)) starts[rat][way] |= bit_at(from);
      }
    }
  }
  return starts;
}();

inline constexpr int kVectors = kRows / kWidth;

// It is kept in registers, where there are enough.
struct SlabLanes {
  Lanes lanes[kVectors];  // NOLINT(modernize-avoid-c-arrays): a template argument would lose the vector's attribute
};

}  // namespace antibase::jungle::ANTIBASE_TARGET

ANTIBASE_BEGIN_TARGET
namespace antibase::jungle::ANTIBASE_TARGET {

// Exchanges the files a and g, b and f, and c and e, in each row.
template <class Rows>
ANTIBASE_INLINE Rows mirror_cells(Rows rows) {
  ANTIBASE_UNROLL for (int file = 0; file < 3; ++file) {
    const int distance = kFiles - 1 - (2 * file);
    const Rows differing = (rows ^ (rows >> distance)) & (kFileA << file);
    rows ^= differing ^ (differing << distance);
  }
  return rows;
}

inline void mirror_slab(const Slab& slab, Slab& image) {
  for (int rank = 0; rank < kRanks * kFiles; rank += kFiles) {
    ANTIBASE_UNROLL for (int file = 0; file < kFiles; ++file) image.rows[rank + file] =
        slab.rows[rank + kFiles - 1 - file];
  }
  image.rows[kGone] = slab.rows[kGone];
  for (int row = 0; row < kRows; row += kWidth) store(&image.rows[row], mirror_cells(load(&image.rows[row])));
}

ANTIBASE_INLINE Lanes shifted_back(Lanes lanes, int shift) { return shift > 0 ? lanes >> shift : lanes << -shift; }

// A set has no position with two pieces on a square, or with a piece where it may not stand. So no move here needs to
// look at what is on its last square.
ANTIBASE_INLINE void add_inner_moves(const InnerPieces& inner, Square black_rat, const Slab& targets,
                                     SlabLanes& reached) {
  const Squares* const rows = targets.rows.data();
  const std::array<Squares, 4>& leap_starts = kLeapStarts[black_rat];
  ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
    ANTIBASE_UNROLL for (int way = 0; way < 4; ++way) {
      reached.lanes[row / kWidth] |= (shifted_back(load(rows + row), kStepShifts[way]) & kStepStarts[way]) |
                                     keep(kStepStarts[way] >> row, load(rows + row + kStepShifts[way]));
    }
  }
  if (inner.cell_gait == kLeaps) {
    ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
      ANTIBASE_UNROLL for (int way = 0; way < 4; ++way) {
        reached.lanes[row / kWidth] |= shifted_back(load(rows + row), kLeapShifts[way]) & leap_starts[way];
      }
    }
  }
  if (inner.row_gait == kLeaps) {
    ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
      ANTIBASE_UNROLL for (int way = 0; way < 4; ++way) {
        if ((kLeapStarts[kGone][way] >> row) % bit_at(kWidth) == 0) continue;
        reached.lanes[row / kWidth] |=
            keep(leap_starts[way] >> row, load(rows + row + kLeapShifts[way]) & ~load(&kLeapWater[way].rows[row]));
      }
    }
  }
}

ANTIBASE_INLINE Squares open_cells(const Link& move) { return ~(Squares{move.over} << Link::kFirstWater); }

// Each capture by or of the row piece adds to a single row.
ANTIBASE_INLINE void add_row_captures(const InnerPieces& inner, const SlabLinks& own, const Slab* targets,
                                      Slab& reached) {
  for (int number = 0; number < own.size; ++number) {
    const Link& link = own.links[number];
    if (!link.has(Link::kWithRowPiece)) continue;
    if (number < own.moves) {
      const Squares without = targets[link.slab].rows[kGone];
      reached.rows[link.square] |= (link.has(Link::kMirrored) ? mirror_cells(without) : without) & open_cells(link);
      continue;
    }
    for (const Step& step : kSteps[inner.row_gait][link.square]) {
      if (!has_bit(step.over, own.black_rat))
        reached.rows[step.to] |= targets[link.slab].rows[link.square] & ~step.over;
    }
  }
}

// The squares from which the cell piece takes the victim.
ANTIBASE_INLINE Squares taking_cells(const InnerPieces& inner, const SlabLinks& own, const Link& victim) {
  Squares cells = 0;
  for (const Step& step : kSteps[inner.cell_gait][victim.square])
    cells |= has_bit(step.over, own.black_rat) ? 0 : bit_at(step.to);
  return victim.has(Link::kFromLandOnly) ? cells & ~kWater : cells;
}

// The result also has cells that are no position, or in which the game is over.
ANTIBASE_INLINE SlabLanes reach(const Sweep& sweep, std::size_t slab) {
  const SlabLinks& own = (*sweep.own.links)[slab];
  const Slab* const targets = sweep.next.targets;
  Slab by_rows;
  add_row_captures(sweep.inner, own, targets, by_rows);
  SlabLanes reached{};
  if (sweep.own.turn == kWhite) add_inner_moves(sweep.inner, own.black_rat, targets[slab], reached);
  for (int number = 0; number < own.moves; ++number) {
    const Link& move = own.links[number];
    const Squares open = open_cells(move);
    const Squares taken = move.has(Link::kWithCellPiece) ? bit_at(move.square) : 0;
    const auto add = [&](const Slab& after) __attribute__((always_inline)) {
      ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
        const Lanes lanes = load(&after.rows[row]);
        reached.lanes[row / kWidth] |= (lanes & open) | (where_cell(lanes, kGone) & taken);
      }
    };
    if (move.has(Link::kMirrored)) {
      Slab image;
      mirror_slab(targets[move.slab], image);
      add(image);
    } else {
      add(targets[move.slab]);
    }
  }
  for (int number = own.moves; number < own.size; ++number) {
    const Link& victim = own.links[number];
    if (!victim.has(Link::kWithCellPiece)) continue;
    const Squares cells = taking_cells(sweep.inner, own, victim);
    ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
      reached.lanes[row / kWidth] |= where_cell(load(&targets[victim.slab].rows[row]), victim.square) & cells;
    }
  }
  ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) reached.lanes[row / kWidth] |= load(&by_rows.rows[row]);
  return reached;
}

}  // namespace antibase::jungle::ANTIBASE_TARGET
ANTIBASE_END_TARGET
