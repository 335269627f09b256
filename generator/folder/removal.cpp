#include "generator/folder/removal.h"

#include <fmt/format.h>

#include <algorithm>

#include "generator/folder/stored_proofs.h"
#include "generator/verify/file_check.h"
#include "probe/dependencies.h"
#include "probe/folder.h"

namespace antibase::generator {
namespace {

namespace fs = std::filesystem;

std::set<probe::FileId> chosen_files(const FolderScope& scope, const RemovalRequest& request, const JobContext& job) {
  const fs::path& folder = scope.folders.front();
  const probe::MetricSet metrics = request.metrics;
  std::set<probe::FileId> files;
  for (const probe::TableId& table :
       choose_tables(scope, request.choice, Purpose::kStoredTables, job.on_warning).all()) {
    for (const probe::Metric metric : probe::kMetrics) {
      if ((metrics.contains(metric) || metrics.contains(probe::Metric::kWdl)) &&
          fs::exists(folder / table.file(metric)))
        files.insert({table, metric});
    }
  }
  if (files.empty()) throw std::runtime_error(system::path_text(folder) + " holds no such files to remove");
  return files;
}

// Works out which files of the first folder go, and which files in any folder would then lack something.
class Removal {
 public:
  Removal(const FolderScope& scope, std::set<probe::FileId> chosen, const JobContext& job)
      : scope_(scope), job_(job), folders_(scope.folders), to_remove_(std::move(chosen)) {
    for (const probe::FileId& file : to_remove_) games_.emplace(file.table.rules->name, file.table.board.holes);
    add_own_tables();
    for (const fs::path& folder : std::span(folders_).subspan(1)) find_dependents_in(folder);
    add_proofs();
    std::ranges::reverse(files_.entries);
  }

  // The chosen files and their dependents. Each comes before those that it needs, so what is left is always whole.
  const FileList& files() const { return files_; }

  // The dependents that were not chosen themselves. Those in the first folder are given relative to it, and the others
  // by their full paths.
  const std::vector<fs::path>& dependents() const { return dependents_; }
  const std::vector<fs::path>& dependents_elsewhere() const { return dependents_elsewhere_; }

 private:
  const fs::path& first() const { return folders_.front(); }

  // Whether deleting `name` from the first folder also deletes the file at `path`, which must exist. That happens if
  // two of the folders are really the same, or if a later folder has a link to a file in the first.
  bool is_of_first_folder(fs::path path, const fs::path& name) const {
    if (!fs::exists(first() / name)) return false;
    const auto entry_of = [](const fs::path& file) { return fs::canonical(file.parent_path()) / file.filename(); };
    for (; entry_of(path) != entry_of(first() / name); path = path.parent_path() / fs::read_symlink(path)) {
      if (!fs::is_symlink(path)) return false;
    }
    return true;
  }

  // The folder's files with the same rules and holes as a chosen file. Each comes after all that it depends on.
  std::vector<probe::FileId> related_files(const fs::path& folder) const {
    std::vector<probe::FileId> files;
    for (const auto& [rules, holes] : games_) {
      for (const probe::TableId& table : probe::tables_named_in(folder, rules_named(rules))) {
        for (const probe::Metric metric : probe::kMetrics) {
          if (table.board.holes == holes && fs::exists(folder / table.file(metric))) files.push_back({table, metric});
        }
      }
    }
    std::ranges::sort(files, {},
                      [](const probe::FileId& file) { return std::pair(probe::build_order(file.table), file.metric); });
    return files;
  }

  void add_own_tables() {
    for (const probe::FileId& file : related_files(first())) {
      const fs::path path = first() / file.path();
      if (!to_remove_.contains(file) && loses_a_dependency(file, path)) {
        dependents_.push_back(file.path());
        to_remove_.insert(file);
      }
      if (to_remove_.contains(file)) files_.add_table_file(file, path);
    }
  }

  void find_dependents_in(const fs::path& later_folder) {
    for (const probe::FileId& file : related_files(later_folder)) {
      const fs::path path = later_folder / file.path();
      if (!is_of_first_folder(path, file.path()) && loses_a_dependency(file, path))
        dependents_elsewhere_.push_back(path);
    }
  }

  bool loses_a_dependency(const probe::FileId& file, const fs::path& path) {
    const probe::TableHeader header = probe::header_if_sound(path).value_or(probe::TableHeader{.id = file});
    return std::ranges::any_of(probe::files_needed_by(file, header.spawn_limit), [&](const probe::FileId& needed) {
      return is_lost(needed, [&](const probe::TableHeader& copy) {
        return needed.table == file.table ? header.can_be_read_with(copy) : copy.spawn_limit >= header.spawn_limit;
      });
    });
  }

  // Whether the file is being removed with nothing to take its place. A copy in a later folder can take its place if it
  // is equivalent or `is_enough`, and can itself still be read.
  bool is_lost(const probe::FileId& file, const std::function<bool(const probe::TableHeader&)>& is_enough) {
    if (!to_remove_.contains(file)) return false;
    const std::optional<probe::TableHeader> own = probe::header_if_sound(first() / file.path());
    return std::ranges::none_of(sound_copies(file), [&](const probe::TableHeader& copy) {
      const bool is_equivalent = own && copy.is_equivalent_to(*own);
      return (is_equivalent || is_enough(copy)) && (file.metric == probe::Metric::kWdl || can_be_read(copy));
    });
  }

