// Iterative deepening at the root, with aspiration windows.
#pragma once

#include <span>
#include <vector>

#include "engine/search/search.h"
#include "engine/search/search_report.h"

namespace antibase {

class IterativeDeepening {
 public:
  // It chooses among `moves`, and finds the best `lines` of them.
  IterativeDeepening(Searcher& searcher, std::span<const Move> moves, int lines);

  // Returns whether it got to the end. If not, a better move that it found on the way still comes first.
  bool search_to(int plies);

  // The best first.
  std::vector<ScoredLine> lines() const { return {moves_.begin(), moves_.begin() + lines_}; }
  const ScoredLine& best() const { return moves_.front(); }

  // The best move's share of all nodes so far. The more it has, the more easily the others were refuted.
  int percent_on_best() const;

  // A proved win comes first from now on, and a proved loss last. Returns whether it is news about one of its moves.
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
  int cost_;
};

}  // namespace antibase
