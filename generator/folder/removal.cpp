// antibase remove
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/output.h"
#include "core/input_error.h"
#include "generator/folder/file_list.h"
#include "generator/folder/stored_proofs.h"
#include "generator/folder/table_choice.h"
#include "generator/plan/choice.h"
#include "generator/verify/file_check.h"
#include "probe/dependencies.h"
#include "probe/folder.h"

namespace antibase {
namespace {

namespace fs = std::filesystem;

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

// Works out which files of the first folder go, and which files in any folder would then lack something.
class Removal {
 public:
  Removal(const Settings& settings, std::set<FileId> chosen)
      : settings_(settings), folders_(settings.folders()), going_(std::move(chosen)) {
    for (const FileId& file : going_) games_.emplace(file.table.rules->name, file.table.board.holes);
    add_own_tables();
    for (const fs::path& folder : std::span(folders_).subspan(1)) find_dependents_in(folder);
    add_proofs();
    std::ranges::reverse(files_.entries);
  }

  // The chosen files and their dependents. Each comes before those that it needs, so what is left is always whole.
  const FileList& files() const { return files_; }

  // Those that were not chosen: in the first folder by their names, and in the others by their paths.
  const std::vector<fs::path>& dependents() const { return dependents_; }
  const std::vector<fs::path>& dependents_elsewhere() const { return dependents_elsewhere_; }

 private:
  const fs::path& first() const { return folders_.front(); }

  // Whether deleting that name in the first folder takes this file too. Two names in --dir may lead to one folder, and
  // a link in a later folder to a file of the first. The file must be there.
  bool is_of_first_folder(fs::path path, const fs::path& name) const {
    if (!fs::exists(first() / name)) return false;
    const auto entry_of = [](const fs::path& file) { return fs::canonical(file.parent_path()) / file.filename(); };
    for (; entry_of(path) != entry_of(first() / name); path = path.parent_path() / fs::read_symlink(path)) {
      if (!fs::is_symlink(path)) return false;
    }
    return true;
  }

  // Those of the same rules and holes as a chosen file, each after all that it depends on.
  std::vector<FileId> related_files(const fs::path& folder) const {
    std::vector<FileId> files;
    for (const auto& [rules, holes] : games_) {
      for (const TableId& table : tables_named_in(folder, rules_named(rules))) {
        for (const Metric metric : kMetrics) {
          if (table.board.holes == holes && fs::exists(folder / table.file(metric))) files.push_back({table, metric});
        }
      }
    }
    std::ranges::sort(files, {}, [](const FileId& file) { return std::pair(build_order(file.table), file.metric); });
    return files;
  }

  void add_own_tables() {
    for (const FileId& file : related_files(first())) {
      const fs::path path = first() / file.path();
      if (!going_.contains(file) && loses_something(file, path)) {
        dependents_.push_back(file.path());
        going_.insert(file);
      }
      if (going_.contains(file)) files_.add_table_file(file, path);
    }
  }

  void find_dependents_in(const fs::path& later_folder) {
    for (const FileId& file : related_files(later_folder)) {
      const fs::path path = later_folder / file.path();
      if (!is_of_first_folder(path, file.path()) && loses_something(file, path)) dependents_elsewhere_.push_back(path);
    }
  }

  bool loses_something(const FileId& file, const fs::path& path) {
    const TableHeader header = header_if_sound(path).value_or(TableHeader{.id = file});
    return std::ranges::any_of(files_needed_by(file, header.spawn_limit), [&](const FileId& needed) {
      return is_lost(needed, [&](const TableHeader& copy) {
        return needed.table == file.table ? header.goes_with(copy) : copy.spawn_limit >= header.spawn_limit;
      });
    });
  }

  // A copy makes up for a file if it knows as much, or at least enough.
  bool is_lost(const FileId& file, const std::function<bool(const TableHeader&)>& is_enough) {
    if (!going_.contains(file)) return false;
    const std::optional<TableHeader> own = header_if_sound(first() / file.path());
    return std::ranges::none_of(sound_copies(file), [&](const TableHeader& copy) {
      const bool is_equal = own && copy.format == own->format && copy.knowledge() == own->knowledge();
      return (is_equal || is_enough(copy)) && (file.metric == Metric::kWdl || can_be_read(copy));
    });
  }

  // Whether a wdl file that stays goes with these distances.
  bool can_be_read(const TableHeader& distances) {
    const FileId wdl{distances.id.table, Metric::kWdl};
    const auto goes_with = [&](const TableHeader& results) { return distances.goes_with(results); };
    const std::optional<TableHeader> own = going_.contains(wdl) ? std::nullopt : header_if_sound(first() / wdl.path());
    if (own && goes_with(*own)) return true;
    // Only a dtz file of format 1 is read with the wdl file beside it, and not with the first folder's.
    return (!own || distances.needs_partner()) && std::ranges::any_of(sound_copies(wdl), goes_with);
  }

