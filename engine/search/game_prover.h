// Runs the proof-number search during a game, and remembers its proofs from move to move.
//
// Between iterations, the main search thread gives it a share of its nodes. If the score is high, it looks for a forced
// win, and gets more nodes the higher the score. If the score is low, it tries to refute the best move, so that the
// search can choose another. It keeps the proof of a win, or the hardest parts of one that is too large, and the engine
// follows that until the search or the tables know a quicker win. A search with a limit on depth, nodes or mate does
// not use it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "engine/prover/prover.h"
#include "engine/search/search_report.h"
#include "engine/search/search_tables.h"

namespace antibase::engine {

// Thread-safe: calls run one at a time. Every line that it returns is proved, and starts at the game's last position.
// If a table's file cannot be used, the call returns nothing and leaves a notice with the tables.
class GameProver {
 public:
  // `tables` may be null.
  GameProver(std::shared_ptr<SearchTables> tables, std::uint64_t memory_bytes)
      : tables_(std::move(tables)), memory_bytes_(memory_bytes) {}

  bool is_made_for(const std::shared_ptr<SearchTables>& tables, std::uint64_t memory_bytes) const {
    return tables == tables_ && memory_bytes == memory_bytes_;
  }

  // Returns a win if an earlier proof covers this position. It does not search.
  std::optional<ScoredLine> known_win(std::span<const Position> game);

  // Tries to prove a win if `best` scores high, or to refute its first move if it scores low. Returns the proved line,
  // if there is one. Its budget is a fraction of `search_nodes`.
  std::optional<ScoredLine> try_to_prove(std::span<const Position> game, const ScoredLine& best,
                                         std::uint64_t search_nodes, const std::atomic<bool>* stop = nullptr);

 private:
  std::optional<ScoredLine> find_win(std::span<const Position> game, const ProofSearchLimits& limits);
  std::optional<ScoredLine> refute(std::span<const Position> game, Move move, const ProofSearchLimits& limits);
  void reset_if_game_differs(const Position& position);
  SearchTables& tables() { return tables_ ? *tables_ : no_tables_; }

  const std::shared_ptr<SearchTables> tables_;
  const std::uint64_t memory_bytes_;
  SearchTables no_tables_{{}, 0};
  std::mutex mutex_;

  // Created on first use, and valid only for these rules and holes.
  std::optional<Prover> prover_;
  const Rules* rules_ = nullptr;
  Bitboard holes_ = 0;
};

}  // namespace antibase::engine
