#include "engine/search/deepening.h"

#include <algorithm>

namespace antibase {

Deepener::Deepener(Searcher& searcher, std::span<const Move> moves, int lines)
    : searcher_(searcher),
      lines_(std::min(lines, static_cast<int>(moves.size()))),
      cost_(depth_cost(legal_moves(searcher.root()).size())) {
  for (const Move move : moves) moves_.push_back({0, {move}});
}

bool Deepener::search_to(int plies) {
  for (int rank = 0; rank < lines_ && !searcher_.stopped(); ++rank) find_line(rank, plies);
  if (searcher_.stopped()) return false;
  // A later line may come out better than an earlier one, since each search learns from the last.
  for (auto line = moves_.begin(); line != moves_.begin() + lines_; ++line) {
    std::rotate(std::ranges::upper_bound(moves_.begin(), line, line->score, std::greater(), &ScoredLine::score), line,
                line + 1);
  }
  return true;
}

void Deepener::find_line(int rank, int plies) {
  const Score expected = moves_[rank].score;
  Score margin = plies < 4 || is_proven(expected) ? 2 * kInfinite : 30 + (std::abs(expected) / 8);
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

// Searches the moves from this rank on. Each that beats the ones before it takes that rank.
Score Deepener::search_from(int rank, int depth, Score alpha, Score beta) {
  Score best = -kInfinite;
  const auto first = moves_.begin() + rank;
  for (auto line = first; line != moves_.end() && best < beta; ++line) {
    const Move move = line->moves.front();
    Score score = kInfinite;
    if (line - first >= 3 && depth >= 3 * kPly && searcher_.prunes()) {
      score = searcher_.search_move(move, depth - kPly, alpha, alpha + 1);
    }
    if (score > alpha && line != first) score = searcher_.search_move(move, depth, alpha, alpha + 1);
    if (score > alpha) score = searcher_.search_move(move, depth, alpha, beta);
    if (searcher_.stopped()) break;
    best = std::max(best, score);
    if (score <= alpha) continue;
    alpha = score;
    *line = {score, {move}};
    line->moves.insert(line->moves.end(), searcher_.replies().begin(), searcher_.replies().end());
    std::rotate(first, line, line + 1);
  }
  return best;
}

}  // namespace antibase
