// Builds one table for one metric: it claims the files, runs the solver, and commits the files to the folder.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "generator/schedule/solving.h"

namespace antibase::generator {

// Call the functions in the order below. However the build ends, only committed files are left in the folder. The job,
// the solve and what the services refer to must outlive it.
class TableBuild {
 public:
  // Waits for any other process that is building the files, and meanwhile calls `while_waiting`, which may throw.
  TableBuild(const BuildServices& services, const Job& job, const Solve& solve,
             const std::function<void()>& while_waiting);

  // Starts the solver. Returns the number of strips, which is 0 if another process has built the files meanwhile.
  // `progress` is called with each further fraction of the work that is done.
  std::size_t load(const Resources& resources, std::function<void(double)> progress);

  // Threads may solve different strips at once.
  void solve_strip(std::size_t strip);

  // Writes the end of each file, and frees the solver's memory.
  void finish();

  // Waits until the files are on the disk, and gives them their final names. Throws WriteError.
  void commit();

 private:
  const system::AtomicFile* start_file(probe::Metric file);

  BuildServices services_;
  const Job& job_;
  const Solve& solve_;
  probe::MetricSet missing_;
  std::array<std::optional<system::FileClaim>, probe::kMetrics.size()> claims_;
  std::array<std::optional<system::AtomicFile>, probe::kMetrics.size()> files_;
  std::unique_ptr<Solving> solving_;
};

}  // namespace antibase::generator
