// Works out which tables a request needs, in what order, and whether they fit the machine.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "generator/plan/costs.h"
#include "generator/plan/memory.h"
#include "generator/stream/orders.h"
#include "generator/stream/slices.h"
#include "probe/dependencies.h"
#include "system/disk.h"

namespace antibase {

class Checkpoint;

struct BuildRequest {
  std::filesystem::path folder;
  std::vector<TableId> tables;

  // The other two files are read together with wdl, so that is always built.
  MetricSet metrics = kAllMetrics;
  int threads = 1;
  std::uint64_t memory_bytes = 0;
  const Disk* disk = &real_disk();

  // Built again though their headers are sound. Each stays until its replacement is whole.
  std::set<FileId> damaged{};

  // Whether files of an earlier format are built again, in the same way, whatever their metric.
  bool rewrites = false;

  // The other folders that readers search. They are never written, but a dtz file there may need a wdl file in
  // `folder`.
  std::vector<std::filesystem::path> later_folders{};

  // For partial tables. Whatever it says, no table gets a lower limit than its files in the folder have.
  SpawnLimits spawn_limits{};

  // These get no dtw, whatever `metrics` says. It must hold every table that leads to one of them.
  std::set<TableId> without_dtw{};

  // For what does not fit the memory, and for checkpoints. If it is empty, they go beside each table's files.
  std::filesystem::path scratch{};
  std::chrono::steady_clock::duration checkpoint_pause = std::chrono::minutes(2);

  // With 0, the stream solver does every table that it can.
  double least_slabs_to_stream = kLeastSlabsToStream;

  double least_cubes_of_strip = kLeastCubesOfStrip;

  bool streams(const FileId& solved) const { return is_streamed(solved, least_slabs_to_stream); }
  std::filesystem::path scratch_for(const TableId& table) const {
    return scratch.empty() ? folder / table.folder() : scratch;
  }
  Checkpoint checkpoint_of(const FileId& solved, MetricSet files = {}, int spawn_limit = kNoSpawnLimit) const;

  // Whether the file is there and whole, as far as is known, with at least that limit. Throws as make_plan does.
  bool has(const FileId& file, int spawn_limit) const;

  // The highest of the table's files in the folder, or 0 if it has none.
  int stored_spawn_limit(const TableId& table) const;
};

// A limit that follows no spawn past the men of the largest of these tables.
int spawn_limit_for(std::span<const TableId> tables);

inline SpawnLimits same_spawn_limit(int limit) {
  return [limit](const TableId& /*table*/) { return limit; };
}

struct Job {
  TableId table;
  int spawn_limit = kNoSpawnLimit;
  MetricSet missing{};
  std::vector<std::size_t> dependencies{};  // earlier jobs

  // All zero if nothing is missing.
  MemoryNeed memory{};           // the least
  std::uint64_t page_bytes = 0;  // more, so that its open positions stay out of scratch
  std::uint64_t disk_bytes = 0;
  std::uint64_t scratch_bytes = 0;
  double seconds = 0;  // on one core

  bool needs(Metric metric) const { return missing.contains(metric); }
  bool is_done() const { return missing.empty(); }
  bool is_partial() const { return spawn_limit != kNoSpawnLimit; }
};

// The solution for dtz gives the wdl file too.
constexpr Metric solved_for(Metric file) { return file == Metric::kDtw ? Metric::kDtw : Metric::kDtz; }

// A job's table, solved for dtz or for dtw.
struct Solve {
  std::size_t job;
  Metric metric;
  std::vector<std::size_t> after;  // earlier solves, whose files it reads
  SolveMemory memory;
  double seconds;
  bool streams = false;
};

struct Plan {
  BuildRequest request;

  // The tables asked for and all that they lead to, those already built too.
  std::vector<Job> jobs;

  std::vector<Solve> solves{};

  // If even one thread does not fit, the memory is priced for one, and the request keeps its own number.
  int priced_threads = 1;

  std::uint64_t own_bytes = 0;  // for the plan itself, and its schedule
  MemoryNeed room{};            // for the solves that are under way
  std::uint64_t kept_subtable_bytes = 0;
  std::uint64_t spare_bytes = 0;  // for open positions that would otherwise go to scratch
  std::uint64_t pool_limit_bytes = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::uint64_t disk_bytes = 0;
  std::uint64_t scratch_bytes = 0;  // at the peak
  std::uint64_t spilled_bytes = 0;  // the same without checkpoints, which a build can do without

  std::size_t tables_to_build() const;

  // Right to within about twice.
  double core_seconds() const;
  double seconds() const { return core_seconds() / request.threads; }

  // Of the process, its threads and the plan itself.
  std::uint64_t fixed_bytes() const;

  // With one table at a time, and no subtable kept.
  std::uint64_t least_memory_bytes() const;

  // The memory that a process needs for this job alone.
  std::uint64_t memory_for(const Job& job) const;
};

// It has fewer threads than the request if the memory needs that. Throws OutOfReach if no machine could do it, and
// FileError for a file that must not be replaced.
Plan make_plan(BuildRequest request);

struct ShortOfMemory : OutOfReach {
  ShortOfMemory(const std::string& what, std::optional<std::uint64_t> without_dtw)
      : OutOfReach(what), bytes_without_dtw(without_dtw) {}

  // Set if that would fit.
  std::optional<std::uint64_t> bytes_without_dtw;
};

struct ShortOfDisk : OutOfReach {
  using OutOfReach::OutOfReach;
};

struct ShortOfScratch : OutOfReach {
  using OutOfReach::OutOfReach;
};

// Throws OutOfReach if the plan needs more memory than its request allows.
void check_memory(const Plan& plan);

// The same, or if it needs more disk than its folder or its scratch has.
void check_fit(const Plan& plan);

// The plan's request, less the tables that cannot be built within its memory, and those that lead to them. A table
// whose dtw alone is too large keeps its other metrics.
BuildRequest what_fits(const Plan& plan);

}  // namespace antibase
