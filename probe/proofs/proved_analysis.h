// What proofs add to the tables' knowledge of a position.
#pragma once

#include <span>

#include "probe/proofs/claim.h"
#include "probe/verdict.h"

namespace antibase::probe {

// Fills in the verdicts and the bounds that the tables left open, and ranks the moves again.
void add_claims(Analysis& analysis, const Position& position, const ClaimFinder& find, Source source);

// A line in which the winner plays the proof's moves, and the loser plays the moves that took most work to refute. Once
// the tables know the position, their best play follows. The line stops early if no move is known to keep the win.
Line proved_line(TableStore& store, const ClaimFinder& find, const Position& start);

// `first`, followed by the moves of the proved line after it.
std::vector<Move> proved_moves(TableStore& store, const ClaimFinder& find, const Position& start, Move first);

// The positions that would end the game if they came once more. `game` holds every position from its start.
std::vector<Position> repeated_positions(std::span<const Position> game);

// The greatest dtz from which `winner` is sure to avoid every position of `repeated`, by always lowering the dtz or its
// bound.
int dtz_clear_of(std::span<const Position> repeated, Color winner, TableStore& store, const ClaimFinder& find);

// Wraps `find` so that it leaves out the wins which a repetition of the game's earlier positions might spoil. The
// result is valid for the game's last position and those that follow it.
ClaimFinder claims_clear_of(std::span<const Position> game, TableStore& store, ClaimFinder find);

}  // namespace antibase::probe
