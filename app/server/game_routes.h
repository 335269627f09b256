// The routes that start, load and play games. Thread-safe.
#pragma once

#include "app/server/file_routes.h"
#include "app/server/recently_used.h"
#include "app/settings.h"
#include "core/words.h"
#include "game/game_session.h"

namespace antibase::app {

class HostedGame;

class GameRoutes {
 public:
  GameRoutes(const Settings& settings, FileRoutes& files) : settings_(settings), files_(files) {}

  // `steps` is the rest of the path after /api/games.
  Response route(Words steps, const Request& request);

 private:
  Json load(const Request& request);
  Json host(const std::string& id, game::GameSession session, int strength);
  std::shared_ptr<HostedGame> find(std::string_view id);

  const Settings& settings_;
  FileRoutes& files_;
  RecentlyUsed<HostedGame> games_;
};

}  // namespace antibase::app
