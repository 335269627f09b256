// Plays single games between entrants, and keeps their processes from one game to the next. For one thread.
#pragma once

#include <functional>
#include <map>

#include "game/referee/player.h"

namespace antibase {

struct RefereeRules {
  // A faster move is charged this much.
  Milliseconds least_charge{0};

  // If set, it is asked after each zeroing move for the result of the side to move, and may not know.
  std::function<std::optional<Result>(const Position&)> adjudicate{};

  // The clock that moves are charged by.
  std::function<SteadyClock::time_point()> now = SteadyClock::now;
};

struct Searches {
  int all = 0;
  int with_table_hits = 0;

  // Of the others, those that were over at once, as for a forced move or in a line that is proved.
  static constexpr Milliseconds kInstant{10};
  int instant = 0;
};
using SearchesByMen = std::map<int, Searches>;

class Referee {
 public:
  Referee(const RefereeRules& rules, const std::atomic<bool>* cancel) : rules_(rules), cancel_(cancel) {}

  // The game has an outcome, whatever the engines do. A fault is explained in its Fault tag. Throws Cancelled.
  Game play(const Position& start, const Entrant& white, const Entrant& black);

  // Of the game that was played last.
  const SearchesByMen& searches(Color color) const { return searches_[color]; }

 private:
  void play_move(Game& game, const Entrant& entrant);

  // If the work meets a fault, the entrant loses the game, unless that is over, and its process is ended.
  void forfeit_on_fault(Game& game, Color color, const Entrant& entrant, const std::function<void()>& work);

  const RefereeRules& rules_;
  const std::atomic<bool>* cancel_;
  std::map<const Entrant*, std::unique_ptr<Player>> players_;
  std::array<SearchesByMen, 2> searches_;
};

}  // namespace antibase
