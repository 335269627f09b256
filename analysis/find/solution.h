// The value and the solution of a position that a search of the tables has found. Both functions throw MissingAnswer.
#pragma once

#include "probe/verdict.h"

namespace antibase::analysis {

struct SolvedPosition {
  Position position;
  probe::Verdict verdict;
  probe::Wdl wdl;
  Move best_move;
};

// The position must be decided, and its game not over.
SolvedPosition solve_position(probe::TableStore& store, const Position& position);

// Best play to the end of the game. For a draw it is the best move alone.
std::vector<Move> solution_of(probe::TableStore& store, const SolvedPosition& solved);

}  // namespace antibase::analysis
