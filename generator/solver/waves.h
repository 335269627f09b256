// The order in which a table's slices are solved and its blocks are written. It follows from the table alone.
#pragma once

#include <cstdint>
#include <vector>

#include "generator/solver/slab_index.h"

namespace antibase {

// The slices whose pawns have come equally far. A pawn's step leads to an earlier wave, so they do not depend on each
// other.
struct Wave {
  int advance = 0;
  std::vector<SlabRange> slices{};  // very small ones are joined

  // The runs of a file that are complete once the wave is solved, and how many come before them.
  std::vector<std::uint64_t> runs{};
  std::uint64_t earlier_runs = 0;
};

// The waves whose pawns are on the same files, the farthest first. No step leaves it, so it is solved with nothing
// from the other strips.
using Strip = std::vector<Wave>;

std::vector<Strip> strips_of(const SlabIndex& index);

// These two are for the first men, who are pawns. A slice and its mirror image have the same key.
std::uint64_t strip_key(const Numbering& numbering, const AxisSquares& squares, int pawns);
int advance_of(const Numbering& numbering, const AxisSquares& squares, int pawns);  // in ranks, between them

// How many of the first men are pawns whose files choose the strip.
int strip_pawns(const Numbering& numbering);

// How many of the first men are pawns whose squares choose the slice.
int slice_pawns(const Numbering& numbering);

// Whether each wave completes its own runs. Otherwise a strip stays in memory until its last wave.
bool is_written_by_waves(const Numbering& numbering);

}  // namespace antibase
