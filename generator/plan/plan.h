// Works out which tables a request needs, in what order, and whether they fit the machine. Planning reads the headers
// of the folder's files, and changes nothing.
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

namespace antibase::generator {

class Checkpoint;

// What an export adds to the cost of a solve. The plan is handed these functions, so that a program that never exports,
// such as the engine, does not contain the exporter.
struct ExportCosts {
  // Raises the estimate of a solve for dtz to cover its listing, and the conversion that follows it.
  void (*add_memory)(SolveMemory& memory, const probe::TableId& table, bool streams, int threads);
  // The buffers of one thread that works on a conversion.
  std::uint64_t (*thread_bytes)(const probe::TableId& table);
  // The time of a conversion on one core. It is only for weighing the tables' progress.
  double (*seconds)(const probe::TableId& table);
};

struct BuildRequest {
  std::filesystem::path folder;
  std::vector<probe::TableId> tables;

  // The wdl file is always built, since the other two cannot be used without it.
  probe::MetricSet metrics = probe::kAllMetrics;
  int threads = 1;
  std::uint64_t memory_bytes = 0;
  const system::Disk* disk = &system::real_disk();

  // These files are built again even though their headers are sound. Each stays in place until its replacement is
  // complete.
  std::set<probe::FileId> damaged{};

  // Whether files that are not in the current format are built again too, even if `metrics` does not name their metric.
  bool rewrites = false;

  // The other folders that readers search. They are never written, but a dtz file there may need a wdl file in
  // `folder`.
  std::vector<std::filesystem::path> later_folders{};

  // If set, it gives the spawn limits of partial tables. A table never gets a lower limit than its files in the folder
  // already have.
  probe::SpawnLimits spawn_limits{};

  // These tables get no dtw file, whatever `metrics` says. The set must also hold every table that leads to one of
  // them.
  std::set<probe::TableId> without_dtw{};

  // The folder for checkpoints, and for data that does not fit in memory. If it is empty, each table's own folder is
  // used.
  std::filesystem::path scratch{};
  std::chrono::steady_clock::duration checkpoint_pause = std::chrono::minutes(2);

  // It is set for an export, which solves each table again and writes a listing (see solver/listing.h). An export reads
  // subtables from all the folders, and writes to none of them.
  const ExportCosts* export_costs = nullptr;
  // The size from which a table goes to the stream solver. With 0, that solver does every table that it can.
  double least_slabs_to_stream = kLeastSlabsToStream;

  double least_cubes_of_strip = kLeastCubesOfStrip;

  bool is_export() const { return export_costs != nullptr; }
  bool streams(const probe::FileId& solved) const { return is_streamed(solved, least_slabs_to_stream); }
  std::filesystem::path scratch_for(const probe::TableId& table) const {
    return scratch.empty() ? folder / table.folder() : scratch;
  }
  Checkpoint checkpoint_of(const probe::FileId& solved, probe::MetricSet files = {},
                           int spawn_limit = probe::kNoSpawnLimit) const;

  // Whether the folder has this file in a state that needs no building: its header is sound, its spawn limit is high
  // enough, and it is not to be replaced. Throws FileError for a file that must not be overwritten.
  bool has(const probe::FileId& file, int spawn_limit) const;

  // The highest spawn limit among the table's files in the folder, or 0 if it has none.
  int stored_spawn_limit(const probe::TableId& table) const;
};

// The spawn limit that allows no more men than the largest of these tables has.
int spawn_limit_for(std::span<const probe::TableId> tables);

inline probe::SpawnLimits same_spawn_limit(int limit) {
  return [limit](const probe::TableId& /*table*/) { return limit; };
}

// One table of a plan, with the files that it lacks and the estimated cost of building them.
struct Job {
  probe::TableId table;
  int spawn_limit = probe::kNoSpawnLimit;
  probe::MetricSet missing{};
  std::vector<std::size_t> dependencies{};  // indexes of earlier jobs in the plan

  // These estimates are all zero if no file is missing.
  MemoryNeed memory{};           // the least that it can be built with
  std::uint64_t page_bytes = 0;  // the extra memory that would keep its open positions out of scratch
  std::uint64_t disk_bytes = 0;
  std::uint64_t scratch_bytes = 0;
  double seconds = 0;  // on one core

  bool needs(probe::Metric metric) const { return missing.contains(metric); }
  bool is_done() const { return missing.empty(); }
  bool is_partial() const { return spawn_limit != probe::kNoSpawnLimit; }
};

// The metric of the solve that writes this file. Solving for dtz gives the wdl file too.
constexpr probe::Metric solved_for(probe::Metric file) {
  return file == probe::Metric::kDtw ? probe::Metric::kDtw : probe::Metric::kDtz;
}

// A job's table, solved for dtz or for dtw.
struct Solve {
  std::size_t job;
  probe::Metric metric;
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

  // The number of threads that the memory estimates assume. If even one thread does not fit, this is 1, and the request
  // keeps its own number.
  int priced_threads = 1;

  std::uint64_t own_bytes = 0;            // for the plan itself, and its schedule
  std::uint64_t export_thread_bytes = 0;  // for each thread's buffers
  MemoryNeed room{};                      // for the solves that are under way
  std::uint64_t kept_subtable_bytes = 0;
  std::uint64_t spare_bytes = 0;  // for open positions that would otherwise go to scratch
  std::uint64_t pool_limit_bytes = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::uint64_t disk_bytes = 0;
  std::uint64_t scratch_bytes = 0;  // at the peak
  std::uint64_t spilled_bytes = 0;  // the same without checkpoints, which a build can do without

  std::size_t tables_to_build() const;

  // An estimate, which is right to within a factor of about two.
  double core_seconds() const;
  double seconds() const { return core_seconds() / request.threads; }

  // The memory of the process, its threads and the plan itself.
  std::uint64_t fixed_bytes() const;

  // The memory needed to build one table at a time, with no subtable cached.
  std::uint64_t least_memory_bytes() const;

  // The memory that a process needs for this job alone.
  std::uint64_t memory_for(const Job& job) const;
};

// The plan has fewer threads than the request if that is needed to fit the memory. Throws OutOfReach if no machine
// could build the tables, and FileError for a file that must not be overwritten, such as a misplaced or newer one.
Plan make_plan(BuildRequest request);

// A plan for the request's tables and those below them, in which `files_to_make` says what each table lacks. It is told
// how much of the plan came before that table.
Plan make_plan(BuildRequest request,
               const std::function<probe::MetricSet(const probe::TableId&, double share_done)>& files_to_make);

struct ShortOfMemory : probe::OutOfReach {
  ShortOfMemory(const std::string& what, std::optional<std::uint64_t> without_dtw)
      : probe::OutOfReach(what), bytes_without_dtw(without_dtw) {}

  // The memory needed without the dtw files. It is set only if that would fit.
  std::optional<std::uint64_t> bytes_without_dtw;
};

struct ShortOfDisk : probe::OutOfReach {
  using probe::OutOfReach::OutOfReach;
};

struct ShortOfScratch : probe::OutOfReach {
  using probe::OutOfReach::OutOfReach;
};

// Throws OutOfReach if the plan needs more memory than its request allows.
void check_memory(const Plan& plan);

// Like `check_memory`, but it also throws ShortOfDisk or ShortOfScratch if the free space is clearly too small.
void check_fit(const Plan& plan);

// The plan's request, less the tables that cannot be built within its memory, and those that lead to them. A table
// whose dtw alone is too large keeps its other metrics.
BuildRequest what_fits(const Plan& plan);

}  // namespace antibase::generator