  // In the later folders. Every byte is checked.
  const std::vector<TableHeader>& sound_copies(const FileId& file) {
    const auto [copies, is_new] = sound_copies_.try_emplace(file);
    for (auto folder = folders_.begin() + 1; is_new && folder != folders_.end(); ++folder) {
      const fs::path path = *folder / file.path();
      try {
        if (fs::exists(path) && !is_of_first_folder(path, file.path()))
          copies->second.push_back(check_file_bytes(path, file, reader_));
      } catch (const FileError& error) {
        warn_of(error);
      }
    }
    return copies->second;
  }

  static void warn_of(const FileError& error) { warn_once(error.what()); }

  // Whatever --rules says, since one rule set may use another's tables. No proof reads a dtw.
  std::vector<ReplayedProof> related_proofs() const {
    if (std::ranges::all_of(going_, [](const FileId& file) { return file.metric == Metric::kDtw; })) return {};
    std::vector<fs::path> paths;
    for (const Rules& rules : kRuleSets) {
      for (const auto& [owner, holes] : games_) {
        for (const fs::path& folder : rules.tables == owner ? std::span(folders_) : std::span<const fs::path>())
          std::ranges::copy(proof_files_in(folder / proof_folder(rules, holes)), std::back_inserter(paths));
      }
    }
    return replay_proofs(settings_, open_proofs(paths, warn_of), cache_bytes(), warn_of);
  }

  void add_proofs() {
    std::vector<ReplayedProof> staying = related_proofs();
    std::set<fs::path> lost;
    const auto loses = [&](const ReplayedProof& proof) {
      const auto is_full = [](const TableHeader& copy) { return !copy.is_partial(); };
      return std::ranges::any_of(proof.tables, [&](const FileId& file) { return is_lost(file, is_full); }) ||
             std::ranges::any_of(proof.replay.earlier_proofs,
                                 [&](const fs::path& path) { return lost.contains(path); });
    };
    for (auto proof = staying.begin(); (proof = std::ranges::find_if(staying, loses)) != staying.end();) {
      const fs::path name = name_of_proof(proof->path);
      lost.insert(proof->path);
      if (proof->path == first() / name) {
        dependents_.push_back(name);
        files_.add_proof(proof->path);
      } else if (!is_of_first_folder(proof->path, name)) {
        dependents_elsewhere_.push_back(proof->path);
      }
      staying.erase(proof);
    }
  }

  const Settings& settings_;
  const std::vector<fs::path> folders_;
  std::set<FileId> going_;
  std::set<std::pair<std::string_view, Bitboard>> games_;  // by their rules and holes
  std::map<FileId, std::vector<TableHeader>> sound_copies_;
  BlockReader reader_;
  FileList files_;
  std::vector<fs::path> dependents_;
  std::vector<fs::path> dependents_elsewhere_;
};

FileList files_to_remove(const Settings& settings, const RemoveOptions& options) {
  const Removal removal(settings, chosen_files(settings, options));
  if (const std::vector<fs::path>& dependents = removal.dependents(); !dependents.empty() && !options.with_dependents) {
    const std::size_t proofs = removal.files().proofs();
    throw std::runtime_error(
        fmt::format("nothing was removed, because {} these, such as {}; --with-dependents removes those too{}",
                    counted(dependents.size(), "other file needs", "other files need"), dependents.front().string(),
                    proofs > 0 ? ", and among them " + counted(proofs, "proof", "proofs") : ""));
  }
  if (const std::vector<fs::path>& elsewhere = removal.dependents_elsewhere(); !elsewhere.empty()) {
    throw std::runtime_error(fmt::format(
        "nothing was removed, because {} these, such as {}; only the first folder is changed, so first copy what is "
        "needed to that folder, or remove its files",
        counted(elsewhere.size(), "file in another folder needs", "files in other folders need"),
        elsewhere.front().string()));
  }
  return removal.files();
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
    if ((files.bytes > kBytesWorthAsking || files.proofs() > 0) && !options.yes &&
        is_declined("Remove " + files.summary() + "?"))
      throw std::runtime_error("nothing was removed; --yes removes them unasked");
    for (const FileList::Entry& file : files.entries) fs::remove(file.path);
  }
  files.print_result(settings, options.dry_run);
  inform(fmt::format("{} {} from {}.", options.dry_run ? "This would remove" : "Removed", files.summary(),
                     settings.folder().string()));
  return ExitStatus::kDone;
}

}  // namespace antibase
