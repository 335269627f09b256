#include "analysis/find/solution.h"

namespace antibase::analysis {

SolvedPosition solve_position(probe::TableStore& store, const Position& position) {
  const probe::Verdict verdict = probe::judge(store, position);
  if (!verdict.wdl || probe::is_file_fault(verdict.failure.fault)) throw store.error_for(verdict.failure);
  return {position, verdict, *verdict.wdl,
          store.require(probe::best_move(store, position, probe::result_of(*verdict.wdl)))};
}

std::vector<Move> solution_of(probe::TableStore& store, const SolvedPosition& solved) {
  if (solved.wdl == probe::Wdl::kDraw) return {solved.best_move};
  const probe::Line line = probe::best_line(store, solved.position);
  if (line.failure) throw store.error_for(line.failure);
  return line.moves;
}

}  // namespace antibase::analysis
