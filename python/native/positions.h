// Python's positions, which are FENs and python-chess's boards, as the C API has them. All of it needs the GIL.
#pragma once

#include <vector>

#include "core/position.h"
#include "python/native/module.h"

namespace antibase::python {

// In place of a rule set's number: a packed FEN that names none, and so takes those of the tables that probe it; and a
// board of a game that has no tables, such as chess.
inline constexpr int kRulesOfTheTables = -1;
inline constexpr int kOtherGame = -2;

inline constexpr const char* kNoTablesOfGame =
    "there are no tables of this board's game, nor of Chess960's castling; use a chess.variant.AntichessBoard, or give "
    "rules=";

// Of a name. Throws InputError.
int number_of_rules(nb::handle name);

// `rules` is a name, or None for the position's own. A FEN that names none has `usual_rules`, which may be None too.
antibase_position c_position_of(nb::handle position, nb::handle rules, nb::handle usual_rules);

// The start and the position after each move.
std::vector<Position> game_of_text(const std::string& text, const std::string& rules,
                                   const std::string& board = "plain");

}  // namespace antibase::python