  // Whether these distances can still be read with one of the wdl files that will remain.
  bool can_be_read(const probe::TableHeader& distances) {
    const probe::FileId wdl{distances.id.table, probe::Metric::kWdl};
    const auto suits = [&](const probe::TableHeader& results) { return distances.can_be_read_with(results); };
    const std::optional<probe::TableHeader> own =
        to_remove_.contains(wdl) ? std::nullopt : probe::header_if_sound(first() / wdl.path());
    if (own && suits(*own)) return true;
    if (own && distances.is_hidden_by(*own)) return false;
    return std::ranges::any_of(sound_copies(wdl), suits);
  }

  // The headers of the file's copies in the later folders, for those copies whose every byte passes its check.
  const std::vector<probe::TableHeader>& sound_copies(const probe::FileId& file) {
    const auto [copies, is_new] = sound_copies_.try_emplace(file);
    for (auto folder = folders_.begin() + 1; is_new && folder != folders_.end(); ++folder) {
      const fs::path path = *folder / file.path();
      try {
        if (fs::exists(path) && !is_of_first_folder(path, file.path()))
          copies->second.push_back(check_file_bytes(path, file, reader_));
      } catch (const probe::FileError& error) {
        job_.on_warning(error);
      }
    }
    return copies->second;
  }

  // The proofs that may need the removed files. They may be of other rules than the scope names, since one rule set may
  // use another's tables. No proof needs a dtw file.
  std::vector<ReplayedProof> related_proofs() const {
    if (std::ranges::all_of(to_remove_, [](const probe::FileId& file) { return file.metric == probe::Metric::kDtw; }))
      return {};
    std::vector<fs::path> paths;
    for (const Rules& rules : kRuleSets) {
      for (const auto& [owner, holes] : games_) {
        for (const fs::path& folder : rules.tables == owner ? std::span(folders_) : std::span<const fs::path>())
          std::ranges::copy(probe::proof_files_in(folder / probe::proof_folder(rules, holes)),
                            std::back_inserter(paths));
      }
    }
    return replay_proofs(scope_, open_proofs(paths, job_.on_warning), job_, job_.on_warning);
  }

  void add_proofs() {
    std::vector<ReplayedProof> staying = related_proofs();
    std::set<fs::path> lost;
    const auto loses = [&](const ReplayedProof& proof) {
      const auto is_full = [](const probe::TableHeader& copy) { return !copy.is_partial(); };
      return std::ranges::any_of(proof.tables, [&](const probe::FileId& file) { return is_lost(file, is_full); }) ||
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

  const FolderScope& scope_;
  const JobContext& job_;
  const std::vector<fs::path>& folders_;
  std::set<probe::FileId> to_remove_;
  std::set<std::pair<std::string_view, Bitboard>> games_;  // by their rules and holes
  std::map<probe::FileId, std::vector<probe::TableHeader>> sound_copies_;
  probe::BlockReader reader_;
  FileList files_;
  std::vector<fs::path> dependents_;
  std::vector<fs::path> dependents_elsewhere_;
};

std::string who_needs_them(std::size_t dependents, StillNeeded::Place place) {
  if (place == StillNeeded::Place::kFirstFolder) return dependents == 1 ? "other file needs" : "other files need";
  return dependents == 1 ? "file in another folder needs" : "files in other folders need";
}

}  // namespace

StillNeeded::StillNeeded(const std::vector<fs::path>& dependents, std::size_t proofs_among_them, Place where)
    : std::runtime_error(fmt::format("nothing was removed, because {} {} these, such as {}", dependents.size(),
                                     who_needs_them(dependents.size(), where), system::path_text(dependents.front()))),
      place(where),
      proofs(proofs_among_them) {}

FileList files_to_remove(const FolderScope& scope, const RemovalRequest& request, const JobContext& job) {
  const TableChoice& choice = request.choice;
  if (!choice.names_tables()) throw RiskyChoice(RiskyChoice::Kind::kEmpty);
  if (choice.men && (!choice.materials.empty() || !choice.positions.empty()))
    throw RiskyChoice(RiskyChoice::Kind::kMenAndTables);
  const Removal removal(scope, chosen_files(scope.first_folder(), request, job), job);
  if (!removal.dependents().empty() && !request.with_dependents)
    throw StillNeeded(removal.dependents(), removal.files().proofs(), StillNeeded::Place::kFirstFolder);
  if (!removal.dependents_elsewhere().empty())
    throw StillNeeded(removal.dependents_elsewhere(), 0, StillNeeded::Place::kLaterFolder);
  return removal.files();
}

void remove_files(const FileList& files) {
  for (const FileList::Entry& file : files.entries) fs::remove(file.path);
}

}  // namespace antibase::generator
