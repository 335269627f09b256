// An engine as the referee sees it, whichever protocol it speaks.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "game/game.h"
#include "system/child_process.h"

namespace antibase::game {

// How to start an engine, and the limits that it plays under.
struct Entrant {
  std::string name{};
  std::vector<std::string> command{};
  std::filesystem::path folder{};
  bool speaks_xboard = false;
  std::vector<std::pair<std::string, std::string>> options{};
  TimeControl control{};
  std::optional<std::int64_t> depth{};
  std::optional<std::int64_t> nodes{};

  // How far it may exceed its time without losing.
  system::Milliseconds margin{0};

  // How long it may take to start, and over a move when it has no clock.
  system::Milliseconds patience{60'000};
};

// The engine has done something that loses the game. Its process must not be used again.
class PlayerFault : public std::runtime_error {
 public:
  PlayerFault(Cause cause, const std::string& what) : std::runtime_error(what), cause_(cause) {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

struct Reply {
  std::string move;               // empty if it resigns
  std::string score_and_depth{};  // as in "+0.35/12"
  bool has_table_hits = false;
};

// A running engine, for one thread. Any call may throw PlayerFault, ProcessEnded or Cancelled. The entrant and the
// `cancel` flag must outlive it.
class Player {
 public:
  Player(const Entrant& entrant, const std::atomic<bool>* cancel)
      : entrant_(entrant), process_(entrant.command, entrant.folder, cancel) {}
  virtual ~Player();
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  // Does the protocol's handshake, and sets the options. Throws InputError if the engine lacks the rules or an option.
  virtual void handshake(const Rules& rules) = 0;

  // Returns once the engine is ready to play.
  virtual void start_game(const Game& game) = 0;

  virtual void ask_for_move(const Game& game) = 0;

  // Returns nothing if no move has come by the deadline.
  virtual std::optional<Reply> await_move(system::Deadline deadline) = 0;

  virtual void end_game(const Game& game) = 0;

  // False if the engine needs a new process for each game.
  virtual bool can_play_again() const { return true; }

 protected:
  const Entrant& entrant() const { return entrant_; }
  void send(std::string_view line);
  std::optional<std::string> receive(system::Deadline deadline) { return process_.read_line(deadline); }

  // Reads a line of an answer that the engine must give. At the deadline it throws PlayerFault, which names `awaited`.
  std::string receive_by(system::Deadline deadline, std::string_view awaited);

 private:
  const Entrant& entrant_;
  system::ChildProcess process_;
};

std::unique_ptr<Player> make_uci_player(const Entrant& entrant, const std::atomic<bool>* cancel);
std::unique_ptr<Player> make_xboard_player(const Entrant& entrant, const std::atomic<bool>* cancel);

// Starts the engine and does the handshake. Throws what Player's calls throw.
std::unique_ptr<Player> start_player(const Entrant& entrant, const Rules& rules, const std::atomic<bool>* cancel);

}  // namespace antibase::game
