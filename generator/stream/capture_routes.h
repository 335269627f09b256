// Where the captures of one side lead, in a form that lets a cube read whole slabs of the tables below.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "generator/solver/routes.h"

namespace antibase {

// One man's captures of one other. Their values are found as a slab for each square of one of the cube's three men. The
// other two, or the taker in his victim's place, are the inner men of the table below.
struct Capture {
  int taker = 0;  // axes
  int victim = 0;
  int stepping_axis = 0;  // of that one man

  Orientation below{};
  InnerMen inner_men{};  // with the colours that the table below has

  TableSide side() const { return {below.table, below.turn}; }
};

// Those that lead to a table. The rest end the game, and lose.
std::vector<Capture> captures_of(const Numbering& order, Color taker);

// Each table that the captures lead to, with the inner men that they want there.
std::map<TableSide, std::vector<InnerMen>> orders_wanted(std::span<const Capture> captures);

struct CaptureRoute {
  // `table` must have the capture's inner men.
  CaptureRoute(const Numbering& order, const Capture& of, std::shared_ptr<const Subtable> table);

  // A man's share of the key of a slab there. He must be one of its outer men.
  std::uint32_t key_term(int axis, Square square) const {
    return subtable->index->key_term(axes_below[axis], image(square, capture.below.flip));
  }

  Capture capture;
  std::shared_ptr<const Subtable> subtable;
  std::array<std::uint8_t, kMostMen> axes_below{};
};

}  // namespace antibase
