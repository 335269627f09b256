// antibase probe --list, and play --list
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/game_files.h"
#include "app/output.h"

namespace antibase::app {

ExitStatus run_game_list(const Settings& settings, const std::string& path) {
  GameFile file(path);
  if (!settings.json) file.print_list();
  while (const std::optional<game::SavedGame> saved = file.next())
    print_json({{"game", saved->number}, {"title", saved->title()}});
  return ExitStatus::kDone;
}

}  // namespace antibase::app
