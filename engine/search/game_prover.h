// The prover's part in a game. Between a search's iterations it looks for a forced win, or for a forced loss after the
// move that the search likes. Thread-safe.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "engine/prover/prover.h"
#include "engine/search/search_report.h"
#include "engine/search/search_tables.h"

namespace antibase {

// The lines that it gives are proved, and start at the game's last position. A table that cannot be used ends a try,
// and leaves a notice with the tables.
class GameProver {
 public:
  // `tables` may be null.
  GameProver(std::shared_ptr<SearchTables> tables, std::uint64_t memory_bytes)
      : tables_(std::move(tables)), memory_bytes_(memory_bytes) {}

  bool is_made_for(const std::shared_ptr<SearchTables>& tables, std::uint64_t memory_bytes) const {
    return tables == tables_ && memory_bytes == memory_bytes_;
  }

  // A win that is part of an earlier proof.
  std::optional<ScoredLine> known_win(std::span<const Position> game);

  // A win if the search's best line looks good, and else that line's refutation. It takes a share of the search's
  // nodes.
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

  // It is made once it is needed, for these rules and holes.
  std::optional<Prover> prover_;
  const Rules* rules_ = nullptr;
  Bitboard holes_ = 0;
};

}  // namespace antibase
