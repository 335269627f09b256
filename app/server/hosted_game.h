// A game that the server keeps, with its engine. Thread-safe.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/opponent.h"
#include "app/server/api.h"
#include "app/settings.h"
#include "game/game_session.h"
#include "system/thread_pool.h"

namespace antibase::app {

class HostedGame {
 public:
  HostedGame(std::string id, const Settings& settings, game::GameSession session, int strength);
  ~HostedGame();
  HostedGame(const HostedGame&) = delete;
  HostedGame& operator=(const HostedGame&) = delete;

  const std::string& id() const { return id_; }

  Json state();

  // Takes move, undo, flip, resign, strength or hint, and gives the state after it.
  Json act(std::string_view action, const Request& request);

  Response save(const Request& request);

 private:
  void let_engine_think();
  void add_state(Json& json);

  const std::string id_;
  game::GameSession session_;
  analysis::Opponent opponent_;

  // Counts the changes to the game, so that a move chosen before one is dropped.
  int version_ = 0;

  // Requests and the engine's moves both change the game, so one thread does both. Last, so that it ends first.
  system::WorkerThread events_;
};

}  // namespace antibase::app
