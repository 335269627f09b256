// Where the captures of one side lead, in a form that lets a cube read whole slabs of the tables below.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "generator/solver/routes.h"

namespace antibase {

// A smaller table is quicker kept whole than read again.
inline constexpr int kLeastMenToLoadBySlices = 5;

// A table below, laid out for some captures. If only some of its slices are loaded, it keeps the colours of the table
// above, and they may fix one piece too, who is then its first man.
struct SubtableLayout {
  TableSide side;
  bool is_whole = true;
  std::optional<Piece> first{};
  InnerMen inner_men{};

  // Whether it has too little work for many threads, so that it is loaded beside others.
  bool is_small() const { return side.table.material.men() < kLeastMenToLoadBySlices + (is_whole ? 0 : 1); }

  // These two are for one that is not whole.
  int fixed_men() const { return side.table.material.pawns() + (first ? 1 : 0); }
  AxisPieces pieces() const;

  auto operator<=>(const SubtableLayout&) const = default;
};

// One man's captures of one other. Their values are found as a slab for each square of one of the cube's three men. The
// other two, or the taker in his victim's place, are the inner men of the table below.
struct Capture {
  int taker = 0;  // axes
  int victim = 0;
  int stepping_axis = 0;  // of that one man
  int first_axis = -1;    // of the layout's first man

  Piece taker_after{};
  Bitboard destinations = kAllSquares;
  bool is_en_passant = false;

  Orientation below{};
  SubtableLayout layout{};
};

// The men whose squares limit the slices that are loaded after a capture. A fixed piece does not if he may have moved
// first; nor for dtw if he is to move next, since the wins there are measured by all their moves.
std::uint64_t limiting_axes(const Numbering& order, int fixed_men, Color taker, Metric metric, bool after_offer);

// Those that lead to a table. The rest end the game, and lose. `fixed_axes` are those limiting men.
std::vector<Capture> captures_of(const Numbering& order, std::uint64_t fixed_axes, Color taker);

// Appends the slices of the capture's layout that it may lead to from these. A whole table is one slice.
void add_slices_after(Slices& after, const Numbering& order, const Slices& slices, std::uint64_t fixed_axes,
                      const Capture& capture);

// Where a pawn is taken en passant, if he has just made a double step.
inline Square square_behind(Color color, Square pawn) { return pawn + pawn_step(opponent(color)); }

struct CaptureRoute {
  // `table` must have the capture's layout.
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
