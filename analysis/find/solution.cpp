#include "analysis/find/solution.h"

namespace antibase {

SolvedPosition solve_position(TableStore& store, const Position& position) {
  const Verdict verdict = judge(store, position);
  if (!verdict.wdl || is_file_fault(verdict.failure.fault)) throw store.error_for(verdict.failure);
  return {position, verdict, *verdict.wdl, store.require(best_move(store, position, result_of(*verdict.wdl)))};
}

std::vector<Move> solution_of(TableStore& store, const SolvedPosition& solved) {
  if (solved.wdl == Wdl::kDraw) return {solved.best_move};
  const Line line = best_line(store, solved.position);
  if (line.failure) throw store.error_for(line.failure);
  return line.moves;
}

}  // namespace antibase
