// Moves as a player types and reads them in the terminal.
#pragma once

#include <string>
#include <vector>

#include "core/position.h"

namespace antibase::app {

std::vector<std::string> legal_sans(const Position& position);

// For a line that is no command. Throws InputError.
Move typed_move(const Position& position, std::string_view text);

// As in "White plays e3."
std::string played_text(const Position& position, Move move);

}  // namespace antibase::app
