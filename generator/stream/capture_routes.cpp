#include "generator/stream/capture_routes.h"

#include <algorithm>
#include <utility>

namespace antibase {
namespace {

// The axes of the men who are on the rows and the lanes after the capture.
std::array<int, 2> inner_axes(const Numbering& order, const Capture& capture) {
  std::array<int, 2> axes{};
  for (int axis = order.men() - 3, found = 0; axis < order.men(); ++axis) {
    if (axis != capture.stepping_axis) axes.at(found++) = axis == capture.victim ? capture.taker : axis;
  }
  return axes;
}

}  // namespace

std::vector<Capture> captures_of(const Numbering& order, Color taker) {
  const TableId& table = order.table();
  const int middle = order.men() - 3;
  std::vector<Capture> captures;
  for (int victim = 0; victim < order.men(); ++victim) {
    const Piece taken = order.piece(victim);
    if (taken.color == taker || (table.rules->royal_king && taken.kind == kKing)) continue;
    const Material rest = table.material.without(taken);
    if (result_by_material(*table.rules, rest, taken.color)) continue;
    for (int axis = 0; axis < order.men(); ++axis) {
      if (order.piece(axis).color != taker) continue;
      Capture capture{
          .taker = axis, .victim = victim, .stepping_axis = axis >= middle ? axis : std::max(victim, middle)};
      capture.below = orient(*table.rules, table.board, rest, taken.color);
      const auto [row, lane] = inner_axes(order, capture);
      capture.inner_men = {capture.below.stored(order.piece(row)), capture.below.stored(order.piece(lane))};
      captures.push_back(capture);
    }
  }
  return captures;
}

std::map<TableSide, std::vector<InnerMen>> orders_wanted(std::span<const Capture> captures) {
  std::map<TableSide, std::vector<InnerMen>> wanted;
  for (const Capture& capture : captures) {
    std::vector<InnerMen>& orders = wanted[capture.side()];
    if (std::ranges::count(orders, capture.inner_men) == 0) orders.push_back(capture.inner_men);
  }
  return wanted;
}

CaptureRoute::CaptureRoute(const Numbering& order, const Capture& of, std::shared_ptr<const Subtable> table)
    : capture(of), subtable(std::move(table)) {
  const Numbering& below = subtable->index->numbering();
  const auto [row, lane] = inner_axes(order, capture);
  std::uint64_t taken = 0;
  for (int axis = 0; axis < order.men(); ++axis) {
    if (axis == capture.victim || axis == row || axis == lane) continue;
    std::uint8_t& there = axes_below[axis];
    while (has_bit(taken, there) || below.piece(there) != capture.below.stored(order.piece(axis))) ++there;
    taken |= bit_at(there);
  }
}

}  // namespace antibase
