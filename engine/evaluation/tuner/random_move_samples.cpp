#include "engine/evaluation/tuner/random_move_samples.h"

#include "engine/search/search.h"
#include "system/parallel.h"

namespace antibase::engine {
namespace {

constexpr std::size_t kStartsInABatch = 1024;
constexpr int kSamplesFromAStart = 2;
constexpr std::uint64_t kMostNodesFromAStart = 1000;

// Follows a line to its first position with more than one move, and makes a sample of that, unless it is in check.
std::optional<Sample> sample_in_line(Position position, std::span<const Move> line, Score score) {
  for (const Move move : line) {
    if (legal_moves(position).size() > 1) {
      if (position.in_check(position.turn())) break;
      return Sample{position, expected_points(static_cast<float>(score))};
    }
    position = position.after(move);
    score = -score;
  }
  return std::nullopt;
}

void add_random_move_samples(const Position& start, Searcher& searcher, std::vector<Sample>& samples) {
  const MoveList moves = legal_moves(start);
  if (moves.size() < 2) return;
  const std::vector<int> policy_costs = searcher.root_policy_costs(moves);
  std::uint64_t random_state = start.hash() + samples.size();
  const auto any_move = [&] {
    random_state = folded_product(random_state, 0x9E3779B97F4A7C15);
    return static_cast<int>(random_state % moves.size());
  };
  for (int number = 0; number < kSamplesFromAStart; ++number) {
    // Of two random moves, take the one that the policy prefers.
    const int first = any_move();
    const int second = any_move();
    const Move move = moves[policy_costs[first] <= policy_costs[second] ? first : second];
    const Score score = -searcher.search_move(move, kPly, -kInfinite, kInfinite);
    if (searcher.stopped()) return;
    if (const std::optional<Sample> sample = sample_in_line(start.after(move), searcher.replies(), score))
      samples.push_back(*sample);
  }
}

}  // namespace

std::vector<Sample> random_move_samples(const SelfPlaySetup& setup, std::span<const Sample> starts, int threads) {
  std::vector<std::vector<Sample>> batches((starts.size() + kStartsInABatch - 1) / kStartsInABatch);
  system::parallel_for(batches.size(), threads, [&](std::size_t batch, int /*thread*/) {
    HashTable hash(std::size_t{1} << 14);
    const auto history = std::make_unique<MoveHistory>();
    const std::span<const Sample> rest = starts.subspan(batch * kStartsInABatch);
    for (const Sample& start : rest.first(std::min(rest.size(), kStartsInABatch))) {
      SearchCounters counters;
      Searcher searcher({.game = {&start.position, 1},
                         .weights = setup.weights,
                         .hash = &hash,
                         .tables = start.position.board() == Board{} ? setup.tables : nullptr,
                         .most_nodes = kMostNodesFromAStart},
                        *history, counters);
      add_random_move_samples(start.position, searcher, batches[batch]);
    }
  });
  std::vector<Sample> samples;
  for (const std::vector<Sample>& batch : batches) samples.insert(samples.end(), batch.begin(), batch.end());
  return samples;
}

}  // namespace antibase::engine
