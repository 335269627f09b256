// antibase export
#include "generator/syzygy/export.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/building.h"
#include "app/commands/job_display.h"
#include "app/output.h"
#include "probe/folder.h"
#include "system/atomic_file.h"

namespace antibase::app {
namespace {

TimedBuild export_with_progress(const generator::ExportPlan& plan, const BuildOptions& options) try {
  if (options.scratch) check_scratch(plan.solves.request.scratch);
  return run_with_progress(plan.solves, options, [&](const generator::GenerateHooks& hooks) {
    return generator::export_tables(plan, hooks);
  });
} catch (const system::WriteError& error) {
  if (system::is_out_of_space(error.cause())) throw;
  throw std::runtime_error(std::string(error.what()) + "; choose another folder with --to" +
                           (options.scratch ? " or --scratch" : ""));
}

}  // namespace

ExitStatus run_export(const Settings& settings, const ExportOptions& options) {
  if (options.target.empty()) throw InputError("--to is empty; name a folder");
  const generator::BuildSettings build = build_settings(settings, options.build);
  const generator::ExportPlan plan = generator::plan_export(settings.scope(),
                                                            {.choice = read_choice(settings, options.choice),
                                                             .target = probe::folders_named(options.target).front(),
                                                             .memory_bytes = build.memory_bytes,
                                                             .scratch = build.scratch},
                                                            JobDisplay(settings).context());
  generator::check_fit(plan.solves);
  const std::size_t tables = plan.solves.tables_to_build();
  const std::size_t kept = plan.solves.jobs.size() - tables;
  const std::string count = counted(tables, "table", "tables");
  if (tables > 0 && !options.dry_run) inform(count + " to export.");
  const TimedBuild done = options.dry_run ? TimedBuild{} : export_with_progress(plan, options.build);

  if (settings.json) {
    print_json({{"files", plan.files()},
                {"exported", tables},
                {"skipped", kept},
                {"bytes", done.summary.bytes_written},
                {"seconds", done.seconds},
                {"dry_run", options.dry_run}});
  } else if (options.dry_run) {
    for (const std::string& name : plan.files()) print(name + "\n");
    flush_output();
  }
  const std::string already = kept > 0 ? "; " + counted(kept, "is", "are") + " there already" : "";
  if (tables == 0) {
    inform(fmt::format("Nothing to export: {} has these tables already.", options.target));
  } else if (options.dry_run) {
    inform(fmt::format("This would export {} to {}, and needs at least {} of memory{}.", count, options.target,
                       generator::size_text(plan.solves.least_memory_bytes()), already));
  } else {
    inform(fmt::format("Exported {} ({}) in {}, to {}{}.", count, generator::size_text(done.summary.bytes_written),
                       duration_text(done.seconds), options.target, already));
  }
  return ExitStatus::kDone;
}

}  // namespace antibase::app
