// Predicts which tables a game on a board with power-ups may need, and chooses which to build next. It reads no file,
// and is thread-safe.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/position.h"
#include "probe/format/table_id.h"

namespace antibase::generator {

using TableWeights = std::map<probe::TableId, double>;

// False means that the game cannot reach the table from this position. True may be a false alarm. If it is true of a
// table, it is true of every table that this one leads to.
bool may_arise(const probe::TableId& table, const Position& position);

// For the likeliest tables of at most `men` men, the probability that each is the first such table that the game
// enters.
TableWeights likely_tables(const Position& position, int men);

// Chooses about `seconds` of work: the tables with the most weight for their remaining cost, and the tables that they
// depend on. Each comes after all its dependencies, except those in `built`.
std::vector<probe::TableId> next_tables(const TableWeights& weights, const std::set<probe::TableId>& built,
                                        int spawn_limit, double seconds);

}  // namespace antibase::generator
