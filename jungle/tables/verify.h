// Checks tables against the rules alone. It uses none of the solver's code.
//
// Each value must be the best that its position's moves give. Since the values have distances, only the true ones pass.
// A table's check trusts the tables that its captures lead to, so the check is complete when they all pass.
#pragma once

#include <set>

#include "jungle/tables/tables.h"

namespace antibase::jungle {

struct CheckRequest {
  Folders folders;

  // Their tables are checked. If there are none, all tables in the folders are.
  std::vector<Material> materials{};

  // A deep check is of every value and of the counts. Any other is of a sample from each table.
  bool is_deep = false;
  std::uint64_t sample = 100;
  std::uint64_t seed = 1;

  int threads = 1;
  std::uint64_t memory_bytes = UINT64_MAX;

  // Any thread may call it.
  std::function<void(double share_done, Material table)> on_progress{};
};

struct CheckReport {
  struct Problem {
    std::string text;
    std::optional<Material> to_build;  // the table that would cure it, if it were built again

    bool operator<(const Problem& other) const { return text < other.text; }
  };

  std::size_t sound_tables = 0;
  std::uint64_t positions = 0;  // that were checked in those tables
  std::set<Problem> problems;
};

// Throws TooLittleMemory.
CheckReport check_tables(const CheckRequest& request);

}  // namespace antibase::jungle
