#include "app/commands/building.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "core/input_error.h"
#include "system/atomic_file.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

constexpr const char* kKeptTables = "the finished tables are kept, and the same command goes on from them";

constexpr double kSecondsOfLongJob = 60;
constexpr std::uint64_t kBytesOfLongJob = std::uint64_t{1} << 30;

void announce(const generator::Plan& plan, bool may_ask) {
  inform(fmt::format("{} to build{}: {}.", counted(plan.tables_to_build(), "table", "tables"), partial_share_text(plan),
                     cost_text(plan)));
  const bool is_long = plan.seconds() > kSecondsOfLongJob || plan.disk_bytes > kBytesOfLongJob;
  if (may_ask && is_long && is_declined("Build them?"))
    throw std::runtime_error("the tables were not built; --yes builds them unasked");
}

const generator::Kernels& chosen_kernels(const BuildOptions& options) {
  std::string names;
  for (const generator::Kernels* const kernels : generator::supported_kernels()) {
    if (!options.instructions || kernels->name == *options.instructions) return *kernels;
    names.append(names.empty() ? "" : ", ").append(kernels->name);
  }
  throw InputError("this processor has no instruction set " + quote(options.instructions.value_or("")) + "; it has " +
                   names);
}

// Checks that the trace can be written, so that a bad path is refused before the build and not after it.
void check_trace_file(const std::filesystem::path& path) try {
  if (std::filesystem::is_directory(path) || !path.has_filename())
    throw InputError("--trace " + quote(path.string()) + " is not the name of a file");
  const system::AtomicFile trial(path, system::real_disk());
} catch (const system::WriteError& error) {
  throw std::runtime_error(std::string(error.what()) + "; choose another file for --trace");
}

}  // namespace

void check_scratch(const std::filesystem::path& folder) try {
  system::make_folder(folder);
  const system::AtomicFile trial(folder / "scratch", system::real_disk());
} catch (const system::WriteError& error) {
  throw std::runtime_error(std::string(error.what()) + "; choose another folder for --scratch");
}

std::string partial_share_text(const generator::Plan& plan) {
  const auto partial =
      std::ranges::count_if(plan.jobs, [](const generator::Job& job) { return job.is_partial() && !job.is_done(); });
  return partial > 0 ? " (" + grouped(partial) + " partial)" : "";
}

generator::BuildSettings build_settings(const Settings& settings, const BuildOptions& options) {
  // This call throws for an unknown instruction set now, before any time is spent on planning.
  chosen_kernels(options);
  if (options.scratch && options.scratch->empty()) throw InputError("--scratch is empty; name a folder");
  return {.folders = settings.folders(),
          .metrics = options.metrics,
          .threads = settings.threads(),
          .memory_bytes = memory_limit(options.memory_bytes),
          .scratch = options.scratch.value_or(""),
          .partial = options.partial,
          .spawn_limit = options.spawn_limit};
}

std::string refusal_text(const Settings& settings, const BuildOptions& options, const probe::OutOfReach& refusal,
                         const generator::BuildRequest& refused) {
  return with_advice(settings, refusal, refused, options.metrics.value_or(generator::kPartialMetrics));
}

TimedBuild run_with_progress(const generator::Plan& plan, const BuildOptions& options,
                             const std::function<generator::BuildSummary(const generator::GenerateHooks&)>& run) {
  ProgressDisplay display;
  const system::SignalTrap trap;
  const auto show = [&](const generator::BuildProgress& progress) {
    system::SignalTrap::check(kKeptTables);
    display.update(progress.share_done, [&] {
      return fmt::format("{}/{} tables  {}{}", progress.tables_done, plan.tables_to_build(),
                         progress.waiting ? "waiting for another process to build " : "", progress.table.description());
    });
  };
  const generator::BuildSummary summary = run({.on_progress = show, .kernels = &chosen_kernels(options)});
  system::SignalTrap::check(kKeptTables);
  display.clear();
  return {summary, display.seconds()};
}

TimedBuild build_with_progress(const generator::Plan& plan, const BuildOptions& options, Consent consent) {
  generator::check_fit(plan);
  const std::size_t tables = plan.tables_to_build();
  if (tables > 0) announce(plan, consent == Consent::kAskIfLong && !options.yes);
  std::optional<generator::Trace> trace;
  // A run with nothing to build does not overwrite the trace of an earlier run.
  if (options.trace && (tables > 0 || !std::filesystem::exists(*options.trace))) {
    check_trace_file(*options.trace);
    trace.emplace();
  }
  if (options.scratch) check_scratch(plan.request.scratch);
  const auto [summary, seconds] = run_with_progress(plan, options, [&](generator::GenerateHooks hooks) {
    hooks.trace = trace ? &*trace : nullptr;
    const generator::BuildSummary built = generator::generate(plan, hooks);
    if (trace && options.trace) system::replace_file(*options.trace, trace->json(plan));
    return built;
  });

  const std::string folder = plan.request.folder.string();
  const std::size_t kept = summary.tables_kept;
  if (tables == 0) {
    inform(fmt::format("Nothing to build: {} already has {}.", folder, counted(kept, "table needed", "tables needed")));
  } else {
    inform(fmt::format("Built {} ({}) in {}, in {}{}.", counted(tables, "table", "tables"),
                       generator::size_text(summary.bytes_written), duration_text(seconds), folder,
                       kept > 0 ? "; " + counted(kept, "was", "were") + " there already" : ""));
  }
  return {summary, seconds};
}

}  // namespace antibase::app
