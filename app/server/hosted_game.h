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

  // Performs an action (move, undo, flip, resign, strength or hint), and returns the new state. Throws Refusal for an
  // unknown action, or if the request's `version` is not the game's. Throws InputError for an illegal move.
  Json act(std::string_view action, const Request& request);

  Response save(const Request& request);

 private:
  void let_engine_think();
  game::Game game_to_save() const;
  void add_state(Json& json);

  const std::string id_;
  game::GameSession session_;
  analysis::Opponent opponent_;

  // Incremented on every change to the game, so that a move which the engine chose for an older state is discarded.
  int version_ = 0;

  // Both requests and the engine's moves change the game, so they all run on this one thread and need no lock. It is
  // declared last, so that it is joined before the other members are destroyed.
  system::WorkerThread events_;
};

}  // namespace antibase::app
