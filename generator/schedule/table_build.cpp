#include "generator/schedule/table_build.h"

#include <utility>

#include "generator/storage/table_folders.h"
#include "generator/stream/checkpoint.h"

namespace antibase::generator {

TableBuild::TableBuild(const BuildServices& services, const Job& job, const Solve& solve,
                       const std::function<void()>& while_waiting)
    : services_(services), job_(job), solve_(solve) {
  probe::MetricSet claimed;
  for (const probe::Metric file : probe::kMetrics) {
    if (!job.needs(file) || solved_for(file) != solve.metric) continue;
    claims_[static_cast<int>(file)].emplace(services.request.folder / job_.table.file(file), while_waiting);
    claimed.add(file);
    // Another process may have built it since the plan was made.
    if (!services.request.has({job_.table, file}, job_.spawn_limit)) missing_.add(file);
  }
  if (!job.is_partial()) return;
  const auto is_missing = [&](probe::Metric file) {
    return job.needs(file) && !services.request.has({job_.table, file}, job_.spawn_limit);
  };
  const bool is_wanted = std::ranges::any_of(probe::kMetrics, is_missing) &&
                         services.request.stored_spawn_limit(job_.table) <= job_.spawn_limit;
  missing_ = is_wanted ? claimed : probe::MetricSet{};
}

const system::AtomicFile* TableBuild::start_file(probe::Metric file) {
  if (!missing_.contains(file)) return nullptr;
  return &files_[static_cast<int>(file)].emplace(services_.request.folder / job_.table.file(file),
                                                 *services_.request.disk);
}

std::size_t TableBuild::load(const Resources& resources, std::function<void(double)> progress) {
  if (missing_.empty()) return 0;
  solving_ = start_solving({services_, job_, solve_, resources, std::move(progress), start_file(probe::Metric::kWdl),
                            start_file(solve_.metric)});
  return solving_->strips();
}

void TableBuild::solve_strip(std::size_t strip) { solving_->solve_strip(strip); }

void TableBuild::finish() {
  if (solving_) solving_->finish();
  solving_.reset();
}

void TableBuild::commit() {
  // The order keeps every answer if the process is killed between two files. A new wdl file goes first, since distances
  // are of no use without one. One that replaces another goes last, since the old distances may be tied to the old one.
  std::array order = probe::kMetrics;
  if (std::error_code absent;
      std::filesystem::exists(services_.request.folder / job_.table.file(probe::Metric::kWdl), absent))
    std::ranges::reverse(order);
  for (const probe::Metric metric : order) {
    if (std::optional<system::AtomicFile>& file = files_[static_cast<int>(metric)]) file->commit();
  }
  if (missing_.contains(probe::Metric::kWdl)) remove_outdated_distances(services_.request.folder, job_.table);
  if (solve_.streams) services_.request.checkpoint_of({job_.table, solve_.metric}).remove();
}

}  // namespace antibase::generator
