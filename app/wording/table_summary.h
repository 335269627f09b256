// A table's statistics, for the server.
#pragma once

#include "app/output.h"
#include "probe/table_store.h"

namespace antibase {

// As `antibase stats --json` prints them, or null if the table cannot be read.
Json stats_json(TableStore& store, const Rules& rules, const Board& board, Material material);

}  // namespace antibase
