// The routes that take a file of games in parts, and list its games. Thread-safe.
#pragma once

#include "app/server/hosted_file.h"
#include "app/server/recently_used.h"
#include "core/words.h"

namespace antibase::app {

class FileRoutes {
 public:
  explicit FileRoutes(const Settings& settings) : settings_(settings) {}

  // `steps` is the rest of the path after /api/files.
  Json route(Words steps, const Request& request);

  // Throws Refusal if the server does not have the file.
  std::shared_ptr<HostedFile> find(std::string_view id);

  // Gives games one after another, and nothing after the last.
  using Games = std::function<std::optional<game::SavedGame>()>;

  // The games of the hosted `file` that the request names, or else of its body. They start at its `game`. The request
  // must outlive the function. Throws InputError if there is no such game, so the first call gives one.
  Games games_of(const Request& request);

 private:
  static constexpr std::size_t kMostFiles = 4;

  const Settings& settings_;
  RecentlyUsed<HostedFile> files_{kMostFiles};
};

}  // namespace antibase::app
