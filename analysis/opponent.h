// Opponent owns an engine that plays against a person and gives hints. Only one thread at a time may call it.
#pragma once

#include <functional>

#include "core/random_position.h"
#include "engine/engine.h"
#include "game/game.h"

namespace antibase::analysis {

// The engine plays at a strength from 1 to this.
inline constexpr int kFullStrength = 6;

class Opponent {
 public:
  // The engine uses the tables, and more than one thread, only at full strength. The constructor and set_strength throw
  // InputError if the strength is out of range.
  Opponent(std::vector<std::filesystem::path> table_folders, int threads, int strength);

  int strength() const { return strength_; }
  void set_strength(int strength);

  // A save keeps the strength in a tag. A game without a valid one leaves the strength as it is.
  void record_strength_in(game::Game& game) const;
  void adopt_strength_of(const game::Game& game) { strength_ = strength_of(game).value_or(strength_); }
  static std::optional<int> strength_of(const game::Game& game);

  // Starts a search and returns at once. Another thread calls `done` with the move when the search ends, which stop()
  // makes it do immediately. The side to move must have a legal move.
  void start_move(const game::Game& game, std::function<void(Move)> done);
  Move choose_move(const game::Game& game);

  // Ponders for a limited time on the person's turn. It does nothing below full strength.
  void keep_thinking(const game::Game& game);

  void stop() { engine_.stop(); }

  // Returns the best line for the side to move. This search is always at full strength.
  engine::ScoredLine hint(const game::Game& game);

 private:
  void play_at(int strength);

  engine::EngineOptions strongest_;
  int strength_ = kFullStrength;
  Random random_{std::random_device()()};
  engine::Engine engine_;
};

}  // namespace antibase::analysis
