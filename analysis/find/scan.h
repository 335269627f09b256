// Finds the positions of a table that meet some conditions. All of it throws MissingAnswer.
#pragma once

#include <functional>
#include <vector>

#include "analysis/find/table_view.h"

namespace antibase::analysis {

// It is given the positions that a batch of placements had, and the number of those, and returns whether to go on.
using TakePositions = std::function<bool(const std::vector<Position>& found, std::size_t placements)>;

// The order is the same on any number of threads. `take` may narrow the conditions' ranges.
void scan_table(probe::TableStore& store, const TableView& view, const Conditions& conditions, int threads,
                const TakePositions& take);

// False if the table's statistics show that no position meets the conditions.
bool may_hold_any(probe::TableStore& store, const TableView& view, const Conditions& conditions);

// A longest win or loss, which a table's statistics name.
struct TableRecord {
  const TableView* view;
  Position position;
  int plies;
};

// For each side to move, and each of the two results that the conditions allow.
std::vector<TableRecord> records_of(probe::TableStore& store, const TableView& view, const Conditions& conditions,
                                    probe::Metric metric);

}  // namespace antibase::analysis
