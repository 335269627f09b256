// antibase verify
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "app/commands/commands.h"
#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "core/fen.h"
#include "generator/folder/stored_proofs.h"
#include "generator/plan/costs.h"
#include "generator/verify/file_check.h"
#include "generator/verify/table_check.h"
#include "probe/dependencies.h"
#include "probe/folder.h"
#include "system/parallel.h"
#include "system/scratch_pool.h"

namespace antibase {
namespace {

namespace fs = std::filesystem;

class Verification {
 public:
  Verification(const Settings& settings, const VerifyOptions& options)
      : settings_(settings),
        options_(options),
        threads_(settings.threads()),
        memory_bytes_(memory_limit(options.memory)),
        cache_bytes_(std::min<std::uint64_t>(memory_bytes_ / 4, std::uint64_t{2} << 30)),
        store_(settings.folders(), cache_bytes_) {}

  ExitStatus run() {
    for (const std::string& material : options_.materials) {
      const auto is_there = [this](const TableId& table) { return store_.path_of({table, Metric::kWdl}).has_value(); };
      if (std::ranges::none_of(tables_of(material), is_there))
        store_.require(store_.file_of({settings_.table(material), Metric::kWdl}));
    }
    for (const fs::path& folder : store_.folders()) {
      if (!options_.proofs_only) check_files(folder, chosen_files(folder));
    }
    if (options_.materials.empty()) check_proofs();
    if (sound_.empty() && sound_proofs_ == 0 && problems_.empty()) {
      throw std::runtime_error(settings_.folder().string() +
                               (options_.proofs_only
                                    ? " holds no such proofs to verify; make some with antibase prove --save"
                                    : " holds no such tables to verify; build some with antibase generate"));
    }
    check_dependencies();
    if (!options_.proofs_only && (options_.deep || options_.sample > 0)) check_values();
    if (settings_.json) {
      print_as_json();
    } else {
      print_summary();
    }
    return problems_.empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

 private:
  // On each subset of the board's power-ups that has a folder.
  std::set<TableId> tables_of(const std::string& material) const {
    std::set<TableId> tables{settings_.table(material)};
    const Board whole = settings_.board();
    for (const Board& board : boards_in(store_.folders(), settings_.rules())) {
      if (whole.may_become(board)) tables.insert(table_of(settings_.rules(), board, settings_.material(material)));
    }
    return tables;
  }

  std::vector<fs::path> chosen_files(const fs::path& folder) {
    std::vector<fs::path> files;
    std::set<TableId> named;
    for (const std::string& material : options_.materials) named.merge(tables_of(material));
    for (const TableId& table : named) {
      for (const Metric metric : kMetrics) {
        if (fs::exists(folder / table.file(metric))) files.push_back(folder / table.file(metric));
      }
    }
    if (!options_.materials.empty()) return files;
    const fs::path board_folder = settings_.table("KvK").folder();
    files = table_files_in(folder, [this](const FileError& error) { note_problem(error.what()); });
    std::erase_if(files, [&](const fs::path& file) { return !settings_.chooses(file.parent_path(), board_folder); });
    return files;
  }

  void check_files(const fs::path& folder, const std::vector<fs::path>& files) {
    std::vector<std::optional<TableHeader>> headers(files.size());
    std::vector<std::string> errors(files.size());
    ScratchPool<BlockReader> readers;
    ProgressDisplay display;
    parallel_for(files.size(), threads_, [&](std::size_t place, int /*thread*/) {
      display.update(static_cast<double>(place) / static_cast<double>(files.size()), [] { return "checksums"; });
      try {
        headers[place] = check_file(folder, files[place], *readers.borrow());
      } catch (const FileError& error) {
        errors[place] = with_advice(settings_, error);
      }
    });
    display.clear();
    for (std::size_t place = 0; place < files.size(); ++place) {
      if (const std::optional<TableHeader>& header = headers[place]) {
        TableHeader& used = sound_.try_emplace(header->id, *header).first->second;
        if (header->knowledge() >= used.knowledge()) used = *header;
      } else {
        note_problem(errors[place]);
      }
    }
  }

  // A table answers nothing about a capture or a promotion without the table that it leads to.
  void check_dependencies() {
    for (const auto& [file, header] : sound_) {
      for (const FileId& needed : files_needed_by(file, header.spawn_limit)) {
        check_dependency(header, needed);
      }
      if (file.metric != Metric::kWdl) check_pairing(file);
    }
  }

  // The two files may lie in different folders, so it is the reader that pairs them.
  void check_pairing(const FileId& distances) {
    const std::optional<fs::path> path = store_.path_of(distances);
    const std::optional<fs::path> wdl = store_.path_of({distances.table, Metric::kWdl});
    if (path && wdl && store_.file_of(distances).failure().fault == Fault::kMissingTable) {
      note_problem(fmt::format("{}; build it again with: {}", outdated_file(*path, *wdl).what(),
                               command_to_build(settings_, distances.table)));
    }
  }

  void check_dependency(const TableHeader& dependent, const FileId& needed) {
    std::optional<int> spawn_limit;
    if (const auto sound = sound_.find(needed); sound != sound_.end()) {
      spawn_limit = sound->second.spawn_limit;
    } else if (const std::optional<fs::path> path = store_.path_of(needed)) {
      spawn_limit = stored_spawn_limit(*path);
    } else {
      note_problem(with_advice(settings_, store_, {Fault::kMissingTable, needed}));
    }
    if (needed.table != dependent.id.table && spawn_limit.value_or(kNoSpawnLimit) < dependent.spawn_limit) {
      note_problem(
          fmt::format("{} follows fewer spawns than {}, which leads to it; run antibase generate for the latter again",
                      needed.table.description(), dependent.id.table.description()));
    }
  }

  void check_values() {
    std::vector<TableId> tables;
    double all_work = 0;
    for (const auto& [file, header] : sound_) {
      if (file.metric != Metric::kWdl) continue;
      tables.push_back(file.table);
      all_work += estimated_slabs(file.table);
    }
    ProgressDisplay display;
    double work_done = 0;
    for (const TableId& table : tables) {
      const double work = estimated_slabs(table);
      const auto report = [&](double share) {
        display.update((work_done + (share * work)) / all_work, [&] { return table.description(); });
      };
      try {
        report(0);
        positions_ += options_.deep ? prove(table, report)
                                    : check_sample(store_, table, options_.sample, options_.seed, threads_);
        ++tables_checked_;
        if (!sound_.contains({table, Metric::kDtz})) ++tables_without_dtz_;
      } catch (const std::runtime_error& error) {
        display.clear();
        note_problem(with_advice(settings_, error));
      }
      work_done += work;
    }
  }

  std::uint64_t prove(const TableId& table, const std::function<void(double)>& report) {
    const std::uint64_t need = memory_to_check(table) / 3 * 4;
    if (need > memory_bytes_) {
      throw std::runtime_error(fmt::format(
          "proving {} needs about {} of memory, and the limit is {}; check part of it with --sample 1000000",
          table.description(), size_text(need), size_text(memory_bytes_)));
    }
    return check_table(store_, table, threads_, report);
  }

  void check_proofs() {
    const auto note = [this](const FileError& error) { note_problem(with_advice(settings_, error)); };
    for (const ReplayedProof& proof : replay_proofs(settings_, stored_proofs(settings_, note), cache_bytes_, note)) {
      if (proof.replay.is_complete()) {
        proof_positions_ += proof.replay.positions;
        ++sound_proofs_;
      } else {
        note_problem(what_it_lacks(settings_, proof));
      }
    }
  }

  void note_problem(const std::string& problem) {
    if (problems_.insert(problem).second) complain(problem);
  }

  std::size_t published_files() const {
    return std::ranges::count_if(sound_, [](const auto& file) { return published_checksum(file.second).has_value(); });
  }

  std::size_t partial_tables() const {
    return std::ranges::count_if(
        sound_, [](const auto& file) { return file.first.metric == Metric::kWdl && file.second.is_partial(); });
  }

  void print_summary() const {
    const bool has_only_proofs = sound_.empty() && sound_proofs_ > 0;
    if (!options_.proofs_only && !has_only_proofs) {
      print(fmt::format("{} the checksums; {} of them also match the published values.\n",
                        counted(sound_.size(), "file passes", "files pass"), grouped(published_files())));
    }
    if (!sound_.empty() && (options_.deep || options_.sample > 0)) {
      print(fmt::format("{} in {} have the values that their moves give.\n",
                        counted(positions_, "position", "positions"), counted(tables_checked_, "table", "tables")));
    }
    if (const std::size_t partial = partial_tables(); partial > 0) {
      print(fmt::format("{} partial, with wins, losses and upper bounds on their distances, and all else undecided.\n",
                        counted(partial, "table is", "tables are")));
    }
    if (sound_proofs_ > 0) {
      print(counted(sound_proofs_, "proof passes", "proofs pass") + " the checksums, and a replay of " +
            counted(proof_positions_, "position", "positions") + ".\n");
    }
    if (tables_without_dtz_ > 0) {
      print(fmt::format("{} no dtz file, so the fifty-move rule is not checked there.\n",
                        counted(tables_without_dtz_, "table has", "tables have")));
    }
    print(problems_.empty() ? "No problem found.\n" : counted(problems_.size(), "problem", "problems") + " found.\n");
  }

  void print_as_json() const {
    Json checksums = Json::object();
    for (const auto& [file, header] : sound_)
      checksums[file.path().string()] = fmt::format("{:016x}", header.values_checksum);
    print_json({{"files", sound_.size()},
                {"published", published_files()},
                {"partial_tables", partial_tables()},
                {"tables_checked", tables_checked_},
                {"positions_checked", positions_},
                {"proofs", sound_proofs_},
                {"proof_positions_checked", proof_positions_},
                {"problems", problems_},
                {"checksums", checksums}});
  }

  const Settings& settings_;
  const VerifyOptions& options_;
  const int threads_;
  const std::uint64_t memory_bytes_;
  const std::uint64_t cache_bytes_;
  TableStore store_;

  std::map<FileId, TableHeader> sound_;
  std::set<std::string> problems_;
  std::uint64_t positions_ = 0;
  std::size_t sound_proofs_ = 0;
  std::uint64_t proof_positions_ = 0;
  std::size_t tables_checked_ = 0;
  std::size_t tables_without_dtz_ = 0;
};

}  // namespace

ExitStatus run_verify(const Settings& settings, const VerifyOptions& options) {
  return Verification(settings, options).run();
}

}  // namespace antibase
