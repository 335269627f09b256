#include "generator/solver/routes.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace antibase::generator {
namespace {

void find_inner_axes(Route& route, const Placement& placement) {
  for (int axis = 0; axis < route.index->numbering().men(); ++axis) {
    if (placement.where[route.slot_of_axis[axis]] == kOnRows) route.row_axis = axis;
    if (placement.where[route.slot_of_axis[axis]] == kOnLanes) route.lane_axis = axis;
  }
}

// For a pawn's step within the table. Each man keeps his axis, because the order in which the slices are solved depends
// on that.
Route route_within(const ExitContext& context, const Placement& placement, Color turn) {
  Route route{.values = context.own_values[turn], .index = context.index};
  std::iota(route.slot_of_axis.begin(), route.slot_of_axis.end(), 0);
  find_inner_axes(route, placement);
  return route;
}

Route route_with_first(const Subtable& part, const Placement& placement, int first_slot) {
  Route route = route_to(*part.index, /*transposed=*/false, {}, placement, {.slot = first_slot, .axis = 0});
  route.values = &part.values;
  return route;
}

Route route_after_promotion(const ExitContext& context, const Subtable& best, const Placement& placement) {
  int promoted = 0;
  while (placement.pieces[promoted] == context.index->numbering().piece(promoted)) ++promoted;
  return route_with_first(best, placement, promoted);
}

}  // namespace

Reading reading_of(const Route& route) {
  if (route.values == nullptr) return Reading::kAsStored;
  const int row_axis = route.index->numbering().row_axis();
  const int first = std::min(route.row_axis, route.lane_axis);
  const int last = std::max(route.row_axis, route.lane_axis);
  if (last >= 0 && last < row_axis) return Reading::kByPositions;
  if (first < 0) return last == row_axis ? Reading::kTransposed : Reading::kAsStored;
  if (first < row_axis) return Reading::kByLines;
  return route.row_axis == row_axis ? Reading::kAsStored : Reading::kTransposed;
}

// Like men may take their axes in any order. The placement's inner men are given the last ones, where they are cheapest
// to read.
Route route_to(const SlabIndex& index, bool transposed, const probe::Orientation& orientation,
               const Placement& placement, FixedAxis fixed) {
  Route route{.index = &index, .flip = orientation.flip};
  std::vector<int> slots;
  for (const int slot : Bits(placement.slots[kWhite] | placement.slots[kBlack])) {
    if (slot != fixed.slot) slots.push_back(slot);
  }
  std::ranges::sort(slots, {}, [&](int slot) {
    return std::pair(is_square(placement.where[slot]) ? 0 : int{placement.where[slot]}, slot);
  });
  const probe::Numbering& numbering = index.numbering();
  for (int axis = 0; axis < numbering.men(); ++axis) {
    int slot = fixed.slot;
    if (axis != fixed.axis) {
      slot = *std::ranges::find(slots, numbering.piece(axis),
                                [&](int at) { return orientation.stored(placement.pieces[at]); });
      std::erase(slots, slot);
    }
    route.slot_of_axis[axis] = static_cast<std::uint8_t>(slot);
  }
  if (transposed) std::swap(route.slot_of_axis[numbering.row_axis()], route.slot_of_axis[numbering.lane_axis()]);
  find_inner_axes(route, placement);
  return route;
}

Route find_route(const ExitContext& context, const Placement& placement, Color turn) {
  const probe::TableId& parent = context.index->numbering().table();
  // If the table's own material already ends the game, the value after a move is never used. It matters only that the
  // move exists, which tells a check from a mate.
  if (parent.finished()) return {};

  const Material material = placement.material();
  if (material.men() > context.spawn_limit) return {.result = Result::kDraw};
  if (const std::optional<Result> result = probe::result_by_material(*parent.rules, material, turn))
    return {.result = *result};

  const bool takes_power_up = placement.power_up_taken != kNoSquare;
  if (material == parent.material && !takes_power_up) return route_within(context, placement, turn);
  if (const auto& best = context.promotions[opponent(turn)]; best && material.men() == parent.material.men())
    return route_after_promotion(context, *best, placement);

  if (const auto best = context.promotions_by_capture.find(material); best != context.promotions_by_capture.end())
    return route_after_promotion(context, *best->second, placement);

  const Board board = parent.board.without_power_ups(takes_power_up ? bit(placement.power_up_taken) : 0);
  if (takes_power_up && placement.where[placement.taker_slot] != kGone) {
    const auto part = context.landings.find(
        {{parent.rules, board, material}, placement.pieces[placement.taker_slot], placement.power_up_taken});
    if (part != context.landings.end()) return route_with_first(*part->second, placement, placement.taker_slot);
  }
  const probe::Orientation orientation = probe::orient(*parent.rules, board, material, turn);
  const auto [first, end] = context.subtables.equal_range({orientation.table, orientation.turn});
  if (first == end) {
    throw std::logic_error(parent.description() + " leads to " + orientation.table.description() +
                           ", which was not planned");
  }
  Route quickest;
  for (auto order = first; order != end; ++order) {
    Route route = route_to(*order->second->index, order->second->transposed, orientation, placement);
    route.values = &order->second->values;
    if (order == first || reading_of(route) < reading_of(quickest)) quickest = route;
  }
  return quickest;
}

}  // namespace antibase::generator
