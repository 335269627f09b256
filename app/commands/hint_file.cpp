#include "app/commands/hint_file.h"

#include "app/game_files.h"

namespace antibase::app {
namespace {

void add_hints(analysis::Hints& hints, Position position, std::span<const game::PlayedMove> moves) {
  for (const game::PlayedMove& played : moves) {
    hints.add(position, played.move);
    for (const game::Variation& variation : played.annotation.variations) add_hints(hints, position, variation.moves);
    position = position.after(played.move);
  }
}

}  // namespace

analysis::Hints read_hints(const Settings& settings, const std::string& path) {
  const GameFile file(path);
  analysis::Hints hints;
  for (std::size_t number = 1; number <= file.games().size(); ++number) {
    const game::Game game = file.load(number, settings).game;
    add_hints(hints, game.start(), game.moves());
  }
  return hints;
}

}  // namespace antibase::app
