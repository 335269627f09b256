// Finds the positions of one table that meet some conditions. Every function here may throw MissingAnswer.
#pragma once

#include <functional>
#include <vector>

#include "analysis/find/table_view.h"

namespace antibase::analysis {

// Receives the matching positions from one batch, and the number of placements in that batch. Returns false to stop the
// scan.
using TakePositions = std::function<bool(const std::vector<Position>& found, std::size_t placements)>;

// Calls `take` on the calling thread, in an order that does not depend on the number of threads. `take` may narrow the
// ranges in `conditions`, which then apply to the later batches.
void scan_table(probe::TableStore& store, const TableView& view, const Conditions& conditions, int threads,
                const TakePositions& take);

// False if the table's statistics show that no position meets the conditions.
bool may_hold_any(probe::TableStore& store, const TableView& view, const Conditions& conditions);

// A table's longest win or loss, as recorded in its statistics.
struct TableRecord {
  const TableView* view;
  Position position;
  int plies;
};

// Returns the longest win and the longest loss for each side to move, leaving out results that the conditions disallow.
std::vector<TableRecord> records_of(probe::TableStore& store, const TableView& view, const Conditions& conditions,
                                    probe::Metric metric);

}  // namespace antibase::analysis
