// What proofs add to the tables' knowledge of a position.
#pragma once

#include <span>

#include "probe/proofs/claim.h"
#include "probe/verdict.h"

namespace antibase {

// Fills in the verdicts and the bounds that the tables left open, and ranks the moves again.
void add_claims(Analysis& analysis, const Position& position, const ClaimFinder& find, Source source);

// The winner plays the proof's moves, and the loser those that took most to refute. The tables' best play follows.
// It stops where no move is known to keep the win.
Line proved_line(TableStore& store, const ClaimFinder& find, const Position& start);

// The moves of such a line, after a first one that is given.
std::vector<Move> proved_moves(TableStore& store, const ClaimFinder& find, const Position& start, Move first);

// The positions that would end the game if they came once more. `game` holds every position from its start.
std::vector<Position> repeated_positions(std::span<const Position> game);

// Play that always lowers the dtz, or its bound, meets none of `repeated` if it starts with no more than this.
int dtz_clear_of(std::span<const Position> repeated, Color winner, TableStore& store, const ClaimFinder& find);

// Leaves out the wins that the game's history might spoil. It is for the last position, and those that follow.
ClaimFinder claims_clear_of(std::span<const Position> game, TableStore& store, ClaimFinder find);

}  // namespace antibase
