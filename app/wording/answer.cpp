#include "app/wording/answer.h"

#include "app/wording/advice.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase {
namespace {

bool may_make_no_progress(const Position& position, const Verdict& verdict) {
  const std::optional<Dtw> dtw = verdict.dtw_or_bound();
  const bool ends_in_time = dtw && dtw->plies + position.halfmove_clock() <= kFiftyMovePlies;
  return verdict.category > Wdl::kDraw && !verdict.dtz_or_bound() && !ends_in_time;
}

}  // namespace

void ProbeAnswer::warn(const std::string& text) { warning += (warning.empty() ? "" : "; ") + text; }

ProbeAnswer answer_probe(const Settings& settings, Tables& tables, std::span<const Position> game, bool with_line,
                         const ClaimFinder& searched) {
  const Position& position = game.back();
  TableStore& store = tables.store();
  ProbeAnswer answer{position, analyse(store, position, game.first(game.size() - 1))};
  if (game.size() > 1) answer.outcome = outcome_of(game);
  Verdict& verdict = answer.analysis.verdict;
  ClaimFinder find = claims_clear_of(game, store, tables.proofs().finder());
  if (!is_file_fault(verdict.failure.fault)) add_claims(answer.analysis, position, find, Source::kProof);
  // The search has kept clear of the history already.
  if (searched) add_claims(answer.analysis, position, find = searched, Source::kSearch);
  Failure& failure = answer.failure = verdict.failure;
  if (is_file_fault(failure.fault)) verdict = {};
  if (with_line) {
    const Line line = proved_line(store, find, position);
    answer.line = line.moves;
    if (!failure) failure = line.failure;
  }
  if (failure) answer.reason = with_advice(settings, store, failure);
  answer.is_worth_a_search = !verdict.category && !answer.has_file_fault();
  for (const FileError& fault : tables.proofs().faults_for(position))
    answer.passed_over.push_back(with_advice(settings, fault));
  if (position.in_check(opponent(position.turn()))) {
    answer.warn("the side not to move is in check, which only a power-up can bring about");
  }
  if (may_make_no_progress(position, answer.analysis.verdict)) {
    answer.warn("the first move may make no progress, because " +
                with_advice(settings, store, dtz_failure(store, position, answer.analysis)));
  }
  return answer;
}

std::vector<Failure> failures_of_probe(TableStore& store, const Position& position, Spawns spawns) {
  std::vector<Failure> failures;
  const auto add = [&](const Position& probed) {
    failures.insert(failures.end(), {probe_wdl(store, probed).failure(), probe_dtz(store, probed).failure(),
                                     probe_dtw(store, probed).failure()});
  };
  add(position);
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    const bool is_left_out = spawns == Spawns::kLeftOut ? count(after.men()) > count(position.men())
                                                        : passes_spawn_limit(store, position, after);
    if (!is_left_out) add(after);
  }
  std::erase_if(failures, [](const Failure& failure) { return !failure; });
  return failures;
}

}  // namespace antibase
