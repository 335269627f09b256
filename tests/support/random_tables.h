// Seeded small boards, and tables on them that are quick to build and to check.
#pragma once

#include <random>

#include "core/position.h"
#include "probe/format/table_id.h"

namespace antibase {

// A few squares in a window of the board, often with a symmetry, and up to two power-ups.
Board random_board(std::mt19937_64& random);

// It tries the most men first.
probe::TableId random_table(const Rules& rules, std::mt19937_64& random);

// The stream solver can do it. If it is partial, it is quick to build with its own men as the spawn limit.
probe::TableId random_table_to_stream(const Rules& rules, int men, bool has_pawns, std::mt19937_64& random);

// Empty if the men do not make a game that goes on.
std::optional<Position> random_position_of(const probe::TableId& table, const Rules& rules, std::mt19937_64& random);

// It has three men or four, and a spawn could make more. Its full tables are quick to build.
probe::TableId random_table_with_spawns(const Rules& rules, std::mt19937_64& random);

}  // namespace antibase
