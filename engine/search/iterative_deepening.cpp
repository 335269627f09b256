#include "engine/search/iterative_deepening.h"

#include <algorithm>

namespace antibase::engine {

IterativeDeepening::IterativeDeepening(Searcher& searcher, std::span<const Move> moves, int lines)
    : searcher_(searcher),
      lines_(std::min(lines, static_cast<int>(moves.size()))),
      cost_(depth_cost(legal_moves(searcher.root()).size())) {
  const MoveList legal = legal_moves(searcher.root());
  const std::vector<int> policy_costs = searcher.root_policy_costs(legal);
  moves_.reserve(moves.size());
  for (const Move move : moves) {
    const int policy_cost = policy_costs[std::ranges::find(legal, move) - legal.begin()];
    moves_.insert(std::ranges::upper_bound(moves_, policy_cost, {}, &RootMove::policy_cost),
                  {{0, {move}}, policy_cost});
  }
}

bool IterativeDeepening::search_to(int plies) {
  for (int rank = 0; rank < lines_ && !searcher_.stopped(); ++rank) find_line(rank, plies);
  if (searcher_.stopped()) return false;
  // Sort the lines. A later one may score better than an earlier one, since each search fills the hash table further.
  for (auto line = moves_.begin(); line != moves_.begin() + lines_; ++line) {
    std::rotate(std::ranges::upper_bound(moves_.begin(), line, line->score, std::greater(), &ScoredLine::score), line,
                line + 1);
  }
  return true;
}

// Finds the line of this rank. It widens the aspiration window until the score falls inside it.
void IterativeDeepening::find_line(int rank, int plies) {
  const Score expected = moves_[rank].score;
  Score margin =
      plies < 4 || is_proven(expected) ? 2 * kInfinite : tuning::kAspirationWindow + (std::abs(expected) / 8);
  Score alpha = std::max(expected - margin, -kInfinite);
  Score beta = std::min(expected + margin, kInfinite);
  while (true) {
    const Score score = search_from(rank, (plies * kPly) - cost_, alpha, beta);
    if (searcher_.stopped() || (score > alpha && score < beta)) return;
    margin = is_proven(score) ? 2 * kInfinite : 2 * margin;
    if (score <= alpha) alpha = std::max(score - margin, -kInfinite);
    if (score >= beta) beta = std::min(score + margin, kInfinite);
  }
}

// Searches the moves from this rank on, and returns the best score. A move that beats those before it is moved up to
// this rank.
Score IterativeDeepening::search_from(int rank, int depth, Score alpha, Score beta) {
  Score best = -kInfinite;
  const auto first = moves_.begin() + rank;
  for (auto line = first; line != moves_.end() && best < beta; ++line) {
    const std::uint64_t earlier_nodes = searcher_.nodes();
    const bool is_refuted = line->is_proved && is_loss(line->score);
    const Score found =
        is_refuted ? -kInfinite : search_move(*line, static_cast<int>(line - first), depth, alpha, beta);
    line->nodes += searcher_.nodes() - earlier_nodes;
    if (searcher_.stopped()) break;
    // A search may shorten a proved win, but not undo it.
    const bool proof_stands = line->is_proved && found <= std::max(line->score, alpha);
    const Score score = proof_stands ? line->score : found;
    best = std::max(best, score);
    if (score <= alpha) continue;
    alpha = score;
    if (!proof_stands) {
      line->score = score;
      line->is_lower_bound = score >= beta;
      line->moves.resize(1);
      line->moves.insert(line->moves.end(), searcher_.replies().begin(), searcher_.replies().end());
    }
    std::rotate(first, line, line + 1);
  }
  return best;
}

// `number` counts the moves searched before this one. All but the first are tried with a null window, and perhaps a
// reduced depth, before they get a full search.
Score IterativeDeepening::search_move(const RootMove& move, int number, int depth, Score alpha, Score beta) {
  Score score = kInfinite;
  if (number > 0 && depth >= 2 * kPly && searcher_.prunes()) {
    const int reduction =
        std::min(base_reduction(depth, number, move.policy_cost) * tuning::kLmrRootPercent / 100, depth - 1);
    if (reduction >= kPly / 2) score = searcher_.search_move(move.moves.front(), depth - reduction, alpha, alpha + 1);
  }
  if (score > alpha && number > 0) score = searcher_.search_move(move.moves.front(), depth, alpha, alpha + 1);
  return score > alpha ? searcher_.search_move(move.moves.front(), depth, alpha, beta) : score;
}

int IterativeDeepening::percent_on_best() const {
  return static_cast<int>(100 * moves_.front().nodes / std::max<std::uint64_t>(searcher_.nodes(), 1));
}

bool IterativeDeepening::take_proof(const ScoredLine& line) {
  const auto move =
      std::ranges::find(moves_, line.moves.front(), [](const RootMove& one) { return one.moves.front(); });
  if (move == moves_.end() || move->is_proved) return false;
  static_cast<ScoredLine&>(*move) = line;
  move->is_proved = true;
  if (is_win(line.score)) {
    std::rotate(moves_.begin(), move, move + 1);
  } else {
    std::rotate(move, move + 1, moves_.end());
    const auto open = std::ranges::find_if_not(moves_, is_loss, &ScoredLine::score);
    if (open != moves_.end()) std::rotate(moves_.begin(), open, open + 1);
  }
  return true;
}

}  // namespace antibase::engine
