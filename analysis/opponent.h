// The engine as a person's opponent and adviser. One thread at a time may call it.
#pragma once

#include <functional>

#include "app/commands/commands.h"
#include "core/random_position.h"
#include "engine/engine.h"
#include "game/game.h"

namespace antibase {

struct Hint {
  Move move;
  bool exact;  // the tables know its result

  // As in "Rf3 wins in 32 plies, by the tables".
  std::string words;
};

class Opponent {
 public:
  // Only at full strength does it consult the tables, and use more than one thread.
  Opponent(const Settings& settings, int strength);

  int strength() const { return strength_; }
  void set_strength(int strength);

  // Calls `done` from another thread, sooner if it is stopped. The side to move must have a move.
  void start_move(const Game& game, std::function<void(Move)> done);
  Move choose_move(const Game& game);

  // Uses some of the person's time, at full strength.
  void keep_thinking(const Game& game);

  void stop() { engine_.stop(); }

  // At full strength, whatever it plays at.
  Hint hint(const Game& game);

 private:
  void play_at(int strength);

  EngineOptions strongest_;
  int strength_ = kFullStrength;
  Random random_{std::random_device()()};
  Engine engine_;
};

}  // namespace antibase
