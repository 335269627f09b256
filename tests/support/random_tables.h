// Seeded small boards, and tables on them that are quick to build and to check.
#pragma once

#include <random>

#include "core/position.h"
#include "probe/format/table_id.h"

namespace antibase {

// Returns a board that is all holes except for a small rectangle. It is often symmetric, and has up to two power-ups.
Board random_board(std::mt19937_64& random);

// Returns a table on a random board, of up to five men. It prefers more men, if the table is still quick to check.
probe::TableId random_table(const Rules& rules, std::mt19937_64& random);

// Returns a table that the stream solver can build. It is quick to build with `men` as the spawn limit.
probe::TableId random_table_to_stream(const Rules& rules, int men, bool has_pawns, std::mt19937_64& random);

// Places the table's men at random. Empty if they do not fit, or the position is illegal or has no legal move.
std::optional<Position> random_position_of(const probe::TableId& table, const Rules& rules, std::mt19937_64& random);

// Returns a table of three or four men in which a spawn can add another. Its full tables are quick to build.
probe::TableId random_table_with_spawns(const Rules& rules, std::mt19937_64& random);

}  // namespace antibase
