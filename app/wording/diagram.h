// A position drawn as text.
#pragma once

#include <string>

#include "core/position.h"

namespace antibase::app {

// Draws the position in plain text, with the same letters as a FEN.
std::string diagram(const Position& position, Color bottom = kWhite);

// Draws the position in colour, with the `marked` squares highlighted. It falls back to the plain diagram if standard
// output is not a colour terminal, or NO_COLOR is set.
std::string terminal_diagram(const Position& position, Color bottom, Bitboard marked);

}  // namespace antibase::app
