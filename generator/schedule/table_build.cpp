#include "generator/schedule/table_build.h"

#include <utility>

#include "generator/storage/table_folders.h"

namespace antibase {

TableBuild::TableBuild(const BuildMeans& means, const Job& job, Metric metric,
                       const std::function<void()>& while_waiting)
    : means_(means), table_(job.table), metric_(metric), spawn_limit_(job.spawn_limit) {
  MetricSet claimed;
  for (const Metric file : kMetrics) {
    if (!job.needs(file) || solved_for(file) != metric) continue;
    claims_[static_cast<int>(file)].emplace(means.request.folder / table_.file(file), while_waiting);
    claimed.add(file);
    // Another process may have built it since the plan was made.
    if (!means.request.has({table_, file}, spawn_limit_)) missing_.add(file);
  }
  if (!job.is_partial()) return;
  const auto is_missing = [&](Metric file) {
    return job.needs(file) && !means.request.has({table_, file}, spawn_limit_);
  };
  const bool is_wanted =
      std::ranges::any_of(kMetrics, is_missing) && means.request.stored_spawn_limit(table_) <= spawn_limit_;
  missing_ = is_wanted ? claimed : MetricSet{};
}

TableBuild::Solving::Solving(TableBuild& build, Resources means, std::function<void(double)> progress)
    : resources(std::move(means)),
      index(Numbering(build.table_), resources.team),
      solver(build.means_.subtables.context_for(index, build.metric_, resources, build.spawn_limit_), resources,
             [this, progress = std::move(progress)](double slabs) { progress(slabs / index.size()); }),
      writer(index, solver, build.metric_, build.start_file(Metric::kWdl), build.start_file(build.metric_)) {}

const AtomicFile* TableBuild::start_file(Metric file) {
  if (!missing_.contains(file)) return nullptr;
  return &files_[static_cast<int>(file)].emplace(means_.request.folder / table_.file(file), *means_.request.disk);
}

std::size_t TableBuild::load(const Resources& resources, std::function<void(double)> progress) {
  if (missing_.empty()) return 0;
  solving_ = std::make_unique<Solving>(*this, resources, std::move(progress));
  return solving_->solver.strips().size();
}

void TableBuild::solve_strip(std::size_t strip) {
  Solving& solving = *solving_;
  solving.solver.solve_strip(solving.solver.strips()[strip],
                             [&](const Wave& wave) { solving.writer.write(wave, solving.resources, means_.encoders); });
}

void TableBuild::finish() {
  if (solving_) solving_->writer.finish(*means_.encoders.borrow());
  solving_.reset();
}

void TableBuild::commit() {
  // A file is of no use without the wdl file, so that comes first; but one of format 1 may have a dtz file resting on
  // it.
  std::array order = kMetrics;
  if (std::error_code absent; std::filesystem::exists(means_.request.folder / table_.file(Metric::kWdl), absent))
    std::ranges::reverse(order);
  for (const Metric metric : order) {
    if (std::optional<AtomicFile>& file = files_[static_cast<int>(metric)]) file->commit();
  }
  if (missing_.contains(Metric::kWdl)) remove_outdated_distances(means_.request.folder, table_);
}

}  // namespace antibase
