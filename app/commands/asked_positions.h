// Reads the positions that a command is asked about. The argument may be one position as text, a saved game (whose last
// position is taken), or a batch with one position on each line.
#pragma once

#include <functional>
#include <span>

#include "app/commands/commands.h"
#include "core/outcome.h"

namespace antibase::app {

struct AskedPosition {
  // Every position of the game, ending with the one that is asked about.
  std::span<const Position> game;

  // The outcome of a saved game. The position may not show it, as after a resignation.
  std::optional<Outcome> outcome{};

  // In a batch, the prefix for messages about this position, as in "line 3: ". Otherwise it is empty.
  std::string place{};

  bool is_in_batch() const { return !place.empty(); }
};

// Calls `answer` for each position, and returns the most severe status. A bad line in a batch is reported, and the
// remaining lines are still answered. Any other bad input throws InputError.
ExitStatus answer_each(const Settings& settings, const std::string& argument, std::optional<std::size_t> game_number,
                       const std::function<ExitStatus(const AskedPosition&)>& answer);

}  // namespace antibase::app
