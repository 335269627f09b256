#include "app/commands/hint_file.h"

#include <fmt/format.h>

#include "app/game_files.h"

namespace antibase::app {
namespace {

// Unlike other games, hints are all kept in memory.
constexpr std::size_t kMostHintBytes = std::size_t{8} << 20;

void add_hints(analysis::Hints& hints, Position position, std::span<const game::PlayedMove> moves) {
  for (const game::PlayedMove& played : moves) {
    hints.add(position, played.move);
    for (const game::Variation& variation : played.annotation.variations) add_hints(hints, position, variation.moves);
    position = position.after(played.move);
  }
}

}  // namespace

analysis::Hints read_hints(const Settings& settings, const std::string& path) {
  GameFile file(path);
  analysis::Hints hints;
  std::size_t bytes = 0;
  while (const std::optional<game::SavedGame> saved = file.next()) {
    bytes += saved->text.size();
    if (bytes > kMostHintBytes)
      throw InputError(fmt::format("{}: a file of hints may have at most {} MiB", path, kMostHintBytes >> 20));
    const game::Game game = file.load(*saved, settings).game;
    add_hints(hints, game.start(), game.moves());
  }
  return hints;
}

}  // namespace antibase::app
