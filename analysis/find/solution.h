// The value and the solution of a position that a search of the tables has found. Both functions throw MissingAnswer.
#pragma once

#include "probe/verdict.h"

namespace antibase {

struct SolvedPosition {
  Position position;
  Verdict verdict;
  Wdl wdl;
  Move best_move;
};

// The position must be decided, and its game not over.
SolvedPosition solve_position(TableStore& store, const Position& position);

// Best play to the end of the game. For a draw it is the best move alone.
std::vector<Move> solution_of(TableStore& store, const SolvedPosition& solved);

}  // namespace antibase
