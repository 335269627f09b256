// The orders of the men in which the stream solver works on a table. They follow from the table alone.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "probe/format/numbering.h"

namespace antibase {

// On smaller tables the slab solver is as fast or faster. That is so for 32 times as many where much is open: with a
// royal king, or for dtw or with pawns if a side is one man, or knights and pawns alone.
inline constexpr double kLeastSlabsToStream = 4096;

// Whether the stream solver does that solve. With a limit of 0 it does all that it can: a cube needs three men who are
// not pawns.
bool is_streamed(const FileId& solved, double least_slabs = kLeastSlabsToStream);

// For the ply loop. Its slabs are those of the files, but the middle man may be another, so that like men all lead.
Numbering order_for_plies(const TableId& table);

// Whether the open positions are found in the order of the ply loop. That saves moving them to it, but for dtz it
// takes two planes of a whole slice.
bool streams_in_place(const FileId& solved);

// For finding one side's open positions. Unless the table streams in place, the other side's men come first.
Numbering order_for_stream(const FileId& solved, Color mover);

// A group is the cubes that agree in the squares of this many first men. No quiet move of `mover` leaves it.
int men_of_group(const Numbering& order, Color mover);

// For dtw a group has no more cubes than this, and the moves that leave it work out their captures again.
inline constexpr std::uint32_t kMostCubesOfGroup = 4096;
int men_of_distance_group(const Numbering& order);

// A thread has a small group to itself. A larger one is shared among all threads.
inline constexpr std::uint32_t kMostCubesOfOwnGroup = kSquares;
inline bool has_small_groups(const Numbering& order, Color mover) {
  return men_of_group(order, mover) + 4 >= order.men();
}

// For each axis of `to`, the axis of `from` that has the same man. Like men keep their order.
using AxisMap = std::array<std::uint8_t, kMostMen>;
AxisMap axes_in(const Numbering& from, const Numbering& to);

// The inner axis of `to` that has a man like the lane man of `from`.
std::optional<int> shared_inner_axis(const Numbering& from, const Numbering& to);

// An AxisMap for every order of the like men, apart from that of the men who lead in `to`, which its index sorts
// itself.
std::vector<AxisMap> all_axis_maps(const AxisPieces& from, const Numbering& to);

// Those in which the lane man of `from` goes to the shared axis, if there is one.
std::vector<AxisMap> axis_maps_into_cubes(const Numbering& from, const Numbering& to);

}  // namespace antibase
