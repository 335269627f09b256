#include "probe/tablebase.h"

#include <algorithm>

#include "probe/folder.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase::probe {
namespace {

bool may_make_no_progress(const Position& position, const Verdict& verdict) {
  const std::optional<Dtw> dtw = verdict.dtw_or_bound();
  const bool ends_in_time = dtw && dtw->plies + position.halfmove_clock() <= kFiftyMovePlies;
  return verdict.category > Wdl::kDraw && !verdict.dtz_or_bound() && !ends_in_time;
}

void count_repetition(Answer& answer, std::span<const Position> game) {
  if (game.back().halfmove_clock() >= kFiftyMovePlies) answer.outcome = outcome_of(game);
  auto& [verdict, moves] = answer.analysis;
  if (!verdict.category || moves.empty() || answer.outcome) return;
  if (std::ranges::any_of(moves, &RankedMove::drawn_by_repetition) && moves.front().outcome() != verdict.category) {
    const RankedMove& best = moves.front();
    verdict = {.category = best.outcome(), .source = verdict.source};
    if (!verdict.category)
      answer.failure = verdict.failure = best.after.failure ? best.after.failure : Failure{Fault::kUndecided};
    answer.repetition = Answer::Repetition::kChangesResult;
  } else if (verdict.category != Wdl::kDraw && verdict.source != Source::kProof && !repeated_positions(game).empty()) {
    answer.repetition = Answer::Repetition::kUnforeseen;
  }
}

}  // namespace

Tablebase::Tablebase(std::vector<std::filesystem::path> folders, std::size_t cache_bytes, const FileSystem& file_system)
    : store_(folders, cache_bytes, file_system),
      proofs_(std::move(folders), std::min(cache_bytes / 16, ProofStore::kUsualCacheBytes), file_system) {}

Answer Tablebase::answer(std::span<const Position> game, const AnswerOptions& options) {
  const Position& position = game.back();
  Answer answer{position, analyse(store_, position, game.first(game.size() - 1))};
  if (game.size() > 1) answer.outcome = outcome_of(game);

  const ClaimFinder stored = stored_claims(game);
  add_claims(answer.analysis, position, stored, Source::kProof);
  if (options.searched) add_claims(answer.analysis, position, options.searched, Source::kSearch);
  if (const std::optional<Claim> claim = stored(position); claim && claim->least == Result::kDraw)
    answer.drawing_move = claim->move;

  Verdict& verdict = answer.analysis.verdict;
  answer.failure = verdict.failure;
  if (answer.has_file_fault()) verdict = {};
  if (options.with_line) {
    const Line line = proved_line(store_, options.searched ? options.searched : stored, position);
    answer.line = line.moves;
    if (!answer.failure) answer.failure = line.failure;
  }
  if (may_make_no_progress(position, verdict)) answer.progress_failure = dtz_failure(store_, position, answer.analysis);
  if (options.counts_repetition) count_repetition(answer, game);
  answer.unusable_proofs = proofs_.faults_for(position);
  return answer;
}

std::optional<StoredProof> Tablebase::stored_proof(const Position& position) {
  const std::optional<Claim> claim = proofs_.find(position);
  const std::optional<Result> result = claim ? claim->result_at(position.halfmove_clock()) : std::nullopt;
  if (!claim || !result) return std::nullopt;
  StoredProof proof{*result, proved_line(store_, proofs_.finder(), position).moves};
  if (proof.line.empty()) proof.line = {claim->has_move() ? claim->move : legal_moves(position)[0]};
  return proof;
}

ClaimFinder Tablebase::stored_claims(std::span<const Position> game) {
  return claims_clear_of(game, store_, proofs_.finder());
}

std::vector<Move> Tablebase::line_starting_with(Move first, std::span<const Position> game) {
  return proved_moves(store_, stored_claims(game), game.back(), first);
}

int Tablebase::most_men(const Rules& rules, const Board& board) {
  const std::pair key(&rules, board);
  if (const std::scoped_lock lock(mutex_); most_men_.contains(key)) return most_men_[key];
  const int most = most_men_in(folders(), rules, board, store_.file_system());
  const std::scoped_lock lock(mutex_);
  return most_men_[key] = most;
}

void Tablebase::rescan() {
  store_.rescan();
  proofs_.rescan();
  const std::scoped_lock lock(mutex_);
  most_men_.clear();
}

}  // namespace antibase::probe
