// A game under review: its record, the variations that the user has tried, and what the searches find. Thread-safe.
#pragma once

#include "analysis/review/engine_review.h"
#include "app/server/proved_positions.h"
#include "app/server/task.h"
#include "game/saves/save.h"

namespace antibase::app {

class HostedReview {
 public:
  // Throws InputError if the game cannot be read or is too long.
  HostedReview(const game::SavedGame& saved, const Rules& usual_rules);

  // It depends only on the game's text and rules, so the browser can keep the user's work under it.
  const std::string& id() const { return id_; }

  Json record() const;

  // Replaces the user's variations. Each line of the text is one variation, as moves from the start of the game. Throws
  // InputError.
  void set_variations(std::string_view text);

  // Runs the review on the calling thread. Returns true if it finished, and false if the task was stopped.
  bool search(Task& task, analysis::Analyst& analyst);

  // Calls `start`, unless the search is running or has finished.
  void search_unless_searched(const std::function<std::shared_ptr<Task>()>& start);
  void stop();

  // Once the search has ended, these two add what other searches have proved.
  Json findings(ProvedPositions& proved);
  std::string annotated_pgn(ProvedPositions& proved);

 private:
  // The caller must hold the mutex.
  Json task_state() const;
  void add_results(ProvedPositions& proved);

  const std::string text_;
  const game::LoadedGame loaded_;
  const game::Game& game_ = loaded_.game;
  const std::string id_;

  // Guards all the members below.
  std::mutex mutex_;
  std::vector<std::vector<Move>> variations_;
  std::shared_ptr<Task> task_;
  analysis::EngineReview review_{game_};
};

}  // namespace antibase::app
