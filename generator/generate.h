// The one way from a user's wishes to built tables: request_for(), then make_plan(), then generate().
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "generator/plan/plan.h"
#include "generator/schedule/progress.h"
#include "generator/schedule/trace.h"
#include "generator/solver/kernels.h"

namespace antibase::generator {

// What partial tables get by default. Their dtw is only a bound, and would more than double their time and their disk.
inline constexpr probe::MetricSet kPartialMetrics{probe::Metric::kWdl, probe::Metric::kDtz};

// How to build, whatever the tables are.
struct BuildSettings {
  // Tables are built in the first. There must be one.
  std::vector<std::filesystem::path> folders;

  // By default all three, or kPartialMetrics for partial tables.
  std::optional<probe::MetricSet> metrics{};

  int threads = 1;
  std::uint64_t memory_bytes = 0;

  // If it is empty, work that does not fit the memory goes beside each table's files.
  std::filesystem::path scratch{};

  // Partial tables follow no spawn past `spawn_limit` men. Without one, the limit is the men of the largest table asked
  // for. A limit makes the tables partial by itself.
  bool partial = false;
  std::optional<int> spawn_limit{};

  bool is_partial() const { return partial || spawn_limit; }
  probe::MetricSet metrics_to_build() const {
    return metrics.value_or(is_partial() ? kPartialMetrics : probe::kAllMetrics);
  }
};

BuildRequest request_for(const BuildSettings& settings, std::vector<probe::TableId> tables);

enum class PartialTables : std::uint8_t { kAsSettingsSay, kStayPartial };

// Builds again the files of these tables that have an older format. It adds no metric that the settings do not name.
BuildRequest request_to_rewrite(const BuildSettings& settings, std::vector<probe::TableId> tables,
                                PartialTables partial);

struct GenerateHooks {
  ProgressObserver on_progress{};
  Trace* trace = nullptr;

  // By default the fastest that the processor has.
  const Kernels* kernels = nullptr;
};

struct BuildSummary {
  std::size_t tables_built = 0;
  std::size_t tables_kept = 0;
  std::uint64_t bytes_written = 0;
};

// Whatever ends it early, the finished files stay and no other is left. Throws OutOfReach, before any work, for a plan
// that does not fit the machine. Later it may throw WriteError, FileError for a table below, and OutOfMemory.
BuildSummary generate(const Plan& plan, const GenerateHooks& hooks = {});

}  // namespace antibase::generator
