// antibase probe --list, and play --list
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/game_files.h"
#include "app/output.h"

namespace antibase::app {

ExitStatus run_game_list(const Settings& settings, const std::string& path) {
  const GameFile file(path);
  if (!settings.json) print(file.list(file.games().size()));
  for (std::size_t number = 1; settings.json && number <= file.games().size(); ++number) {
    print_json({{"game", number}, {"title", file.games().title(number)}});
  }
  return ExitStatus::kDone;
}

}  // namespace antibase::app
