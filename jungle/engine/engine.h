// Chooses moves, by principal variation search with iterative deepening and quiescence.
#pragma once

#include <atomic>

#include "jungle/engine/hash_table.h"
#include "jungle/game.h"
#include "jungle/tables/tables.h"
#include "system/deadline.h"

namespace antibase::jungle {

// The search ends at the first of these, but not before it has looked at every move once.
struct SearchLimits {
  system::Deadline deadline = system::Deadline::max();
  std::uint64_t nodes = UINT64_MAX;
  const std::atomic<bool>* stop = nullptr;
};

struct Choice {
  // A guess that is this far from 0 is of a win or a loss that has not been proved.
  static constexpr int kDecisive = 9'000;

  Move move;

  // If the search has proved a win or a loss, it lasts at most this long. Otherwise `score` is the engine's guess, on
  // the scale of `evaluate`. Both are for the side to move.
  std::optional<Value> proved{};
  int score = 0;

  int depth = 0;
  std::uint64_t nodes = 0;
};

// For one thread at a time.
class Engine {
 public:
  static constexpr std::size_t kUsualHashBytes = std::size_t{32} << 20;

  // The tables must outlive it.
  explicit Engine(Tables& tables, std::size_t hash_bytes = kUsualHashBytes)
      : tables_(tables), hash_table_(hash_bytes) {}

  // The game's position must have a move. Throws what the tables throw.
  Choice choose(const Game& game, const SearchLimits& limits);

 private:
  Tables& tables_;
  HashTable hash_table_;
};

}  // namespace antibase::jungle
