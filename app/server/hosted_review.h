// A game under review: its record, the variations that the user has tried, and what the searches find. Thread-safe.
#pragma once

#include "analysis/review/engine_review.h"
#include "app/server/task.h"

namespace antibase::app {

class HostedReview {
 public:
  // Of the game with that number. Throws InputError.
  HostedReview(std::shared_ptr<const game::SavedGames> file, std::size_t number, const Rules& usual_rules);

  const std::string& id() const { return id_; }
  const std::shared_ptr<const game::SavedGames>& file() const { return file_; }

  Json record();

  // The text has one line of moves from the start on each of its lines. They take the place of the earlier ones. Throws
  // InputError.
  void set_variations(std::string_view text);

  // The engine estimates every position, and then the prover tries each. Returns whether it came to the end.
  bool search(Task& task, analysis::Analyst& analyst);

  void set_task(std::shared_ptr<Task> task);
  void stop();
  Json findings();

  std::string annotated_pgn();

 private:
  const std::string id_ = random_id();
  const std::shared_ptr<const game::SavedGames> file_;
  const std::size_t number_;
  const game::LoadedGame loaded_;
  const game::Game& game_ = loaded_.game;

  // Guards all below.
  std::mutex mutex_;
  std::vector<std::vector<Move>> variations_;
  std::shared_ptr<Task> task_;
  analysis::EngineReview review_{game_};
};

}  // namespace antibase::app
