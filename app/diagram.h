// A position drawn as text.
#pragma once

#include <string>

#include "core/position.h"

namespace antibase {

// White is at the bottom, and each square has its letter in a FEN.
std::string diagram(const Position& position);

}  // namespace antibase
