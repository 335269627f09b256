// antibase copy
#include <fmt/format.h>

#include <set>

#include "app/advice.h"
#include "app/commands/file_list.h"
#include "app/commands/table_choice.h"
#include "app/output.h"
#include "app/progress_display.h"
#include "core/input_error.h"
#include "generator/storage/table_folders.h"
#include "generator/verify/file_check.h"
#include "probe/folder.h"
#include "system/atomic_file.h"
#include "system/machine.h"
#include "system/signal_trap.h"

namespace antibase {
namespace {

// The files that the target has are checked too, since the originals may be removed next.
Plan plan_for_target(BuildRequest request) {
  request.metrics.add(Metric::kWdl);
  const Plan plan = make_plan(request);
  ProgressDisplay display;
  BlockReader reader;
  for (std::size_t done = 0; const Job& job : plan.jobs) {
    display.update(static_cast<double>(done++) / static_cast<double>(plan.jobs.size()),
                   [] { return "checking the target"; });
    for (const Metric metric : kMetrics) {
      const FileId id{job.table, metric};
      try {
        if (request.metrics.contains(metric) && !job.needs(metric))
          check_file_bytes(request.folder / id.path(), id, reader);
      } catch (const FileError& error) {
        if (error.fault() != Fault::kDamagedFile) throw;
        request.damaged.insert(id);
      }
    }
  }
  return request.damaged.empty() ? plan : make_plan(request);
}

// A plan has all the files of a partial table or none, and may want a higher limit than the original has.
bool improves_on_target(const TableFile& file, const BuildRequest& target) {
  const FileId& id = file.header().id;
  const auto knows_more = [&](Metric metric) {
    const std::optional<TableHeader> there = header_if_sound(target.folder / id.table.file(metric));
    return there && there->knowledge() > file.header().knowledge();
  };
  return std::ranges::none_of(kMetrics, knows_more) &&
         (!target.has(id, file.header().spawn_limit) || read_header(target.folder / id.path()) != file.header());
}

// Where the target has a partial table, the original may decide more with the same limit.
bool is_offered(const BuildRequest& target, const Job& job, Metric metric, TableStore& store, bool needs_every_metric) {
  const FileId id{job.table, metric};
  const bool is_asked = target.metrics.contains(metric);
  if (!job.needs(metric)) return job.is_partial() && (is_asked || target.has(id, 0)) && store.file_of(id);
  return store.path_of(id) || metric == Metric::kWdl || (needs_every_metric && (is_asked || metric == Metric::kDtz));
}

// What a build in the target folder would make, as far as the store has it. A table's own needs come before it.
FileList files_to_copy(const Plan& plan, TableStore& store, bool needs_every_metric) {
  FileList files;
  for (const Job& job : plan.jobs) {
    const FileId wdl{job.table, Metric::kWdl};
    for (const Metric metric : kMetrics) {
      const FileId id{job.table, metric};
      if (!is_offered(plan.request, job, metric, store, needs_every_metric)) continue;
      const TableFile& file = *store.require(store.file_of(id));
      if (file.header().is_partial() && !improves_on_target(file, plan.request)) continue;
      if (file.header().needs_partner() && !job.needs(Metric::kWdl) &&
          !file.header().has_partner(read_header(plan.request.folder / wdl.path()))) {
        inform(path_text(file.path()) + " is left out, since the wdl file there is of a later format.");
      } else {
        files.add(id, file.path());
      }
    }
  }
  return files;
}

void copy_files(const FileList& files, const std::filesystem::path& target) {
  std::set<std::filesystem::path> folders;
  for (const FileList::Entry& file : files.entries) folders.insert(target / file.id.table.folder());
  prepare_folders(folders);
  ProgressDisplay display;
  const SignalTrap trap;
  BlockReader reader;
  Bytes piece(std::size_t{4} << 20);
  std::uint64_t copied = 0;
  for (const FileList::Entry& file : files.entries) {
    check_file_bytes(file.path, file.id, reader);
    const File source = open_to_read(file.path);
    AtomicFile copy(target / file.id.path(), real_disk());
    for (std::uint64_t offset = 0; offset < source.size(); offset += piece.size()) {
      const std::size_t size = source.read_at(offset, piece);
      SignalTrap::check("the finished files are kept, and the same command goes on from them");
      copy.write_at(offset, std::span(piece).first(size));
      copied += size;
      display.update(static_cast<double>(copied) / static_cast<double>(files.bytes),
                     [&] { return file.id.table.description(); });
    }
    copy.commit();
    if (file.id.metric == Metric::kWdl) remove_outdated_distances(target, file.id.table);
  }
  for (const std::filesystem::path& folder : folders) sync_folder(folder);
}

}  // namespace

ExitStatus run_copy(const Settings& settings, const CopyOptions& options) {
  if (options.target.empty()) throw InputError("--to is empty; name a folder");
  const std::filesystem::path target = folders_named(options.target).front();
  const MetricSet metrics = options.metrics ? parse_metrics(*options.metrics) : kAllMetrics;
  TableStore store(settings.folders(), 0);
  ChosenTables chosen = choose_tables(settings, options.choice, Purpose::kFinding, settings.folders());
  std::erase_if(chosen.matched, [&](const TableId& table) { return !store.path_of({table, Metric::kWdl}); });
  for (const TableId& table : chosen.named) store.require(store.file_of({table, Metric::kWdl}));
  if (chosen.all().empty()) throw std::runtime_error(settings.folder().string() + " holds no such tables to copy");

  BuildRequest request{target, chosen.all(), metrics};
  request.spawn_limits = [&store](const TableId& table) {
    const std::optional<std::filesystem::path> path = store.path_of({table, Metric::kWdl});
    return path ? stored_spawn_limit(*path).value_or(0) : 0;
  };
  const FileList files = files_to_copy(plan_for_target(request), store, options.metrics.has_value());
  if (const std::optional<std::uint64_t> free_bytes = free_disk_bytes(target);
      free_bytes && files.bytes > *free_bytes) {
    throw std::runtime_error(fmt::format("{} has {} free, which is too little for {}; make room, or copy fewer metrics",
                                         options.target, size_text(*free_bytes), files.summary()));
  }
  try {
    if (!options.dry_run) copy_files(files, target);
  } catch (const WriteError& error) {
    throw std::runtime_error(std::string(error.what()) + "; the finished files are kept");
  }
  files.print_result(settings, options.dry_run);
  if (files.entries.empty()) {
    inform(fmt::format("Nothing to copy: {} has these tables already.", options.target));
  } else {
    inform(
        fmt::format("{} {} to {}.", options.dry_run ? "This would copy" : "Copied", files.summary(), options.target));
  }
  return ExitStatus::kDone;
}

}  // namespace antibase
