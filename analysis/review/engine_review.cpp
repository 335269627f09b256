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

constexpr int kMostDoubtsTried = 6;
constexpr int kEffortForDoubt = 4;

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
  if (!keep(review_game(game, analyst.prover(), limits, [&](const GameReview& so_far) { keep(so_far, kProofNodes); }),
            0))
    return false;

  // No move is a mistake in a lost position, so the prover tries harder before a move is left marked as doubtful.
  GameReview proved = review.proved;
  int tries = 0;
  for (const DoubtfulMove& move : doubtful_moves(game, review)) {
    if (move.kept || ++tries > kMostDoubtsTried) continue;
    if (auto found = proved_result(analyst.prover(), positions.first(move.ply + 1), limits(kEffortForDoubt)))
      proved.set(move.ply, std::move(*found));
  }
  conclude(game, proved);
  return keep(proved, 0);
}

std::vector<DoubtfulMove> doubtful_moves(const game::Game& game, const EngineReview& review) {
  const std::vector<std::optional<Result>>& results = review.proved.results;
  std::vector<DoubtfulMove> moves;
  for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
    const std::optional<engine::ScoredLine>& estimate = review.estimates[ply];
    const std::optional<double> before = expected_points(review, ply);
    const std::optional<double> after = expected_points(review, ply + 1);
    if (!estimate || !before || !after || (results[ply] && results[ply + 1])) continue;
    const std::vector<Move>& better = results[ply] ? review.proved.lines[ply] : estimate->moves;
    if (*before - (1 - *after) >= kDoubtfulLoss && !better.empty() && better.front() != game.moves()[ply].move)
      moves.push_back({ply, better, results[ply]});
  }
  return moves;
}

void add_results(const game::Game& game, EngineReview& review, const ResultFinder& find) {
  const bool was_complete = review.proved.is_complete;
  add_results(game, review.proved, find);
  review.proved.is_complete = was_complete;
  for (const DoubtfulMove& move : doubtful_moves(game, review)) {
    std::optional<engine::ScoredLine>& estimate = review.estimates[move.ply];
    if (move.kept || !estimate) continue;
    const std::span<const Position> so_far = std::span(game.positions()).first(move.ply + 1);
    std::vector<Position> advised(so_far.begin(), so_far.end());
    advised.push_back(so_far.back().after(move.better.front()));
    if (find(advised).value_or(ProvedResult()).result == Result::kWin) estimate->moves.clear();
  }
}

}  // namespace antibase::analysis
