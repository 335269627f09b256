// Chooses which solver does a table, and the orders of the men in which the stream solver works on it. These choices
// depend only on the table and the metric.
//
// One side's quiet moves never move the other side's men. So if the other side's men come first, the cubes that agree
// in their squares form a "group", which no quiet move of the first side leaves. The stream solver holds one group at a
// time. For a side of three men a group is one cube, and for a side of four it takes 4 MiB.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "probe/format/numbering.h"

namespace antibase::generator {

// On a table with fewer slabs, the slab solver is as fast or faster. On the plain board, tables of this size start at
// five men. The limit is 32 times as high where many positions are open. That is so with a royal king. It is also so
// for dtw, or with pawns, if one side has a single man or only knights and pawns.
inline constexpr double kLeastSlabsToStream = 4096;

// Whether the stream solver does this solve. With `least_slabs` 0 it does every table that it can: those with four men
// or more, of whom three are not pawns, unless the material has already ended the game.
bool is_streamed(const probe::FileId& solved, double least_slabs = kLeastSlabsToStream);

// The order for the ply loop. Its inner men are those of the files. The middle man may be a different one, so that as
// many like men as possible are leading men, where they reduce the number of cubes.
probe::Numbering order_for_plies(const probe::TableId& table);

// Whether the open positions are found in the order of the ply loop. They then need not be moved to it, but for dtz the
// group is a whole slice, with two planes in memory. It is true for dtw, for tables of up to five men, for those with
// pawns or power-ups, and for larger ones with many like men.
bool streams_in_place(const probe::FileId& solved);

// The order for finding the open positions of `mover`. Unless the table streams in place, the other side's men come
// first.
probe::Numbering order_for_stream(const probe::FileId& solved, Color mover);

// A group is the cubes that agree in the squares of this many first men. No quiet move of `mover` leaves it.
int men_of_group(const probe::Numbering& order, Color mover);

// Distances take about nine planes, so for dtw a group has at most this many cubes. For a move that leaves such a
// group, the captures that follow it are evaluated again.
inline constexpr std::uint32_t kMostCubesOfGroup = 4096;
int men_of_distance_group(const probe::Numbering& order);

// A small group is handled by one thread alone. A larger one is shared among all the threads.
inline constexpr std::uint32_t kMostCubesOfOwnGroup = kSquares;
inline bool has_small_groups(const probe::Numbering& order, Color mover) {
  return men_of_group(order, mover) + 4 >= order.men();
}

// For each axis of `to`, the axis of `from` that has the same man. Like men keep their order.
using AxisMap = std::array<std::uint8_t, probe::kMostMen>;
AxisMap axes_in(const probe::Numbering& from, const probe::Numbering& to);

// The inner axis of `to` whose man is like the lane man of `from`, if there is one.
std::optional<int> shared_inner_axis(const probe::Numbering& from, const probe::Numbering& to);

// Every way to match the men of `from` with the axes of `to`, as like men can be matched in several. Like leading men
// of `to` are matched in only one order, since its index sorts them itself.
std::vector<AxisMap> all_axis_maps(const probe::AxisPieces& from, const probe::Numbering& to);

// As all_axis_maps. But if there is a shared inner axis, it keeps only the maps that send the lane man of `from` there.
std::vector<AxisMap> axis_maps_into_cubes(const probe::Numbering& from, const probe::Numbering& to);

}  // namespace antibase::generator
