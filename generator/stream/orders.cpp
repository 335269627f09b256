#include "generator/stream/orders.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <span>

#include "generator/plan/costs.h"
#include "generator/solver/piece_order.h"
#include "generator/solver/solver.h"
#include "generator/stream/cube_index.h"

namespace antibase::generator {
namespace {

double cubes_of(const probe::Numbering& order) {
  return index_size(numbering_of_cubes(order), order.symmetries()).slabs;
}

// Whether so many positions are likely to be open that it pays to move them 64 at a time, even if the order that allows
// it has more cubes.
bool leaves_much_open(Material material, Color mover) {
  return material.men(mover) == 1 || material.men(opponent(mover)) == 1 ||
         material.count({mover, kRook}) + material.count({mover, kQueen}) == 0;
}

bool is_weak(Material material, Color color) {
  return material.men(color) <= std::max(1, material.count({color, kKnight}) + material.count({color, kPawn}));
}

probe::Numbering order_of_groups(const probe::TableId& table, Color mover) {
  const Material material = table.material;
  probe::AxisPieces pieces = probe::pieces_by_kind(material);
  const std::span men = std::span(pieces).first(material.men());
  const std::span movers = move_to_end(men, [mover](Piece piece) { return piece.color == mover; });
  const std::span takers = men.first(men.size() - movers.size());
  // Like men reduce the number of cubes only if they are leading men.
  const auto lead_with_like_men = [material](std::span<Piece> side) {
    for (int alike = probe::kMostMen; alike > 0; --alike)
      move_to_end(side, [&](Piece piece) { return material.count(piece) == alike; });
  };
  if (movers.size() < 3) lead_with_like_men(takers);
  if (movers.size() > 4) lead_with_like_men(movers);
  // Open positions can be moved 64 at a time if the lane man is also an inner man of the files.
  const probe::Numbering files(table);
  for (const int axis : {files.row_axis(), files.lane_axis()})
    move_to_end(men.last(3), [&](Piece piece) { return piece == files.piece(axis); });
  const InnerMen inner = inner_men_of(files);
  // With seven men and a side of three or more, this change would need too much memory, for a larger group or for more
  // subtables.
  if (std::ranges::count(inner, men.back()) == 0 && leaves_much_open(material, mover) &&
      (men.size() < 7 || movers.size() < 3)) {
    const auto last = std::ranges::find(men.rbegin(), men.rend(), inner[inner[0].color == mover ? 0 : 1]);
    std::rotate(last.base() - 1, last.base(), men.end());
  }
  return {table, pieces, table.symmetries()};
}

// Appends every completion of `axes`, whose first `axis` entries are already chosen.
void add_axis_maps(std::vector<AxisMap>& maps, AxisMap axes, int axis, const probe::AxisPieces& from,
                   const probe::Numbering& to) {
  if (axis >= std::min(to.men(), probe::kMostMen)) {
    maps.push_back(axes);
    return;
  }
  const bool is_sorted = axis > 0 && axis < to.men() - 3 && to.is_like_previous(axis);
  for (axes[axis] = is_sorted ? axes[axis - 1] : 0; axes[axis] < to.men(); ++axes[axis]) {
    if (from[axes[axis]] == to.piece(axis) && std::count(axes.begin(), axes.begin() + axis, axes[axis]) == 0)
      add_axis_maps(maps, axes, axis + 1, from, to);
  }
}

}  // namespace

bool is_streamed(const probe::FileId& solved, double least_slabs) {
  const probe::TableId& table = solved.table;
  const Material men = table.material;
  if (men.men() < 4 || men.men() - men.pawns() < 3 || table.finished()) return false;
  const bool is_dense = table.rules->royal_king || ((solved.metric == probe::Metric::kDtw || men.pawns() > 0) &&
                                                    (is_weak(men, kWhite) || is_weak(men, kBlack)));
  return estimated_slabs(table) >= least_slabs * (is_dense ? 32 : 1);
}

probe::Numbering order_for_plies(const probe::TableId& table) {
  probe::AxisPieces pieces = probe::Numbering(table).pieces();
  const std::span outer = std::span(pieces).first(table.material.men() - 2).subspan(table.material.pawns());
  const auto like_men = [&outer](Piece piece) { return std::ranges::count(outer, piece); };
  const Piece middle = *std::ranges::min_element(outer.rbegin(), outer.rend(), {}, like_men);
  move_to_end(outer, [middle](Piece piece) { return piece == middle; });
  return {table, pieces, table.symmetries()};
}

bool streams_in_place(const probe::FileId& solved) {
  const probe::TableId& table = solved.table;
  if (table.material.men() <= 5 || has_quiet_exits(table) || solved.metric == probe::Metric::kDtw) return true;
  // With many like men, the order of the ply loop has far fewer cubes than the two sides' own orders. At the limits
  // here, the two planes of the table take 512 MiB for six men and 6 GiB for seven.
  const double cubes = cubes_of(order_for_plies(table));
  return cubes <= (table.material.men() == 6 ? 8192 : 98304) &&
         3 * cubes <= cubes_of(order_of_groups(table, kWhite)) + cubes_of(order_of_groups(table, kBlack));
}

probe::Numbering order_for_stream(const probe::FileId& solved, Color mover) {
  return streams_in_place(solved) ? order_for_plies(solved.table) : order_of_groups(solved.table, mover);
}

int men_of_group(const probe::Numbering& order, Color mover) {
  int men = 0;
  while (men < order.men() - 3 && order.piece(men).color != mover) ++men;
  return men;
}

int men_of_distance_group(const probe::Numbering& order) {
  const probe::Numbering cubes = numbering_of_cubes(order);
  int men = order.table().material.pawns();
  while (slabs_sharing(cubes, men) / (men == 0 ? count(order.symmetries()) : 1) > kMostCubesOfGroup) ++men;
  return men;
}

AxisMap axes_in(const probe::Numbering& from, const probe::Numbering& to) {
  AxisMap axes{};
  std::uint64_t taken = 0;
  for (int axis = 0; axis < to.men(); ++axis) {
    while (has_bit(taken, axes[axis]) || from.piece(axes[axis]) != to.piece(axis)) ++axes[axis];
    taken |= bit_at(axes[axis]);
  }
  return axes;
}

std::optional<int> shared_inner_axis(const probe::Numbering& from, const probe::Numbering& to) {
  for (const int axis : {to.lane_axis(), to.row_axis()}) {
    if (to.piece(axis) == from.piece(from.lane_axis())) return axis;
  }
  return std::nullopt;
}

std::vector<AxisMap> all_axis_maps(const probe::AxisPieces& from, const probe::Numbering& to) {
  std::vector<AxisMap> maps;
  add_axis_maps(maps, {}, 0, from, to);
  return maps;
}

std::vector<AxisMap> axis_maps_into_cubes(const probe::Numbering& from, const probe::Numbering& to) {
  std::vector<AxisMap> maps = all_axis_maps(from.pieces(), to);
  if (const std::optional<int> shared = shared_inner_axis(from, to))
    std::erase_if(maps, [&](const AxisMap& axes) { return axes[*shared] != from.lane_axis(); });
  return maps;
}

}  // namespace antibase::generator
