// A match or a round robin. In each round every two entrants play one opening twice, once with each colour.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "game/referee/rating.h"
#include "game/referee/referee.h"

namespace antibase::game {

struct Standing {
  int wins = 0;
  int draws = 0;
  int losses = 0;
  PairCounts pairs{};

  // The value of `pairs` when the sequential test decided. Games that were still running then do not change it.
  std::optional<PairCounts> deciding_pairs{};

  // Its losses by its own fault, such as time or a crash, counted by cause.
  std::map<Cause, int> faults;

  SearchesByMen searches;

  // An engine that has made an illegal move forfeits the rest of its games, and ranks last.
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

  // The opening of a round, counted from 0. It must be thread-safe, and always give the same position for a round.
  std::function<Position(int)> opening{};

  // Only for two entrants. The match ends once the test has decided.
  std::optional<Sprt> sprt{};

  std::int64_t games() const { return std::ssize(entrants) * (std::ssize(entrants) - 1) * rounds; }
};

// Is given each game as it ends, and the standings in the order of the entrants. It is called by one thread at a time.
// If it throws, the tournament stops and play_tournament throws the same.
using GameObserver = std::function<void(const Game&, const std::vector<Standing>&)>;

// Returns the standings in the order of the entrants. Throws InputError, before any game, if an entrant cannot be
// started or cannot play. Once `cancel` is set, it abandons the running games and returns.
std::vector<Standing> play_tournament(const Tournament& tournament, const GameObserver& observer,
                                      std::atomic<bool>& cancel);

}  // namespace antibase::game
