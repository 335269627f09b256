// One table solved for one metric, from claiming its files to giving them their names.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "generator/plan/plan.h"
#include "generator/storage/subtables.h"
#include "generator/storage/table_writer.h"

namespace antibase {

// What all the builds of a plan share.
struct BuildMeans {
  const BuildRequest& request;
  Subtables& subtables;
  ScratchPool<BlockEncoder>& encoders;
};

// The steps come in the order below. However it ends, only committed files are left.
class TableBuild {
 public:
  // Waits for any other process that is building the files, and meanwhile calls `while_waiting`, which may throw.
  TableBuild(const BuildMeans& means, const Job& job, Metric metric, const std::function<void()>& while_waiting);

  // Loads what the table leads to. Returns the number of strips, which is 0 if the other process has done the work.
  // `progress` is told each further share of the solving that is done.
  std::size_t load(const Resources& resources, std::function<void(double)> progress);

  // Threads may solve different strips at once.
  void solve_strip(std::size_t strip);

  // Ends the files, and frees the memory.
  void finish();

  // Waits for the disk.
  void commit();

 private:
  struct Solving {
    Solving(TableBuild& build, Resources means, std::function<void(double)> progress);

    Resources resources;
    SlabIndex index;
    Solver solver;
    SolutionWriter writer;
  };

  const AtomicFile* start_file(Metric file);

  BuildMeans means_;
  TableId table_;
  Metric metric_;
  int spawn_limit_;
  MetricSet missing_;
  std::array<std::optional<FileClaim>, kMetrics.size()> claims_;
  std::array<std::optional<AtomicFile>, kMetrics.size()> files_;
  std::unique_ptr<Solving> solving_;
};

}  // namespace antibase
