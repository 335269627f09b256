// A listing is a second form in which the solvers can write a table that they solve for dtz. An export is made from it,
// since it gives every position's result and dtz without a search. It is only ever a temporary file.
//
// It has the blocks of a wdl file and a dtz file, with other meanings. The first file has two exact planes, which hold
// only positions with no capture. One has the "offered" positions, which are won by a piece's offer. The other has all
// the rest, the "listed" positions. The second file has a code for each listed position.
#pragma once

#include <algorithm>
#include <cstdint>

#include "probe/values.h"

namespace antibase::generator {

inline constexpr int kOfferedPlane = 0;
inline constexpr int kListedPlane = 1;

// From six men on, Syzygy's readers search for a piece's offer themselves, so that plane is left empty.
inline bool lists_offered(const probe::TableId& table) { return table.material.men() < 6; }

// A draw's code is 0, and a reader gives the offered positions 1. A finished game counts as one ply, as it does for
// Syzygy's readers.
inline constexpr std::uint16_t kOfferedCode = 1;
constexpr std::uint16_t listing_code(Result result, int plies) {
  return static_cast<std::uint16_t>((2 * std::max(plies, 1)) + (result == Result::kLoss ? 1 : 0));
}
constexpr probe::Dtz dtz_of_code(unsigned code) {
  if (code == 0) return {};
  if (code == kOfferedCode) return {Result::kWin, 2};
  return {code % 2 == 0 ? Result::kWin : Result::kLoss, static_cast<int>(code / 2)};
}

}  // namespace antibase::generator
