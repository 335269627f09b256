// Works out which tables a request needs, in what order, and whether they fit the machine.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "generator/plan/costs.h"
#include "probe/dependencies.h"

namespace antibase {

// By metric.
using MetricSet = std::array<bool, kMetrics.size()>;

struct BuildRequest {
  std::filesystem::path folder;
  std::vector<TableId> tables;

  // The other two files are read together with wdl, so that is always built.
  MetricSet metrics{true, true, true};
  int threads = 1;
  std::uint64_t memory_bytes = 0;
};

struct Job {
  TableId table;
  MetricSet missing{};
  std::vector<std::size_t> dependencies{};  // earlier jobs

  // All zero if nothing is missing.
  MemoryNeed memory{};
  std::uint64_t disk_bytes = 0;
  double work = 0;

  // A small table is solved by one thread, beside others. A large one is split among all.
  bool large = false;

  bool needs(Metric metric) const { return missing[static_cast<int>(metric)]; }
  bool is_done() const { return missing == MetricSet{}; }
};

struct Plan {
  BuildRequest request;

  // The tables asked for and all that they lead to, those already built too.
  std::vector<Job> jobs;

  int side_by_side = 1;  // small tables at once
  std::uint64_t kept_subtable_bytes = 0;
  std::uint64_t pool_limit_bytes = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::uint64_t disk_bytes = 0;

  std::size_t tables_to_build() const;

  // The memory that a process needs for this job alone.
  std::uint64_t memory_for(const Job& job) const;
};

// Throws OutOfReach if no machine could do it, and FileError for a file that must not be replaced.
Plan make_plan(BuildRequest request);

// Throws OutOfReach if the plan needs more memory than its request allows, or more disk than its folder has.
void check_fit(const Plan& plan);

// Whether the file is there and whole, as far as its header tells. Throws as make_plan does.
bool is_built(const std::filesystem::path& folder, const FileId& file);

// Every table whose men and remaining spawns number at most `men`, for every subset of the board's power-ups.
std::vector<TableId> tables_up_to(int men, const Rules& rules, const Board& board);

}  // namespace antibase
