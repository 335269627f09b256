// A match or a round robin. In each round every two entrants play one opening twice, once with each colour.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "game/referee/rating.h"
#include "game/referee/referee.h"

namespace antibase {

struct Standing {
  int wins = 0;
  int draws = 0;
  int losses = 0;
  PairCounts pairs{};

  // Its pairs when the sequential test decided. The games that were under way cannot undo that.
  std::optional<PairCounts> deciding_pairs{};

  // Its losses off the board.
  std::map<Cause, int> faults;

  SearchesByMen searches;

  // It made an illegal move, and so forfeits the games that it has left and ranks last.
  bool disqualified() const { return faults.contains(Cause::kIllegalMove); }

  PairCounts tested_pairs() const { return deciding_pairs.value_or(pairs); }

  int games() const { return wins + draws + losses; }
  int points() const { return (3 * wins) + draws; }
};

struct Tournament {
  const Rules* rules = &kAntichess;
  std::vector<Entrant> entrants{};
  int rounds = 1;
  int games_at_once = 1;
  RefereeRules referee{};

  // For a round, counted from 0. Any thread may call it, and it must always give the same.
  std::function<Position(int)> opening{};

  // Between two entrants, it ends the match once it has decided.
  std::optional<Sprt> sprt{};

  std::int64_t games() const { return std::ssize(entrants) * (std::ssize(entrants) - 1) * rounds; }
};

// Given each game as it ends, and the standings by entrant. It is called by one thread at a time, and may throw.
using GameObserver = std::function<void(const Game&, const std::vector<Standing>&)>;

// Throws InputError, before any game, if an entrant cannot be started or cannot play.
// Once `cancel` is set, it drops the games under way and returns.
std::vector<Standing> play_tournament(const Tournament& tournament, const GameObserver& observer,
                                      std::atomic<bool>& cancel);

}  // namespace antibase
