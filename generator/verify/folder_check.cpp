#include "generator/verify/folder_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "generator/folder/stored_proofs.h"
#include "generator/plan/costs.h"
#include "generator/verify/file_check.h"
#include "generator/verify/table_check.h"
#include "probe/dependencies.h"
#include "probe/folder.h"
#include "system/parallel.h"
#include "system/scratch_pool.h"

namespace antibase::generator {
namespace {

namespace fs = std::filesystem;

class FolderCheck {
 public:
  FolderCheck(const FolderScope& scope, const CheckRequest& request, JobContext job)
      : scope_(scope), request_(request), job_(std::move(job)), store_(scope.folders, cache_bytes()) {
    job_.cache_bytes = cache_bytes();
  }

  CheckReport run() {
    for (const Material material : request_.materials) {
      const auto is_there = [this](const probe::TableId& table) {
        return store_.path_of({table, probe::Metric::kWdl}).has_value();
      };
      if (std::ranges::none_of(tables_of(material), is_there))
        store_.require(store_.file_of({scope_.table(material), probe::Metric::kWdl}));
    }
    for (const fs::path& folder : scope_.folders) {
      if (!request_.proofs_only) check_files(folder, chosen_files(folder));
    }
    if (request_.materials.empty()) check_proofs();
    for (const auto& [file, header] : report_.sound_files) {
      for (const probe::FileId& needed : probe::files_needed_by(file, header.spawn_limit))
        check_dependency(header, needed);
      if (file.metric != probe::Metric::kWdl) check_pairing(file);
      if (published_checksum(header)) ++report_.published_files;
      if (file.metric == probe::Metric::kWdl && header.is_partial()) ++report_.partial_tables;
    }
    if (request_.checks_values()) check_values();
    return std::move(report_);
  }

 private:
  std::uint64_t cache_bytes() const { return std::min(request_.memory_bytes / 4, std::uint64_t{2} << 30); }

  // On each subset of the board's power-ups that has a folder.
  std::set<probe::TableId> tables_of(Material material) const {
    std::set<probe::TableId> tables{scope_.table(material)};
    for (const Board& board : probe::boards_in(scope_.folders, scope_.rules())) {
      if (scope_.board().may_become(board)) tables.insert(probe::table_of(scope_.rules(), board, material));
    }
    return tables;
  }

  std::vector<fs::path> chosen_files(const fs::path& folder) const {
    std::vector<fs::path> files;
    if (request_.materials.empty()) {
      files = probe::table_files_in(folder, job_.on_error);
      std::erase_if(files, [this](const fs::path& file) { return !scope_.has_table_file(file); });
      return files;
    }
    std::set<probe::TableId> named;
    for (const Material material : request_.materials) named.merge(tables_of(material));
    for (const probe::TableId& table : named) {
      for (const probe::Metric metric : probe::kMetrics) {
        if (fs::exists(folder / table.file(metric))) files.push_back(folder / table.file(metric));
      }
    }
    return files;
  }

  void check_files(const fs::path& folder, const std::vector<fs::path>& files) {
    std::vector<probe::TableHeader> headers(files.size());
    std::vector<std::optional<probe::FileError>> errors(files.size());
    system::ScratchPool<probe::BlockReader> readers;
    system::parallel_for(files.size(), job_.threads, [&](std::size_t place, int /*thread*/) {
      job_.on_progress(
          {JobProgress::Stage::kChecksums, static_cast<double>(place) / static_cast<double>(files.size())});
      try {
        headers[place] = check_file(folder, files[place], *readers.borrow());
      } catch (const probe::FileError& error) {
        errors[place] = error;
      }
    });
    for (std::size_t place = 0; place < files.size(); ++place) {
      if (const std::optional<probe::FileError>& error = errors[place]) {
        job_.on_error(*error);
        continue;
      }
      const probe::TableHeader& header = headers[place];
      probe::TableHeader& used = report_.sound_files.try_emplace(header.id, header).first->second;
      if (!used.decides_more_than(header)) used = header;
    }
  }

  // The two files may lie in different folders, so it is the reader that pairs them.
  void check_pairing(const probe::FileId& distances) {
    const std::optional<fs::path> path = store_.path_of(distances);
    const std::optional<fs::path> wdl = store_.path_of({distances.table, probe::Metric::kWdl});
    if (path && wdl && store_.file_of(distances).failure().fault == probe::Fault::kMissingTable)
      job_.on_error(OutdatedDistances(probe::outdated_file(*path, *wdl).what(), distances.table));
  }

  // A table answers nothing about a capture or a promotion without the table that it leads to.
  void check_dependency(const probe::TableHeader& dependent, const probe::FileId& needed) {
    std::optional<int> spawn_limit;
    if (const auto sound = report_.sound_files.find(needed); sound != report_.sound_files.end()) {
      spawn_limit = sound->second.spawn_limit;
    } else if (const std::optional<fs::path> path = store_.path_of(needed)) {
      spawn_limit = probe::stored_spawn_limit(*path);
    } else {
      job_.on_error(store_.error_for({probe::Fault::kMissingTable, needed}));
    }
    if (needed.table != dependent.id.table && spawn_limit.value_or(probe::kNoSpawnLimit) < dependent.spawn_limit) {
      job_.on_error(TooFewSpawnsBelow(fmt::format("{} follows fewer spawns than {}, which leads to it",
                                                  needed.table.description(), dependent.id.table.description())));
    }
  }

  void check_values() {
    std::vector<probe::TableId> tables;
    double all_work = 0;
    for (const auto& [file, header] : report_.sound_files) {
      if (file.metric != probe::Metric::kWdl) continue;
      tables.push_back(file.table);
      all_work += estimated_slabs(file.table);
    }
    double work_done = 0;
    for (const probe::TableId& table : tables) {
      const double work = estimated_slabs(table);
      const auto show = [&](double share) {
        job_.on_progress({JobProgress::Stage::kValues, (work_done + (share * work)) / all_work, table});
      };
      show(0);
      try {
        report_.positions_checked += request_.deep
                                         ? prove(table, show)
                                         : check_sample(store_, table, request_.sample, request_.seed, job_.threads);
        ++report_.tables_checked;
        if (!report_.sound_files.contains({table, probe::Metric::kDtz})) ++report_.tables_without_dtz;
      } catch (const std::runtime_error& error) {
        job_.on_error(error);
      }
      work_done += work;
    }
  }

  std::uint64_t prove(const probe::TableId& table, const std::function<void(double)>& show) {
    // A quarter of the memory is the cache's.
    const std::uint64_t need = memory_to_check(table) / 3 * 4;
    if (need > request_.memory_bytes) {
      throw TooLargeToProve(fmt::format("proving {} needs about {} of memory, and the limit is {}", table.description(),
                                        size_text(need), size_text(request_.memory_bytes)));
    }
    return check_table(store_, table, job_.threads, show);
  }

  void check_proofs() {
    for (const ReplayedProof& proof :
         replay_proofs(scope_, stored_proofs(scope_, job_.on_error), job_, job_.on_error)) {
      if (proof.replay.is_complete()) {
        report_.proof_positions += proof.replay.positions;
        ++report_.sound_proofs;
      } else {
        job_.on_error(IncompleteProof(proof));
      }
    }
  }

  const FolderScope& scope_;
  const CheckRequest& request_;
  JobContext job_;
  probe::TableStore store_;
  CheckReport report_;
};

}  // namespace

CheckReport check_folders(const FolderScope& scope, const CheckRequest& request, const JobContext& job) {
  return FolderCheck(scope, request, job).run();
}

}  // namespace antibase::generator
