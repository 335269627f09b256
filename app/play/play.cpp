// antibase play
#include "app/play/play.h"

namespace antibase::app {

game::Game chosen_start(const Settings& settings, const PlayOptions& options, const game::TimeControls& controls) {
  return game::game_through(settings.positions(options.fen.value_or("startpos")), controls);
}

ExitStatus run_play(const Settings& settings, const PlayOptions& options) {
  (options.script ? play_by_script : play_in_terminal)(settings, options);
  return ExitStatus::kDone;
}

}  // namespace antibase::app
