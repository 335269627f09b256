// What the stream solver knows of a table's open positions: those with no capture, which no offer wins.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <tuple>
#include <vector>

#include "generator/solver/solver_state.h"
#include "generator/stream/slab_list.h"

namespace antibase {

// The ply on which a result counts if it comes from a move into a capture that is beyond the fifty-move rule.
inline constexpr Ply kCursedPly = kFiftyMovePlies + 2;

// What the moves that leave the open positions mean for one of them. Each position has one kind.
enum class Opening : std::uint8_t {
  kHeld,     // it has a draw at least
  kLosable,  // it is lost once its moves to open positions all lose

  // The rest are rare or short-lived, and are listed until their ply.
  kLostAtOnce,  // the game is over
  kWonAtOnce,
  kOffersAndMates,  // an offer wins it, but it is open because a mate is quicker
  kPasses,          // it is losable, and its one move is a pass to a position with no capture
  kLostInTwo,       // all its moves lead to captures that win
  kWonInTwo,        // by a pass
  kWonLate,         // by the cursed ply, unless it is won sooner
  kLosableLate,     // from the cursed ply on
};
inline constexpr int kOpenings = 10;
inline constexpr int kFirstListedOpening = 2;

constexpr bool is_losable(Opening opening) { return opening == Opening::kLosable || opening == Opening::kPasses; }

// The slabs of a cube in which any position may still be won, and lost.
struct LiveSlabs {
  Bitboard unwon = 0;
  Bitboard losable = 0;
};

// Set by any thread, atomically: the cube has a move to one with new wins; or to one with new losses, by the parity of
// the ply on which that wins.
struct WakeFlags {
  std::uint8_t may_lose = 0;
  std::array<std::uint8_t, 2> may_win{};
};

struct PageLists {
  // Positions that are not yet in the page, singly or by lines.
  std::tuple<ItemList<Entry>, ItemList<LineEntry>> arrivals;

  // By Opening.
  std::array<SlabList, kOpenings - kFirstListedOpening> listed;

  // The losses, the cursed wins and Opening::kOffersAndMates, each with its ply.
  SlabList history;

  SlabList& of(Opening opening) { return listed[static_cast<int>(opening) - kFirstListedOpening]; }
};

// For one side to move, in the order of the ply loop.
struct OpenPositions {
  OpenPositions(PageGrid grid, SpillStore& store)
      : states(grid, store),
        live(grid.cubes()),
        wake(grid.cubes()),
        lists(grid.pages()),
        page_locks(grid.pages()),
        passing(grid, store),
        new_wins(grid, store),
        new_losses{PackedSet(grid, store), PackedSet(grid, store)},
        distances(grid, store) {}

  // A slab has two planes. A position's two bits are 00 if it is not
  // open, 01 if it is won, 11 if it is losable, and 10 if it is held or lost.
  PackedSet states;
  PageArray<LiveSlabs> live;
  PageArray<WakeFlags> wake;

  std::vector<PageLists> lists;
  std::vector<std::mutex> page_locks;  // for the arrivals

  PackedSet passing;
  PackedSet new_wins;
  std::array<PackedSet, 2> new_losses;  // by the parity of their ply

  // The history once the plies are over. A slab's data are its records.
  PackedSet distances;
};

using BothSides = std::array<OpenPositions, 2>;

// Turns the page's history into its distances, and frees all that only the ply loop needs.
void close_page(OpenPositions& side, PageId page);

}  // namespace antibase
