// The positions that a command is asked about: one as text, the end of a saved game, or one for each line of a batch.
#pragma once

#include <functional>
#include <span>

#include "app/commands/commands.h"
#include "core/outcome.h"

namespace antibase::app {

struct AskedPosition {
  // From the start to the position itself.
  std::span<const Position> game;

  // Of a saved game, which may have ended off the board.
  std::optional<Outcome> outcome{};

  // In a batch, it starts each message.
  std::string place{};

  bool is_in_batch() const { return !place.empty(); }
};

// Returns the gravest status. A bad line of a batch is reported, and does not stop the rest.
ExitStatus answer_each(const Settings& settings, const std::string& argument, std::optional<std::size_t> game_number,
                       const std::function<ExitStatus(const AskedPosition&)>& answer);

}  // namespace antibase::app
