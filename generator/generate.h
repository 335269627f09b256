// The entry point for building tables. Call request_for(), then make_plan(), then generate().
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "generator/plan/plan.h"
#include "generator/schedule/progress.h"
#include "generator/schedule/trace.h"
#include "generator/solver/kernels.h"

namespace antibase::generator {

// The default metrics for partial tables. Their dtw is only a bound, and would more than double the time and the disk
// space that they take.
inline constexpr probe::MetricSet kPartialMetrics{probe::Metric::kWdl, probe::Metric::kDtz};

// The settings of a build, apart from the choice of tables.
struct BuildSettings {
  // Tables are read from all the folders, and built in the first. There must be at least one.
  std::vector<std::filesystem::path> folders;

  // By default all three, or kPartialMetrics for partial tables.
  std::optional<probe::MetricSet> metrics{};

  int threads = 1;
  std::uint64_t memory_bytes = 0;

  // The folder for work that does not fit in memory. If it is empty, that work goes beside each table's files.
  std::filesystem::path scratch{};

  // A partial table does not follow a spawn that would give more than `spawn_limit` men. The default limit is the
  // number of men in the largest table asked for. Setting `spawn_limit` implies `partial`.
  bool partial = false;
  std::optional<int> spawn_limit{};

  bool is_partial() const { return partial || spawn_limit; }
  probe::MetricSet metrics_to_build() const {
    return metrics.value_or(is_partial() ? kPartialMetrics : probe::kAllMetrics);
  }
};

BuildRequest request_for(const BuildSettings& settings, std::vector<probe::TableId> tables);

enum class PartialTables : std::uint8_t { kAsSettingsSay, kStayPartial };

// Returns a request to rebuild those files of these tables that have an older format. It adds a missing metric only if
// the settings name it.
BuildRequest request_to_rewrite(const BuildSettings& settings, std::vector<probe::TableId> tables,
                                PartialTables partial);

struct GenerateHooks {
  ProgressObserver on_progress{};
  Trace* trace = nullptr;

  // If this is null, the build uses the fastest kernels that the processor supports.
  const Kernels* kernels = nullptr;
};

struct BuildSummary {
  std::size_t tables_built = 0;
  std::size_t tables_kept = 0;
  std::uint64_t bytes_written = 0;
};

// Builds the plan's tables. If it ends early for any reason, the finished files are kept and no incomplete table file
// is left. Before any work, it throws OutOfReach if the plan does not fit the machine. Later it may throw WriteError,
// OutOfMemory, or FileError for a subtable.
BuildSummary generate(const Plan& plan, const GenerateHooks& hooks = {});

}  // namespace antibase::generator
