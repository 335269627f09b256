// Which tables a game on a board with power-ups may come to need, and which of them to build next.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/position.h"
#include "probe/format/table_id.h"

namespace antibase {

using TableWeights = std::map<TableId, double>;

// It may say yes of a table that cannot. With any table, it says yes of all that this leads to.
bool may_arise(const TableId& table, const Position& position);

// The chances of the likeliest tables to be the first that the game enters, of those with at most `men`.
TableWeights likely_tables(const Position& position, int men);

// About `seconds` of work on the tables that have most weight for what they still cost, with those that they lead to.
// Each comes after all that it needs, unless that is `built`.
std::vector<TableId> next_tables(const TableWeights& weights, const std::set<TableId>& built, int spawn_limit,
                                 double seconds);

}  // namespace antibase
