// Any bytes are either refused with InputError, or are a game that every format which takes it gives back.
#include <cstdlib>

#include "core/input_error.h"
#include "game/saves/save.h"
#include "tests/support/load_game.h"

using namespace antibase;

namespace {

void check_round_trip(const game::Game& game, game::SaveFormat format) {
  const game::Game again = load_game(game::save_game(game, format)).game;
  const bool same = again.position().setup() == game.position().setup() &&
                    again.moves().size() == game.moves().size() && again.clocks() == game.clocks() &&
                    again.outcome() == game.outcome();
  if (!same) std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::optional<game::LoadedGame> loaded;
  try {
    loaded = load_game(std::string(data, data + size));
  } catch (const InputError&) {
    return 0;
  }
  check_round_trip(loaded->game, game::SaveFormat::kPgn);
  check_round_trip(loaded->game, game::usual_format(loaded->game, loaded->format));
  return 0;
}
