// The stream solver's state for the open positions of one wave.
//
// An offer is a move that forces the other side to make a capture which loses. A position is open if neither a capture
// nor an offer settles it, so that only the ply loop can find its value. An open position is "losable" if it is lost
// once all its moves to open positions lose. It is "held" while some other move keeps it from being lost.
//
// During a pass, each page is written by one thread. Members that other threads also write say how they are protected.
#pragma once

#include <array>
#include <mutex>
#include <tuple>
#include <vector>

#include "generator/solver/solver_state.h"
#include "generator/stream/record_list.h"

namespace antibase::generator {

// The slabs of a cube that have an open position which is not yet won, and those that have a losable one. Each is a set
// of squares of the middle man.
struct LiveSlabs {
  Bitboard unwon = 0;
  Bitboard losable = 0;
};

// Any thread may set these, atomically. `may_lose` means that the cube has a move to a cube with new wins. `may_win`
// means that it has a move to one with new losses, and is indexed by the parity of the ply on which that move wins.
struct WakeFlags {
  std::uint8_t may_lose = 0;
  std::array<std::uint8_t, 2> may_win{};
};

struct PageLists {
  // Positions that have been sent to the page but not yet merged into it. There is a list for each type of entry.
  std::tuple<ItemList<PositionEntry>, ItemList<LineEntry>> arrivals;

  // Records of the positions that are won by a known ply, or become losable on one. They move to `agenda` when the ply
  // loop starts.
  RecordList scheduled;
  Agenda agenda;

  RecordList passes;  // the positions whose only move is a pass

  // Records of the settled losses, and of the wins whose distances are needed.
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

  // Each slab has two planes. A position's bits in the first and the second are:
  //   00  not open        10  held, or lost
  //   01  won             11  losable
  PackedSet states;
  system::PageArray<LiveSlabs> live;
  system::PageArray<WakeFlags> wake;
  std::vector<PageLists> lists;
  std::vector<std::mutex> page_locks;  // each guards the arrivals of a page, and their merging

  // Records of the value after the best exit that is not a capture, from the other side's point of view. kOfferMark
  // marks the positions in which a pawn's step is an offer.
  PackedSet exits;

  // For dtw: the losses that have no capture, as read from the wdl file.
  PackedSet stored_losses;

  PackedSet passing;                    // the positions whose only move is a pass
  PackedSet first_wins;                 // the wins of ply 0
  PackedSet new_wins;                   // the wins of the latest ply after that
  std::array<PackedSet, 2> new_losses;  // by the parity of their ply

  // The records of the history, sorted by slab once the plies are over.
  PackedSet results;
};

using BothSides = std::array<OpenPositions, 2>;

// Call this after the last ply. It sorts the page's history into `results`, and adds the draws if `keeps_draws` is set.
// It frees the page of each set that only the ply loop needs, but keeps `states`.
void close_page(OpenPositions& side, PageId page, bool keeps_draws);

}  // namespace antibase::generator
