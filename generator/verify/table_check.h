// Proves a table's values from their moves, with the rules in core/ and the probe library. It uses no solver code.
//
// If every position has the best of its moves' values, with the distance one ply longer, then the values are the true
// ones, given that those of the tables below are. Without a dtz or dtw file it can show only that the results agree.
// In a partial table it shows that each win and loss is true, and that no distance is below the true one.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

#include "probe/table_store.h"

namespace antibase::generator {

// The message names the table, the position and both values.
class WrongValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each returns the number of positions checked. They throw WrongValue, or MissingAnswer if a file cannot be used.

// Checks every position, and the statistics. `report` is told the share done, from any thread.
std::uint64_t check_table(probe::TableStore& store, const probe::TableId& table, int threads,
                          const std::function<void(double)>& report = {});
std::uint64_t memory_to_check(const probe::TableId& table);

// Checks random positions that have no capture, in little memory.
std::uint64_t check_sample(probe::TableStore& store, const probe::TableId& table, std::uint64_t positions,
                           std::uint64_t seed, int threads);

}  // namespace antibase::generator
