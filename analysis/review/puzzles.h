// Makes puzzles of the wins that were missed in a game.
#pragma once

#include "analysis/review/game_review.h"
#include "analysis/review/review_cache.h"

namespace antibase::analysis {

struct Puzzle {
  std::size_t ply = 0;

  // Every move that wins. Each of the others is proved not to.
  std::vector<Move> winning;
};

struct Puzzles {
  std::vector<Puzzle> found;

  // The missed wins that are left out, because some move could not be proved either way.
  std::size_t unsettled = 0;
};

// `sides` says whose moves to look at. A puzzle is a position without its game's history. Throws MissingAnswer.
Puzzles find_puzzles(const game::Game& game, const GameReview& review, std::array<bool, 2> sides,
                     const std::function<engine::Prover&()>& prover, const ReviewLimits& limits,
                     const ReviewCache& cache);

// Tells whether a puzzle's position has been met before. Its memory is fixed, so it may forget a rare one.
class SeenPositions {
 public:
  bool is_new(const Position& position) {
    const std::uint64_t hash = position.hash();
    return std::exchange(hashes_[hash % hashes_.size()], hash) != hash;
  }

 private:
  std::vector<std::uint64_t> hashes_ = std::vector<std::uint64_t>(std::size_t{1} << 16);
};

}  // namespace antibase::analysis
