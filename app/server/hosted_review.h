// A game under review: its record, the variations that the user has tried, and what the searches find. Thread-safe.
#pragma once

#include "analysis/review/engine_review.h"
#include "app/server/task.h"

namespace antibase::app {

class HostedReview {
 public:
  // Loads the game with that number, counted from 1. Throws InputError if it cannot be read or is too long.
  HostedReview(std::shared_ptr<const game::SavedGames> file, std::size_t number, const Rules& usual_rules);

  const std::string& id() const { return id_; }
  const std::shared_ptr<const game::SavedGames>& file() const { return file_; }

  Json record();

  // Replaces the user's variations. Each line of the text is one variation, as moves from the start of the game. Throws
  // InputError.
  void set_variations(std::string_view text);

  // Runs the review on the calling thread. Returns true if it finished, and false if the task was stopped.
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

  // Guards all the members below.
  std::mutex mutex_;
  std::vector<std::vector<Move>> variations_;
  std::shared_ptr<Task> task_;
  analysis::EngineReview review_{game_};
};

}  // namespace antibase::app
