// A Placement says where the men stand in all the positions of a slab at once. Playing a move on a placement therefore
// plays it in up to 4,096 positions.
#pragma once

#include <array>
#include <cstdint>

#include "probe/format/numbering.h"

namespace antibase::generator {

// Where a man is. Values below kSquares are squares, and the rest are named here.
enum Where : std::uint8_t {
  kOnRows = kSquares,  // he is the row man: his square is the index of the word in the slab
  kOnLanes,            // he is the lane man: his square is the index of the bit in the word
  kGone,               // he has been captured, or the slot is unused
};

constexpr bool is_square(Where where) { return where < kSquares; }
constexpr Where on(Square square) { return static_cast<Where>(square); }
constexpr Square square_of(Where where) { return square_numbered(where); }

// Each man has a slot, which he keeps when he moves. Slot n starts as axis n of the table, and the last slot is for a
// man who is spawned by a power-up. If no man is on the rows, all 64 rows stand for the same positions, and likewise
// for the lanes.
struct Placement {
  static constexpr int kSlots = probe::kMostMen + 1;
  static constexpr int kSpawnSlot = probe::kMostMen;

  std::array<Piece, kSlots> pieces{};
  std::array<Where, kSlots> where{kGone, kGone, kGone, kGone, kGone, kGone, kGone, kGone};
  Bitboard fixed_men = 0;                          // the squares of the men who are on one known square
  std::array<std::uint8_t, 2> slots{};             // for each colour, a bit for each of its men
  std::array<std::int8_t, 2> inner_slots{-1, -1};  // the slots of the row man and lane man, or -1
  Square power_up_taken = kNoSquare;
  std::int8_t taker_slot = -1;  // the slot of the man who has taken that power-up

  Placement(const probe::Numbering& numbering, const probe::AxisSquares& outer_squares) {
    for (int axis = 0; axis < numbering.outer_men(); ++axis) put(axis, numbering.piece(axis), on(outer_squares[axis]));
    put(numbering.row_axis(), numbering.piece(numbering.row_axis()), kOnRows);
    put(numbering.lane_axis(), numbering.piece(numbering.lane_axis()), kOnLanes);
  }

  Material material() const {
    Material men;
    for (const int slot : Bits(slots[kWhite] | slots[kBlack])) men = men.with(pieces[slot]);
    return men;
  }

  Bits slots_of(Color color) const { return Bits(slots[color]); }
  int slot_on(Where direction) const { return inner_slots[direction - kOnRows]; }
  bool has_man_on(Where direction) const { return slot_on(direction) >= 0; }

  void put(int slot, Piece piece, Where place) {
    assert(where[slot] == kGone);
    pieces[slot] = piece;
    where[slot] = place;
    slots[piece.color] |= 1 << slot;
    if (is_square(place)) {
      fixed_men |= bit(square_of(place));
    } else {
      inner_slots[place - kOnRows] = static_cast<std::int8_t>(slot);
    }
  }

  Placement without(int slot) const {
    Placement rest = *this;
    if (is_square(where[slot])) {
      rest.fixed_men &= ~bit(square_of(where[slot]));
    } else {
      rest.inner_slots[where[slot] - kOnRows] = -1;
    }
    rest.where[slot] = kGone;
    rest.slots[pieces[slot].color] &= ~(1 << slot);
    return rest;
  }

  Placement moved(int slot, Where place) const {
    Placement next = without(slot);
    next.put(slot, pieces[slot], place);
    return next;
  }

  Placement changed(int slot, Kind kind) const {
    Placement next = *this;
    next.pieces[slot].kind = kind;
    return next;
  }
};

}  // namespace antibase::generator
