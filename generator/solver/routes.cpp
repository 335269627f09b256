#include "generator/solver/routes.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace antibase {
namespace {

Material material_of(const Placement& placement) {
  Material material;
  for (const Color color : kColors) {
    for (const int slot : placement.slots_of(color)) material = material.with(placement.pieces[slot]);
  }
  return material;
}

// Like men may take their axes in any order. The inner men take the last, where they are cheapest to read.
void assign_axes(const Placement& placement, const Orientation& orientation, Route& route) {
  std::vector<int> slots;
  for (const int slot : Bits(placement.slots[kWhite] | placement.slots[kBlack])) slots.push_back(slot);
  std::ranges::sort(slots, {}, [&](int slot) {
    return std::pair(is_square(placement.where[slot]) ? 0 : int{placement.where[slot]}, slot);
  });
  const Numbering& numbering = route.index->numbering();
  for (int axis = 0; axis < numbering.men(); ++axis) {
    const auto slot = std::ranges::find(slots, numbering.piece(axis),
                                        [&](int at) { return orientation.stored(placement.pieces[at]); });
    route.slot_of_axis[axis] = static_cast<std::uint8_t>(*slot);
    slots.erase(slot);
  }
}

}  // namespace

Route Routes::work_out(const Placement& placement, Color turn) const {
  const TableId& parent = context_->index->numbering().table();
  // In a finished game it matters only that a move exists, which tells a mate from a check.
  if (parent.finished()) return {};

  const Material material = material_of(placement);
  if (const std::optional<Result> result = result_by_material(*parent.rules, material, turn))
    return {.result = *result};

  Route route;
  const bool takes_power_up = placement.power_up_taken != kNoSquare;
  if (material == parent.material && !takes_power_up) {
    // Each man keeps its axis, because the order in which slices are solved rests on that.
    route = {.values = context_->own_values[turn], .index = context_->index};
    std::iota(route.slot_of_axis.begin(), route.slot_of_axis.end(), 0);
  } else {
    const Board board = parent.board.without_power_ups(takes_power_up ? bit(placement.power_up_taken) : 0);
    const Orientation orientation = orient(*parent.rules, board, material, turn);
    const auto found = context_->subtables.find({orientation.table, orientation.turn});
    if (found == context_->subtables.end()) {
      throw std::logic_error(parent.description() + " leads to " + orientation.table.description() +
                             ", which was not planned");
    }
    route = {.values = &found->second->values, .index = found->second->index.get(), .flip = orientation.flip};
    assign_axes(placement, orientation, route);
    if (found->second->transposed)
      std::swap(route.slot_of_axis[material.men() - 2], route.slot_of_axis[material.men() - 1]);
  }
  for (int axis = 0; axis < material.men(); ++axis) {
    if (placement.where[route.slot_of_axis[axis]] == kOnRows) route.row_axis = axis;
    if (placement.where[route.slot_of_axis[axis]] == kOnLanes) route.lane_axis = axis;
  }
  return route;
}

}  // namespace antibase
