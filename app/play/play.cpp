// antibase play
#include "app/play/play.h"

#include <fmt/format.h>

#include "app/output.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "game/saves/save_file.h"

namespace antibase {

LoadedGame load_and_tell(const std::string& path, const Rules& usual) {
  LoadedGame loaded = load_game_file(path, usual);
  for (const std::string& notice : loaded.notices) complain(fmt::format("{}: {}", path, notice));
  return loaded;
}

LoadedGame load_saved_game(const Settings& settings, const std::string& path) {
  LoadedGame loaded = load_and_tell(path, settings.rules());
  if (settings.rules_text && &loaded.game.rules() != &settings.rules()) {
    throw InputError(fmt::format("{} is a game of {}; leave out --rules", path, loaded.game.rules().name));
  }
  return loaded;
}

Position chosen_start(const Settings& settings, const PlayOptions& options) {
  return options.fen ? settings.position(*options.fen) : start_position(settings.rules(), settings.board());
}

ExitStatus run_play(const Settings& settings, const PlayOptions& options) {
  (options.script ? play_by_script : play_in_terminal)(settings, options);
  return ExitStatus::kDone;
}

}  // namespace antibase
