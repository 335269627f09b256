// Converts Python's positions, which are FENs or python-chess boards, to the C API's. A function that takes a Python
// object needs the GIL.
#pragma once

#include <nanobind/ndarray.h>

#include <span>
#include <vector>

#include "core/position.h"
#include "python/native/module.h"

namespace antibase::python {

// Special values for the `rules` field of an antibase_position. kRulesOfTheTables marks a packed FEN that names no
// rules, and takes those of the tablebase that probes it. kOtherGame marks a board of a game that has no tables, such
// as chess.
inline constexpr int kRulesOfTheTables = -1;
inline constexpr int kOtherGame = -2;

inline constexpr const char* kNoTablesOfGame =
    "there are no tables of this board's game, nor of Chess960's castling; use a chess.variant.AntichessBoard, or give "
    "rules=";

// The bytes of an array of antibase_position, which need not be aligned.
using PackedBytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// It needs no GIL. A position that has kRulesOfTheTables is given `usual_rules`.
antibase_position packed_at(const PackedBytes& positions, std::size_t place, int usual_rules);

nb::bytearray bytes_of(std::span<const antibase_position> positions);

// Returns the number of the rule set with this name. Throws InputError.
int number_of_rules(nb::handle name);

// `rules` is the name of a rule set, or None to use the position's own. A FEN that names no rules gets `usual_rules`.
// If that is None too, it gets kRulesOfTheTables.
antibase_position c_position_of(nb::handle position, nb::handle rules, nb::handle usual_rules);

// The start and the position after each move.
std::vector<Position> game_of_text(const std::string& text, const std::string& rules,
                                   const std::string& board = "plain");

}  // namespace antibase::python
