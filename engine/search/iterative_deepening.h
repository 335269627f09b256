// Iterative deepening at the root, with aspiration windows and MultiPV. Each search thread has its own.
#pragma once

#include <span>
#include <vector>

#include "engine/search/search.h"
#include "engine/search/search_report.h"

namespace antibase::engine {

class IterativeDeepening {
 public:
  // Finds the best `lines` moves among `moves`, which must be legal and not empty. `searcher` must outlive it.
  IterativeDeepening(Searcher& searcher, std::span<const Move> moves, int lines);

  // Runs one iteration. Returns false if it was stopped, in which case any better move that it had found still comes
  // first.
  bool search_to(int plies);

  // The best line comes first.
  std::vector<ScoredLine> lines() const { return {moves_.begin(), moves_.begin() + lines_}; }
  const ScoredLine& best() const { return moves_.front(); }

  // The best move's share of all nodes so far. A high share means that the other moves were easy to refute.
  int percent_on_best() const;

  // Takes a line from the prover. From now on its move comes first if it wins, and last if it loses. Returns false if
  // the move was already proved, or is not one of those being searched.
  bool take_proof(const ScoredLine& line);

 private:
  struct RootMove : ScoredLine {
    int policy_cost = 0;
    std::uint64_t nodes = 0;
    bool is_proved = false;
  };

  void find_line(int rank, int plies);
  Score search_from(int rank, int depth, Score alpha, Score beta);
  Score search_move(const RootMove& move, int number, int depth, Score alpha, Score beta);

  Searcher& searcher_;
  std::vector<RootMove> moves_;
  int lines_;
  int cost_;  // the depth that a move at the root costs
};

}  // namespace antibase::engine
