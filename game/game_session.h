// A game as people play it: with a clock that runs, undo, flip and steps through its moves. The terminal and the
// browser both use it.
#pragma once

#include <chrono>
#include <functional>

#include "game/saves/save.h"

namespace antibase {

class GameSession {
 public:
  using Now = std::function<std::chrono::steady_clock::time_point()>;

  // The clock starts at once. A side that has to pass does so unasked, here and after every move.
  GameSession(Game game, Machines machines, Now now = std::chrono::steady_clock::now);
  GameSession(LoadedGame loaded, Machines machines);

  // As far as the move that is shown, with the clocks as they were when the turn began.
  const Game& game() const { return game_; }

  // The same, with the clocks as they are.
  Game snapshot() const;

  // With the later moves too.
  Game whole_game() const;

  const Machines& machines() const { return machines_; }
  const std::optional<SaveFormat>& loaded_as() const { return loaded_as_; }
  bool is_machines_turn() const { return !is_looking_back() && !game_.outcome() && machines_[game_.turn()]; }

  // The game in the files that it came from or went to, which a save may replace with no loss.
  const std::vector<GameVersion>& own_versions() const { return own_versions_; }
  void add_own_version(GameVersion version) { own_versions_.push_back(std::move(version)); }

  // Shows the position after this many plies, or the last. Before the last, no clock runs and the engine waits.
  void show_ply(std::size_t ply);
  bool is_looking_back() const { return whole_.has_value(); }
  std::size_t plies() const { return (whole_ ? *whole_ : game_).moves().size(); }

  // Ends the game if the side to move has run out of time.
  void look_at_clock();

  // The move must be legal, and the game not over. It is not played if the mover's time has run out.
  // In place of a later move, it makes a variation of the rest of the game.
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
  void require_last_position() const;
  void branch(Move move, const Game& whole);

  Game game_;
  std::optional<Game> whole_;  // while it is looking back
  Machines machines_;
  std::optional<SaveFormat> loaded_as_;
  std::vector<GameVersion> own_versions_;

  // The plies that were played elsewhere, and one more for a result. A file may be their only record.
  std::size_t foreign_plies_ = 0;

  Now now_;
  std::chrono::steady_clock::time_point turn_start_;
  std::chrono::steady_clock::time_point looked_back_at_;
};

// Each is "human" or "engine". If one side alone is named, the other is of the other kind. Throws InputError.
Machines machines_named(const std::optional<std::string>& white, const std::optional<std::string>& black,
                        Machines usual);

// Plays the passes that the rules force.
void pass_if_forced(Game& game);

}  // namespace antibase
