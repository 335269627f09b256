// Reviews any number of games on several threads, in memory that does not grow with their number. What it finds is kept
// in a ReviewCache, so a second run takes up the work of the first.
#pragma once

#include <exception>

#include "analysis/review/puzzles.h"
#include "game/saves/save.h"

namespace antibase::analysis {

// The time for each position if the games are only to be summed up, since there may be tens of thousands.
inline constexpr double kSecondsForSummary = 0.01;

// Returns which sides the player had in a game with these tags. The case of the name does not matter. An empty name
// stands for both sides.
std::array<bool, 2> sides_of_player(const game::GameNotes& heading, std::string_view player);

struct GameToReview {
  game::SavedGame saved;

  // The caller's number for the game's file.
  std::size_t file = 0;

  // The sides whose play is of interest.
  std::array<bool, 2> sides{true, true};
};

struct ReviewedGame {
  struct Findings {
    game::LoadedGame loaded;
    GameReview review;
    Puzzles puzzles{};
  };

  GameToReview source;

  // If the game could not be read or reviewed, there are no findings, and `error` has a std::runtime_error.
  std::optional<Findings> findings{};
  std::exception_ptr error{};
};

// Of these callbacks, only the last two may be called by several threads at once. If one throws, so does
// `review_games`.
struct ManyGames {
  // Returns nothing after the last game.
  std::function<std::optional<GameToReview>()> next;

  // It gets the games in the order in which `next` gave them.
  std::function<void(ReviewedGame&)> take;

  // Tells that another part of a game is done, as the bytes of its text that the part stands for.
  std::function<void(double)> on_progress;

  // Tells that the cache cannot be written.
  std::function<void(const std::runtime_error&)> on_cache_error;

  RulesChoice rules{};

  // For each position. If `is_repeatable` is set, it stands for the nodes that a typical core searches in that time, so
  // the findings do not depend on how busy the machine is.
  double seconds = 0;
  bool is_repeatable = false;

  bool finds_puzzles = false;
  int threads = 1;
  std::uint64_t search_bytes = 0;

  // It must not be null. Once it is set, the games under way are dropped.
  const std::atomic<bool>* stop = nullptr;
};

void review_games(probe::Tablebase& tables, const ManyGames& job);

}  // namespace antibase::analysis
