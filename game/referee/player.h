// An engine as the referee sees it, whichever protocol it speaks.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "game/game.h"
#include "system/child_process.h"

namespace antibase {

struct Entrant {
  std::string name{};
  std::vector<std::string> command{};
  std::filesystem::path folder{};
  bool speaks_xboard = false;
  std::vector<std::pair<std::string, std::string>> options{};
  TimeControl control{};
  std::optional<std::int64_t> depth{};
  std::optional<std::int64_t> nodes{};

  // How far it may overstep its clock without losing.
  Milliseconds margin{0};

  // How long it may take to start, and over a move when it has no clock.
  Milliseconds patience{60'000};
};

// It has lost the game, and its process is not to be used again.
class PlayerFault : public std::runtime_error {
 public:
  PlayerFault(Cause cause, const std::string& what) : std::runtime_error(what), cause_(cause) {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

struct Reply {
  std::string move;       // empty if it resigns
  std::string opinion{};  // its score and depth, as in "+0.35/12"
  bool has_table_hits = false;
};

// Every call throws PlayerFault, ProcessEnded and Cancelled.
class Player {
 public:
  Player(const Entrant& entrant, const std::atomic<bool>* cancel)
      : entrant_(entrant), process_(entrant.command, entrant.folder, cancel) {}
  virtual ~Player();
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  // Throws InputError if it lacks the rules or one of its options.
  virtual void greet(const Rules& rules) = 0;

  // Returns once it is ready.
  virtual void start_game(const Game& game) = 0;

  virtual void ask_for_move(const Game& game) = 0;

  // Empty at the deadline.
  virtual std::optional<Reply> await_move(Deadline deadline) = 0;

  virtual void end_game(const Game& game) = 0;

  // If not, each game needs a new process.
  virtual bool can_play_again() const { return true; }

 protected:
  const Entrant& entrant() const { return entrant_; }
  void send(std::string_view line);
  std::optional<std::string> receive(Deadline deadline) { return process_.read_line(deadline); }

  // For the lines of an answer that it must give. `awaited` names that answer.
  std::string receive_by(Deadline deadline, std::string_view awaited);

 private:
  const Entrant& entrant_;
  ChildProcess process_;
};

std::unique_ptr<Player> make_uci_player(const Entrant& entrant, const std::atomic<bool>* cancel);
std::unique_ptr<Player> make_xboard_player(const Entrant& entrant, const std::atomic<bool>* cancel);

// Starts its process, and greets it.
std::unique_ptr<Player> start_player(const Entrant& entrant, const Rules& rules, const std::atomic<bool>* cancel);

}  // namespace antibase
