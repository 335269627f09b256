// Lists one side's captures in a table, and for each the subtable that it leads to. Each subtable gets an order of its
// men that lets a cube read whole slabs of it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "generator/solver/routes.h"

namespace antibase::generator {

// A subtable with fewer men is always loaded whole, since keeping it is quicker than reading slices of it again.
inline constexpr int kLeastMenToLoadBySlices = 5;

// A subtable, and the form in which some captures need it. If only some of its slices are loaded, it keeps the colours
// of the table being solved. Those slices fix the pawns, and may also fix one piece, `first`, who then has the first
// axis.
//
// It is loaded by slices if it has kLeastMenToLoadBySlices men or more, at least three of them pieces, and has either a
// pawn or a piece who is confined to a few squares.
struct SubtableLayout {
  probe::TableSide side;
  bool is_whole = true;
  std::optional<Piece> first{};
  InnerMen inner_men{};

  // Whether loading it is too little work for many threads, so that several such tables are loaded side by side.
  bool is_small() const { return side.table.material.men() < kLeastMenToLoadBySlices + (is_whole ? 0 : 1); }

  // These two apply only if `is_whole` is false.
  int fixed_men() const { return side.table.material.pawns() + (first ? 1 : 0); }
  probe::AxisPieces pieces() const;

  auto operator<=>(const SubtableLayout&) const = default;
};

// All the captures of one man by another. Their values are read as one slab for each square of the "stepping" man, who
// is one of the cube's three men. The cube's other two men are the inner men of the subtable, except that the taker
// replaces the victim if the victim is one of them.
struct Capture {
  int taker = 0;  // `taker` and `victim` are axes
  int victim = 0;
  int stepping_axis = 0;
  int first_axis = -1;  // the axis of the layout's `first` man, if it has one

  Piece taker_after{};
  Bitboard destinations = kAllSquares;
  bool is_en_passant = false;

  probe::Orientation below{};
  SubtableLayout layout{};
};

// A mask of the axes whose squares limit which slices must be loaded after a capture. They are the fixed men, with one
// exception: a fixed piece of the side that is not capturing does not count if he may move. He may have moved first, if
// the capture follows an offer. For dtw he may move next, since the distance of a win in the subtable is computed from
// all its moves.
std::uint64_t limiting_axes(const probe::Numbering& order, int fixed_men, Color taker, probe::Metric metric,
                            bool after_offer);

// The captures that lead to a subtable. Any other capture ends the game, and loses. `fixed_axes` comes from
// limiting_axes.
std::vector<Capture> captures_of(const probe::Numbering& order, std::uint64_t fixed_axes, Color taker);

// Appends to `after` the slices of the capture's layout that it can reach from `slices`. A whole table counts as one
// slice.
void add_slices_after(Slices& after, const probe::Numbering& order, const Slices& slices, std::uint64_t fixed_axes,
                      const Capture& capture);

// The square on which the pawn at `pawn`, of this colour, is captured en passant after a double step.
inline Square square_behind(Color color, Square pawn) { return pawn + pawn_step(opponent(color)); }

// A capture together with its loaded subtable, of which it shares ownership.
struct CaptureRoute {
  // `table` must have the capture's layout.
  CaptureRoute(const probe::Numbering& order, const Capture& of, std::shared_ptr<const Subtable> table);

  // The term that the man on `axis` adds to the key of a slab in the subtable. He must be an outer man there.
  std::uint32_t key_term(int axis, Square square) const {
    return subtable->index->key_term(axes_below[axis], image(square, capture.below.flip));
  }

  Capture capture;
  std::shared_ptr<const Subtable> subtable;
  std::array<std::uint8_t, probe::kMostMen> axes_below{};
};

}  // namespace antibase::generator
