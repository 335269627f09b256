// antibase copy, and antibase remove
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/job_display.h"
#include "app/output.h"
#include "engine/prover/saved_work.h"
#include "generator/folder/copy.h"
#include "generator/folder/removal.h"
#include "generator/plan/plan.h"
#include "probe/folder.h"
#include "system/atomic_file.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

// As in "3 files (1.5 GiB)" and "4 files (1.6 GiB, with 1 of proofs)".
std::string files_in_words(const generator::FileList& files) {
  return counted(files.entries.size(), "file", "files") + " (" + generator::size_text(files.bytes) +
         (files.proofs() > 0 ? ", with " + grouped(files.proofs()) + " of proofs)" : ")");
}

// Prints the list as JSON with --json. Otherwise it prints the file names, but only in a dry run.
void print_files(const Settings& settings, const generator::FileList& files, bool dry_run) {
  std::vector<std::string> names;
  names.reserve(files.entries.size());
  for (const generator::FileList::Entry& entry : files.entries) names.push_back(entry.name.string());
  if (settings.json) {
    print_json({{"files", names}, {"bytes", files.bytes}, {"dry_run", dry_run}});
    return;
  }
  if (!dry_run) return;
  for (const std::string& name : names) print(name + "\n");
  flush_output();
}

generator::CopyResult copy_with_progress(const Settings& settings, const generator::CopyRequest& request) try {
  constexpr std::size_t kMostFailuresTold = 10;
  JobDisplay display(settings, kMostFailuresTold);
  // Signals are trapped only once copying starts. Before that, Ctrl-C can safely end the process at once.
  std::optional<system::SignalTrap> trap;
  generator::JobContext job = display.context();
  job.on_progress = [&](const generator::JobProgress& progress) {
    if (progress.stage == generator::JobProgress::Stage::kCopying) {
      if (!trap) trap.emplace();
      system::SignalTrap::check("the finished files are kept, and the same command goes on from them");
    }
    display.show(progress);
  };
  return generator::copy_tables(settings.scope(), request, job);
} catch (const system::WriteError& error) {
  throw std::runtime_error(std::string(error.what()) + "; the finished files are kept");
} catch (const generator::ShortOfDisk& error) {
  throw std::runtime_error(std::string(error.what()) + "; make room, or copy fewer metrics");
}

}  // namespace

ExitStatus run_copy(const Settings& settings, const CopyOptions& options) {
  if (options.target.empty()) throw InputError("--to is empty; name a folder");
  const generator::CopyResult result =
      copy_with_progress(settings, {.choice = read_choice(settings, options.choice),
                                    .target = probe::folders_named(options.target).front(),
                                    .metrics = options.metrics,
                                    .merger = {engine::adds_work, engine::merge_work},
                                    .dry_run = options.dry_run});
  print_files(settings, result.files, options.dry_run);
  if (!result.files.entries.empty()) {
    inform(fmt::format("{} {} to {}.", options.dry_run ? "This would copy" : "Copied", files_in_words(result.files),
                       options.target));
  } else if (result.failures == 0) {
    inform(fmt::format("Nothing to copy: {} has these tables already.", options.target));
  }
  if (result.failures > 0)
    complain(counted(result.failures, "file that is needed is", "files that are needed are") + " left out");
  if (result.proofs_left_out > 0) {
    inform(fmt::format("This leaves out {}. With no table named, copy takes the proofs too.",
                       counted(result.proofs_left_out, "proof", "proofs")));
  }
  return result.failures == 0 ? ExitStatus::kDone : ExitStatus::kNotDone;
}

ExitStatus run_remove(const Settings& settings, const RemoveOptions& options) {
  const generator::FileList files = generator::files_to_remove(settings.scope(),
                                                               {.choice = read_choice(settings, options.choice),
                                                                .metrics = options.metrics.value_or(probe::kAllMetrics),
                                                                .with_dependents = options.with_dependents},
                                                               JobDisplay(settings).context());
  if (!options.dry_run) {
    constexpr std::uint64_t kBytesWorthAsking = std::uint64_t{1} << 30;
    if ((files.bytes > kBytesWorthAsking || files.proofs() > 0) && !options.yes &&
        is_declined("Remove " + files_in_words(files) + "?"))
      throw std::runtime_error("nothing was removed; --yes removes them unasked");
    generator::remove_files(files);
    files.update_catalogues(settings.folder());
  }
  print_files(settings, files, options.dry_run);
  inform(fmt::format("{} {} from {}.", options.dry_run ? "This would remove" : "Removed", files_in_words(files),
                     settings.folder().string()));
  return ExitStatus::kDone;
}

}  // namespace antibase::app
