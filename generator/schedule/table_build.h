// Builds one table for one metric: it claims the files, runs the solver, and commits the files to the folder.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "generator/schedule/build.h"

namespace antibase::generator {

class TableBuild final : public Build {
 public:
  // The arguments are those of NewBuild.
  TableBuild(const BuildServices& services, const Job& job, const Solve& solve,
             const std::function<void()>& while_waiting);

  std::size_t load(const Resources& resources, std::function<void(double)> progress) override;
  void solve_strip(std::size_t strip) override;
  void finish() override;
  void commit() override;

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
