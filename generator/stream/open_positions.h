// What the stream solver knows of a table's open positions: those whose values only the ply loop can tell.
#pragma once

#include <array>
#include <mutex>
#include <tuple>
#include <vector>

#include "generator/solver/solver_state.h"
#include "generator/stream/slab_list.h"

namespace antibase {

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
  std::tuple<ItemList<PositionEntry>, ItemList<LineEntry>> arrivals;

  // Positions that are won by their ply, or are losable from it on. They are on the agenda once the plies have begun.
  RecordList scheduled;
  Agenda agenda;

  RecordList passes;  // those whose one move is a pass

  // The losses, and the wins whose plies are wanted.
  RecordList history;
};

// For one side to move, in the order of the ply loop.
struct OpenPositions {
  OpenPositions(PageGrid grid, SpillStore& store)
      : states(grid, store),
        live(grid.cubes()),
        wake(grid.cubes()),
        lists(grid.pages()),
        page_locks(grid.pages()),
        exits(grid, store),
        stored_losses(grid, store),
        passing(grid, store),
        first_wins(grid, store),
        new_wins(grid, store),
        new_losses{PackedSet(grid, store), PackedSet(grid, store)},
        results(grid, store) {}

  // A slab has two planes. A position's two bits are 00 if it is not open, 01 if it is won, 11 if it is losable, and 10
  // if it is held or lost.
  PackedSet states;
  PageArray<LiveSlabs> live;
  PageArray<WakeFlags> wake;
  std::vector<PageLists> lists;
  std::vector<std::mutex> page_locks;  // for the arrivals

  // Records of the value after the best zeroing move that is no capture, for the other side. kOfferMark is for a step
  // that is an offer.
  PackedSet exits;

  // For dtw: the losses with no capture, which the wdl file tells.
  PackedSet stored_losses;

  PackedSet passing;
  PackedSet first_wins;  // of ply 0
  PackedSet new_wins;
  std::array<PackedSet, 2> new_losses;  // by the parity of their ply

  // The records of the history, once the plies are over.
  PackedSet results;
};

using BothSides = std::array<OpenPositions, 2>;

// Turns the page's history into its results, with the draws if they are wanted. It frees all else but the states.
void close_page(OpenPositions& side, PageId page, bool keeps_draws);

}  // namespace antibase
