#include "generator/generate.h"

#include "generator/schedule/builder.h"
#include "system/process.h"

namespace antibase::generator {
namespace {

std::uint64_t bytes_written(const Plan& plan) {
  std::uint64_t bytes = 0;
  for (const Job& job : plan.jobs) {
    for (const probe::Metric metric : probe::kMetrics) {
      if (job.needs(metric)) bytes += std::filesystem::file_size(plan.request.folder / job.table.file(metric));
    }
  }
  return bytes;
}

}  // namespace

BuildRequest request_for(const BuildSettings& settings, std::vector<probe::TableId> tables) {
  BuildRequest request{.folder = settings.folders.at(0),
                       .tables = std::move(tables),
                       .metrics = settings.metrics_to_build(),
                       .threads = settings.threads,
                       .memory_bytes = settings.memory_bytes,
                       .later_folders = {settings.folders.begin() + 1, settings.folders.end()},
                       .scratch = settings.scratch};
  if (settings.is_partial())
    request.spawn_limits = same_spawn_limit(settings.spawn_limit.value_or(spawn_limit_for(request.tables)));
  return request;
}

BuildRequest request_to_rewrite(const BuildSettings& settings, std::vector<probe::TableId> tables,
                                PartialTables partial) {
  BuildRequest request = request_for(settings, std::move(tables));
  request.rewrites = true;
  request.metrics = settings.metrics.value_or(probe::MetricSet{});
  // A table's spawn limit is never lowered below that of its files, so a limit of 0 leaves every table's limit
  // unchanged.
  if (partial == PartialTables::kStayPartial && !request.spawn_limits) request.spawn_limits = same_spawn_limit(0);
  return request;
}

BuildSummary generate(const Plan& plan, const GenerateHooks& hooks) {
  check_fit(plan);
  system::allow_most_open_files();
  build(plan, hooks.kernels != nullptr ? *hooks.kernels : *supported_kernels().front(), hooks.on_progress, hooks.trace);
  return {.tables_built = plan.tables_to_build(),
          .tables_kept = plan.jobs.size() - plan.tables_to_build(),
          .bytes_written = bytes_written(plan)};
}

}  // namespace antibase::generator
