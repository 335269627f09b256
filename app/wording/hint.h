// The engine's advice to a player.
#pragma once

#include <string>

#include "core/position.h"
#include "engine/search/search_report.h"

namespace antibase::app {

// As in "Rf3 wins in 32 plies, by the tables".
std::string hint_in_words(const Position& position, const engine::ScoredLine& line);

}  // namespace antibase::app
