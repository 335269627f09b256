// Python's positions, which are FENs and python-chess's boards, as the C API has them. All of it needs the GIL.
#pragma once

#include <vector>

#include "core/position.h"
#include "python/native/module.h"

namespace antibase {

// `rules` is a name, or None for the position's own. A FEN that names none has `usual_rules`.
antibase_position c_position_of(nb::handle position, nb::handle rules, nb::handle usual_rules);

// The start and the position after each move.
std::vector<Position> game_of_text(const std::string& text, const std::string& rules,
                                   const std::string& board = "plain");

}  // namespace antibase
