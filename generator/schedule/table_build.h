// One table solved for one metric, from claiming its files to giving them their names.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "generator/schedule/solving.h"

namespace antibase {

// The steps come in the order below. However it ends, only committed files are left.
class TableBuild {
 public:
  // Waits for any other process that is building the files, and meanwhile calls `while_waiting`, which may throw.
  TableBuild(const BuildServices& services, const Job& job, const Solve& solve,
             const std::function<void()>& while_waiting);

  // Starts the solver. Returns the number of strips, which is 0 if the other process has done the work.
  // `progress` is told each further share of the work that is done.
  std::size_t load(const Resources& resources, std::function<void(double)> progress);

  // Threads may solve different strips at once.
  void solve_strip(std::size_t strip);

  // Ends the files, and frees the memory.
  void finish();

  // Waits for the disk.
  void commit();

 private:
  const AtomicFile* start_file(Metric file);

  BuildServices services_;
  const Job& job_;
  const Solve& solve_;
  MetricSet missing_;
  std::array<std::optional<FileClaim>, kMetrics.size()> claims_;
  std::array<std::optional<AtomicFile>, kMetrics.size()> files_;
  std::unique_ptr<Solving> solving_;
};

}  // namespace antibase
