// A game: a start, and the moves that have been played.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "jungle/position.h"

namespace antibase::jungle {

// In the first two, the side that moved last has won. The others are draws.
enum class Ending : std::uint8_t { kDenEntered, kLastPieceTaken, kNoMove, kRepetition };

class Game {
 public:
  explicit Game(const Position& start = Position::start()) : positions_{start} {}

  // The start, and the position after each move.
  const std::vector<Position>& positions() const { return positions_; }
  const std::vector<Move>& moves() const { return moves_; }
  const Position& position() const { return positions_.back(); }

  // The move must be legal.
  void play(Move move) {
    positions_.push_back(position().after(move));
    moves_.push_back(move);
  }

  // A move must have been played.
  void undo() {
    positions_.pop_back();
    moves_.pop_back();
  }

  std::optional<Ending> ending() const {
    const Position& now = position();
    if (now.is_lost()) return now.occupied(now.turn()) == 0 ? Ending::kLastPieceTaken : Ending::kDenEntered;
    if (now.moves().empty()) return Ending::kNoMove;
    if (std::ranges::count(positions_, now) >= 3) return Ending::kRepetition;
    return std::nullopt;
  }

 private:
  std::vector<Position> positions_;
  std::vector<Move> moves_;
};

}  // namespace antibase::jungle
