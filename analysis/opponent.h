// The engine as a person's opponent and adviser. One thread at a time may call it.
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
  // Only at full strength does it consult the tables, and use more than one thread.
  Opponent(std::vector<std::filesystem::path> table_folders, int threads, int strength);

  int strength() const { return strength_; }
  void set_strength(int strength);

  // Does not wait. Another thread calls `done` with the move, and does so at once after stop(). The side to move must
  // have a move.
  void start_move(const game::Game& game, std::function<void(Move)> done);
  Move choose_move(const game::Game& game);

  // At full strength, it goes on thinking for a while on the person's turn.
  void keep_thinking(const game::Game& game);

  void stop() { engine_.stop(); }

  // The best line for the side to move. It searches at full strength, whatever strength it plays at.
  engine::ScoredLine hint(const game::Game& game);

 private:
  void play_at(int strength);

  engine::EngineOptions strongest_;
  int strength_ = kFullStrength;
  Random random_{std::random_device()()};
  engine::Engine engine_;
};

}  // namespace antibase::analysis
