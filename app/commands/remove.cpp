// antibase remove
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/commands/file_list.h"
#include "app/commands/table_choice.h"
#include "app/output.h"
#include "core/input_error.h"
#include "generator/plan/choice.h"
#include "probe/dependencies.h"
#include "probe/folder.h"
#include "probe/format/table_file.h"

namespace antibase {
namespace {

namespace fs = std::filesystem;

// Those of the same rules and holes as one of the files, each after all that it depends on.
std::vector<TableId> related_tables(const fs::path& folder, const std::set<FileId>& files) {
  std::set<std::pair<const Rules*, Bitboard>> games;
  for (const FileId& file : files) games.emplace(file.table.rules, file.table.board.holes);
  std::vector<TableId> tables;
  for (const auto& [rules, holes] : games) {
    for (const TableId& table : tables_named_in(folder, *rules)) {
      if (table.board.holes == holes) tables.push_back(table);
    }
  }
  std::ranges::sort(tables, {}, build_order);
  return tables;
}

std::set<FileId> chosen_files(const Settings& settings, const RemoveOptions& options) {
  const fs::path folder = settings.folder();
  const MetricSet metrics = options.metrics ? parse_metrics(*options.metrics) : kAllMetrics;
  std::set<FileId> files;
  for (const TableId& table : choose_tables(settings, options.choice, Purpose::kFinding, {folder}).all()) {
    for (const Metric metric : kMetrics) {
      if ((metrics.contains(metric) || metrics.contains(Metric::kWdl)) && fs::exists(folder / table.file(metric)))
        files.insert({table, metric});
    }
  }
  if (files.empty()) throw std::runtime_error(folder.string() + " holds no such files to remove");
  return files;
}

int spawn_limit_of(const fs::path& folder, const FileId& file) {
  return file.table.may_spawn() ? stored_spawn_limit(folder / file.path()).value_or(kNoSpawnLimit) : kNoSpawnLimit;
}

bool is_another_copy(const fs::path& path, const fs::path& first) {
  return fs::exists(path) && fs::canonical(path) != fs::canonical(first);
}

// The chosen files and those that need them, the largest tables first, so that what is left at any moment is whole.
FileList files_to_remove(const Settings& settings, const RemoveOptions& options) {
  const std::vector<fs::path> folders = settings.folders();
  std::set<FileId> going = chosen_files(settings, options);
  const auto is_lost = [&](const FileId& file) {
    return going.contains(file) && std::none_of(folders.begin() + 1, folders.end(), [&](const fs::path& later) {
             return is_another_copy(later / file.path(), folders.front() / file.path());
           });
  };
  FileList files;
  std::vector<FileId> dependents;
  for (const TableId& table : related_tables(folders.front(), going)) {
    for (const Metric metric : kMetrics) {
      const FileId file{table, metric};
      if (!fs::exists(folders.front() / file.path())) continue;
      if (!going.contains(file) &&
          std::ranges::any_of(files_needed_by(file, spawn_limit_of(folders.front(), file)), is_lost)) {
        dependents.push_back(file);
        going.insert(file);
      }
      if (going.contains(file)) files.add(file, folders.front() / file.path());
    }
  }
  if (!dependents.empty() && !options.with_dependents) {
    throw std::runtime_error(fmt::format(
        "nothing was removed, because {} these, such as {}; --with-dependents removes those too",
        counted(dependents.size(), "other file needs", "other files need"), dependents.front().path().string()));
  }
  std::ranges::reverse(files.entries);
  return files;
}

}  // namespace

ExitStatus run_remove(const Settings& settings, const RemoveOptions& options) {
  if (!options.choice.names_tables())
    throw InputError("nothing to remove; name a material, as in KRvKN, or a pattern, or give --men");
  if (options.choice.men && !std::ranges::all_of(options.choice.words, MaterialPattern::has_wildcard))
    throw InputError("--men would add every table of at most that many men to those named; give one or the other");
  const FileList files = files_to_remove(settings, options);
  constexpr std::uint64_t kBytesWorthAsking = std::uint64_t{1} << 30;
  if (!options.dry_run) {
    if (files.bytes > kBytesWorthAsking && !options.yes && is_declined("Remove " + files.summary() + "?"))
      throw std::runtime_error("nothing was removed; --yes removes them unasked");
    for (const FileList::Entry& file : files.entries) fs::remove(file.path);
  }
  files.print_result(settings, options.dry_run);
  inform(fmt::format("{} {} from {}.", options.dry_run ? "This would remove" : "Removed", files.summary(),
                     settings.folder().string()));
  return ExitStatus::kDone;
}

}  // namespace antibase
