// Asks the engine's search for the best move in positions of a long proof. Not thread-safe.
#pragma once

#include <deque>

#include "engine/search/iterative_deepening.h"

namespace antibase::analysis {

class Adviser {
 public:
  // Throws std::bad_alloc.
  Adviser(std::vector<std::filesystem::path> folders, int threads, std::uint64_t memory_bytes);

  // Returns the best of `moves` in the line's last position, after about `nodes` nodes on all the threads together.
  // `stop` may be null.
  engine::ScoredLine best_of(std::span<const Position> line, std::span<const Move> moves, double nodes,
                             const std::atomic<bool>* stop);

 private:
  engine::SearchTables tables_;
  engine::HashTable hash_;
  std::deque<engine::MoveHistory> histories_;
};

}  // namespace antibase::analysis
