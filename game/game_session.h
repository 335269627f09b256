// A game as people play it: with a clock that runs, undo and flip. The terminal and the browser both use it.
#pragma once

#include <chrono>
#include <functional>

#include "game/saves/save.h"

namespace antibase {

class GameSession {
 public:
  using Now = std::function<std::chrono::steady_clock::time_point()>;

  // The clock starts at once. A side that has to pass does so unasked, here and after every move.
  GameSession(Game game, Machines machines, std::optional<SaveFormat> loaded_as = {},
              Now now = std::chrono::steady_clock::now);

  // With the clocks as they were when the turn began.
  const Game& game() const { return game_; }

  // With the clocks as they are.
  Game snapshot() const;

  const Machines& machines() const { return machines_; }
  const std::optional<SaveFormat>& loaded_as() const { return loaded_as_; }
  bool is_machines_turn() const { return !game_.outcome() && machines_[game_.turn()]; }

  // Ends the game if the side to move has run out of time.
  void look_at_clock();

  // The move must be legal, and the game not over. It is not played if the mover's time has run out.
  void play(Move move);

  // These throw InputError, which says why it cannot be done now.
  void require_humans_turn();
  void undo();
  void flip();
  void resign();

  // No clock runs during the work.
  void off_the_clock(const std::function<void()>& work);

 private:
  Milliseconds turn_so_far() const;
  void start_turn();

  Game game_;
  Machines machines_;
  std::optional<SaveFormat> loaded_as_;
  Now now_;
  std::chrono::steady_clock::time_point turn_start_;
};

// Each is "human" or "engine". If one side alone is named, the other is of the other kind. Throws InputError.
Machines machines_named(const std::optional<std::string>& white, const std::optional<std::string>& black,
                        Machines usual);

// Plays the passes that the rules force.
void pass_if_forced(Game& game);

}  // namespace antibase
