// Plays single games between entrants, and keeps their processes from one game to the next. For one thread.
#pragma once

#include <functional>
#include <map>

#include "game/referee/player.h"

namespace antibase::game {

struct RefereeRules {
  // The least time that a move is charged, however fast it was.
  system::Milliseconds least_charge{0};

  // If set, it is called after each zeroing move. A result, which is for the side to move, ends the game.
  std::function<std::optional<Result>(const Position&)> adjudicate{};

  // The clock that moves are charged by.
  std::function<system::SteadyClock::time_point()> now = system::SteadyClock::now;
};

// Counts of an engine's moves, by how it found them.
struct Searches {
  int all = 0;
  int with_table_hits = 0;

  // The searches without table hits that took less than kInstant, as for a forced move or in a line that is proved.
  static constexpr system::Milliseconds kInstant{10};
  int instant = 0;
};
using SearchesByMen = std::map<int, Searches>;

class Referee {
 public:
  // The rules and the `cancel` flag must outlive it, and so must the entrants of its games.
  Referee(const RefereeRules& rules, const std::atomic<bool>* cancel) : rules_(rules), cancel_(cancel) {}

  // The returned game always has an outcome, whatever the engines do. If one was at fault, the Fault tag explains how.
  // Throws Cancelled.
  Game play(const Position& start, const Entrant& white, const Entrant& black);

  // The counts for the last game, by the number of men on the board.
  const SearchesByMen& searches(Color color) const { return searches_[color]; }

 private:
  void play_move(Game& game, const Entrant& entrant);

  // Runs the work. If the engine fails in it, its process is ended, and it loses the game unless that is already over.
  void forfeit_on_fault(Game& game, Color color, const Entrant& entrant, const std::function<void()>& work);

  const RefereeRules& rules_;
  const std::atomic<bool>* cancel_;
  std::map<const Entrant*, std::unique_ptr<Player>> players_;
  std::array<SearchesByMen, 2> searches_;
};

}  // namespace antibase::game
