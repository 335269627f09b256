#include "analysis/review/engine_review.h"

#include <algorithm>
#include <cmath>

namespace antibase::analysis {
namespace {

// The node limits for each position, per thread.
constexpr std::uint64_t kEstimateNodes = 50'000;
constexpr std::uint64_t kProofNodes = 150'000;

// A game with more positions than this gets fewer nodes for each, so that the total does not grow.
constexpr std::size_t kMostFullPositions = 200;

// A move is doubtful if it lowers the mover's expected points by at least this much.
constexpr double kDoubtfulLoss = 0.15;

// The expected points of the side to move, from 0 for a loss to 1 for a win.
std::optional<double> expected_points(const EngineReview& review, std::size_t ply) {
  if (const std::optional<Result>& result = review.proved.results[ply]) return (static_cast<int>(*result) + 1) / 2.0;
  const std::optional<engine::ScoredLine>& estimate = review.estimates[ply];
  if (!estimate) return std::nullopt;
  return 1 / (1 + std::exp(-static_cast<double>(estimate->score) / engine::kScoreScale));
}

}  // namespace

bool review_with_engine(const game::Game& game, Analyst& analyst, const StopCondition& stop,
                        const std::function<void(const EngineReview&)>& on_progress) {
  const std::span<const Position> positions = game.positions();
  const auto nodes = [&](std::uint64_t full) {
    return analyst.threads() * full * kMostFullPositions / std::max(kMostFullPositions, positions.size());
  };
  EngineReview review(game);
  std::uint64_t nodes_done = 0;
  const auto advance = [&](std::uint64_t full) {
    nodes_done += full;
    review.share_done =
        static_cast<double>(nodes_done) / static_cast<double>((kEstimateNodes + kProofNodes) * positions.size());
    on_progress(review);
  };

  analyst.start_task(game.start());
  for (std::size_t ply = positions.size(); ply-- > 0; advance(kEstimateNodes)) {
    const std::span<const Position> so_far = positions.first(ply + 1);
    if (outcome_of(so_far)) continue;
    const engine::SearchReport report = analyst.search(so_far, {.nodes = nodes(kEstimateNodes)}, /*lines=*/1, stop);
    if (!stop.may_go_on()) return false;
    engine::ScoredLine& line = review.estimates[ply].emplace(report.lines.front());
    line.score = std::clamp(line.score, -engine::kLargestEstimate, engine::kLargestEstimate);
  }

  // The prover's findings after a stop are incomplete, so they are discarded.
  const auto keep = [&](const GameReview& proved, std::uint64_t full) {
    if (!stop.may_go_on()) return false;
    review.proved = proved;
    advance(full);
    return true;
  };
  const auto limits = [&](int effort) {
    return engine::ProofSearchLimits{.nodes = effort * nodes(kProofNodes), .stop = stop.flag};
  };
  return keep(review_game(game, analyst.prover(), limits, [&](const GameReview& so_far) { keep(so_far, kProofNodes); }),
              0);
}

std::vector<DoubtfulMove> doubtful_moves(const game::Game& game, const EngineReview& review) {
  const std::vector<std::optional<Result>>& results = review.proved.results;
  std::vector<DoubtfulMove> moves;
  for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
    const std::optional<engine::ScoredLine>& estimate = review.estimates[ply];
    const std::optional<double> before = expected_points(review, ply);
    const std::optional<double> after = expected_points(review, ply + 1);
    if (!estimate || !before || !after || (results[ply] && results[ply + 1])) continue;
    if (*before - (1 - *after) >= kDoubtfulLoss && estimate->moves.front() != game.moves()[ply].move)
      moves.push_back({ply, estimate->moves});
  }
  return moves;
}

}  // namespace antibase::analysis
