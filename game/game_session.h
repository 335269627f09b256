// A game as people play it: with running clocks, undo, changing sides, and stepping through the moves. The terminal and
// the browser both use it. It is not thread-safe.
#pragma once

#include <chrono>
#include <functional>

#include "game/saves/save.h"

namespace antibase::game {

class GameSession {
 public:
  using Now = std::function<std::chrono::steady_clock::time_point()>;

  // The clock starts at once. A forced pass is played automatically, here and after every move.
  GameSession(Game game, Machines machines, Now now = std::chrono::steady_clock::now);
  GameSession(LoadedGame loaded, Machines machines);

  // The game up to the move that is shown, with the clocks as they were when the turn began.
  const Game& game() const { return game_; }

  // Like game(), but with the clocks as they are now.
  Game snapshot() const;

  // Like snapshot(), but with all the moves, even while an earlier position is shown.
  Game whole_game() const;

  const Machines& machines() const { return machines_; }
  const std::optional<SaveFormat>& loaded_as() const { return loaded_as_; }
  bool is_machines_turn() const { return !is_looking_back() && !game_.outcome() && machines_[game_.turn()]; }

  // This game as it stands in the files that it was loaded from or saved to. A save may replace those without loss.
  const std::vector<GameVersion>& own_versions() const { return own_versions_; }
  void add_own_version(GameVersion version) { own_versions_.push_back(std::move(version)); }

  // Shows the position after this many plies, or the last if there are fewer. While an earlier position is shown, no
  // clock runs and the engine does not move.
  void show_ply(std::size_t ply);
  bool is_looking_back() const { return whole_.has_value(); }
  std::size_t plies() const { return (whole_ ? *whole_ : game_).moves().size(); }

  // Ends the game if the side to move has run out of time.
  void check_clock();

  // The move must be legal, and the game not over. It is not played if the mover's time has run out. While an earlier
  // position is shown, the game's own next move only steps forward, and any other turns the rest of the game into a
  // variation.
  void play(Move move);

  // These throw InputError, which says why they cannot be done now. `flip` has the person and the engine change sides.
  void require_humans_turn();
  void undo();
  void flip();
  void resign();

  // Runs the work, and charges its time to neither side.
  void off_the_clock(const std::function<void()>& work);

 private:
  system::Milliseconds turn_so_far() const;
  void start_turn();
  void require_last_position() const;
  void branch(Move move, const Game& whole);

  Game game_;
  std::optional<Game> whole_;  // while it is looking back
  Machines machines_;
  std::optional<SaveFormat> loaded_as_;
  std::vector<GameVersion> own_versions_;

  // How many plies were played outside this program, plus one if the game had a result. The file may be their only
  // record, so an undo of any of them forgets `own_versions_`.
  std::size_t imported_plies_ = 0;

  Now now_;
  std::chrono::steady_clock::time_point turn_start_;
  std::chrono::steady_clock::time_point looked_back_at_;
};

// Reads who plays each side, "human" or "engine". If only one side is given, the other is the opposite, and if neither
// is, the result is `usual`. Throws InputError.
Machines machines_named(const std::optional<std::string>& white, const std::optional<std::string>& black,
                        Machines usual);

// Plays a pass if that is the only legal move.
void pass_if_forced(Game& game);

}  // namespace antibase::game
