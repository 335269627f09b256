// A position drawn as text.
#pragma once

#include <string>

#include "core/position.h"

namespace antibase::app {

// Each square has its letter in a FEN.
std::string diagram(const Position& position, Color bottom = kWhite);

// In colour, with some squares marked, if the standard output is a terminal and NO_COLOR is not set. Else it is plain.
std::string terminal_diagram(const Position& position, Color bottom, Bitboard marked);

}  // namespace antibase::app
