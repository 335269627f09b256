// The order in which a table's slices are solved and its blocks are written. It depends only on the table, so the files
// are the same whatever the number of threads.
//
// A slice is the positions that have the pawns and the power-ups on the same squares. Every move within it can be taken
// back. A pawn's step leads to another slice, so slices are solved from the most advanced pawns backwards.
#pragma once

#include <cstdint>
#include <vector>

#include "generator/solver/slab_index.h"

namespace antibase::generator {

// The slices of a strip whose pawns have advanced by the same total number of ranks. A pawn's step always leads to an
// earlier wave, so the slices of one wave do not depend on each other.
struct Wave {
  int advance = 0;
  std::vector<SlabRange> slices{};  // very small ones are joined

  // The runs of the files (see BlockGrid) that are complete once the wave is solved, and the number of runs that are
  // written before them.
  std::vector<std::uint64_t> runs{};
  std::uint64_t earlier_runs = 0;
};

// The waves that have their pawns on the same files, the most advanced first. No step changes a pawn's file, so a strip
// needs nothing from the other strips. A wave is freed two waves after it is solved, when no double step can reach it.
// A table with one pawn therefore has an eighth of its slices in memory.
using Strip = std::vector<Wave>;

std::vector<Strip> strips_of(const SlabIndex& index);

// These two look at the first `pawns` men, who must be pawns. strip_key identifies their strip, and is the same for a
// slice and its mirror image. advance_of is the sum of their ranks, each counted from its own side.
std::uint64_t strip_key(const probe::Numbering& numbering, const probe::AxisSquares& squares, int pawns);
int advance_of(const probe::Numbering& numbering, const probe::AxisSquares& squares, int pawns);

// How many of the first men are pawns whose files choose the strip.
int strip_pawns(const probe::Numbering& numbering);

// How many of the first men are pawns whose squares choose the slice.
int slice_pawns(const probe::Numbering& numbering);

// Whether each wave completes its own runs. Otherwise a strip stays in memory until its last wave.
bool is_written_by_waves(const probe::Numbering& numbering);

}  // namespace antibase::generator
