#include "analysis/proving/adviser.h"

#include "system/parallel.h"

namespace antibase::analysis {

Adviser::Adviser(std::vector<std::filesystem::path> folders, int threads, std::uint64_t memory_bytes)
    : tables_(std::move(folders), memory_bytes / 2), hash_(memory_bytes / 2), histories_(threads) {}

engine::ScoredLine Adviser::best_of(std::span<const Position> line, std::span<const Move> moves, double nodes,
                                    const std::atomic<bool>* stop) {
  const std::size_t threads = histories_.size();
  const engine::SearchSetup setup{.game = line,
                                  .weights = &engine::standard_weights(line.back().rules()),
                                  .hash = &hash_,
                                  .tables = &tables_,
                                  .stop = stop,
                                  .most_nodes = 1 + (static_cast<std::uint64_t>(nodes) / threads)};
  hash_.start_search();
  engine::ScoredLine best;
  system::parallel_for(threads, static_cast<int>(threads), [&](std::size_t number, int /*thread*/) {
    engine::SearchCounters counters;
    engine::Searcher searcher(setup, histories_[number], counters);
    engine::IterativeDeepening deepening(searcher, moves, /*lines=*/1);
    // Every second thread stays a ply ahead, so that they fill the hash table for each other.
    int plies = 1 + static_cast<int>(number % 2);
    while (plies < engine::kMaxDepth && deepening.search_to(plies) && !engine::is_proven(deepening.best().score))
      ++plies;
    if (number == 0) best = deepening.best();
  });
  return best;
}

}  // namespace antibase::analysis
