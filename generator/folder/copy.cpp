// antibase copy
#include <fmt/format.h>

#include <set>

#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "core/input_error.h"
#include "engine/prover/saved_work.h"
#include "generator/folder/file_list.h"
#include "generator/folder/stored_proofs.h"
#include "generator/folder/table_choice.h"
#include "generator/storage/table_folders.h"
#include "generator/verify/file_check.h"
#include "probe/folder.h"
#include "system/atomic_file.h"
#include "system/machine.h"
#include "system/signal_trap.h"

namespace antibase {
namespace {

namespace fs = std::filesystem;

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

class Copier {
 public:
  Copier(const Settings& settings, const CopyOptions& options)
      : settings_(settings),
        options_(options),
        takes_all_(!options.choice.names_tables() && !options.choice.pawnless),
        target_(folders_named(options.target).front()),
        store_(settings.folders(), 0) {}

  ExitStatus run() {
    const MetricSet metrics = options_.metrics ? parse_metrics(*options_.metrics) : kAllMetrics;
    const std::vector<ReplayedProof> proofs = chosen_proofs();
    const std::vector<TableId> tables = chosen_tables();
    const std::vector<fs::path> work =
        takes_all_ ? files_beside_proofs(settings_, kWorkEnding) : std::vector<fs::path>();
    if (tables.empty() && proofs.empty() && work.empty())
      throw std::runtime_error(settings_.folder().string() + " holds no such tables to copy");
    add_tables(tables, metrics);
    add_proofs(proofs);
    add_work(work);
    check_room();
    try {
      if (!options_.dry_run) copy_files();
    } catch (const WriteError& error) {
      throw std::runtime_error(std::string(error.what()) + "; the finished files are kept");
    }
    print_result();
    return failures_ == 0 ? ExitStatus::kDone : ExitStatus::kNotDone;
  }

 private:
  // In a whole folder, one file that is missing or damaged does not keep the others back.
  template <class Work>
  bool could_take(const FileId& id, const Work& work) try {
    work();
    return true;
  } catch (const std::runtime_error& error) {
    const bool is_of_source =
        dynamic_cast<const FileError*>(&error) != nullptr || dynamic_cast<const MissingAnswer*>(&error) != nullptr;
    if (!takes_all_ || !is_of_source) throw;
    if (id.metric == Metric::kWdl) without_wdl_.insert(id.table);
    if (++failures_ <= kMostFailuresTold) complain(with_advice(settings_, error));
    return false;
  }

  std::vector<ReplayedProof> chosen_proofs() {
    if (!takes_all_) return {};
    const auto warn = [this](const FileError& error) { pass_over(error); };
    std::vector<ReplayedProof> proofs = replay_proofs(settings_, stored_proofs(settings_, warn), cache_bytes(), warn);
    for (const ReplayedProof& proof : proofs) {
      for_proofs_.insert(proof.tables.begin(), proof.tables.end());
      if (!proof.replay.is_complete()) warn_once(what_it_lacks(settings_, proof));
    }
    return proofs;
  }

  std::vector<TableId> chosen_tables() {
    ChosenTables chosen = choose_tables(settings_, options_.choice, Purpose::kFinding, settings_.folders());
    if (!takes_all_)
      std::erase_if(chosen.matched, [&](const TableId& table) { return !store_.path_of({table, Metric::kWdl}); });
    for (const TableId& table : chosen.named) store_.require(store_.file_of({table, Metric::kWdl}));
    for (const FileId& file : for_proofs_) chosen.matched.insert(file.table);
    return chosen.all();
  }

  // What a build in the target folder would make, as far as the store has it. A table's own needs come before it.
  void add_tables(const std::vector<TableId>& tables, MetricSet metrics) {
    BuildRequest request{target_, tables, metrics};
    request.spawn_limits = [this](const TableId& table) {
      const std::optional<fs::path> path = store_.path_of({table, Metric::kWdl});
      return path ? stored_spawn_limit(*path).value_or(0) : 0;
    };
    const Plan plan = plan_for_target(request);
    for (const Job& job : plan.jobs) {
      for (const Metric metric : kMetrics) {
        const FileId id{job.table, metric};
        if (is_offered(plan.request, job, metric, store_, options_.metrics.has_value()) ||
            (for_proofs_.contains(id) && !plan.request.has(id, job.spawn_limit)))
          could_take(id, [&] { add_table_file(plan.request, job, id); });
      }
    }
  }

  void add_table_file(const BuildRequest& target, const Job& job, const FileId& id) {
    const TableFile& file = *store_.require(store_.file_of(id));
    if (file.header().is_partial() && !improves_on_target(file, target)) return;
    if (file.header().needs_partner() && !job.needs(Metric::kWdl) &&
        !file.header().has_partner(read_header(target_ / id.table.file(Metric::kWdl)))) {
      inform(path_text(file.path()) + " is left out, since the wdl file there is of a later format.");
    } else {
      files_.add_table_file(id, file.path());
    }
  }

  bool target_has_proof(const fs::path& name) const try {
    BlockReader reader;
    check_proof_bytes(ProofFile(target_ / name, reader));
    return true;
  } catch (const FileError& error) {
    if (error.fault() != Fault::kDamagedFile && error.fault() != Fault::kMissingTable) throw;
    return false;
  }

  void add_proofs(std::span<const ReplayedProof> proofs) {
    std::set<fs::path> names;
    for (const ReplayedProof& proof : proofs) {
      const fs::path name = name_of_proof(proof.path);
      if (names.insert(name).second && !target_has_proof(name)) files_.add_proof(proof.path);
    }
  }

  void add_work(std::span<const fs::path> paths) {
    for (const fs::path& path : paths) {
      try {
        if (adds_work(path, target_ / name_of_proof(path))) files_.add_proof(path);
      } catch (const FileError& error) {
        pass_over(error);
      }
    }
  }

  // A damaged proof is of no use to anybody, but one that merely cannot be read here is a loss.
  void pass_over(const FileError& error) {
    warn_once(with_advice(settings_, error));
    if (error.fault() != Fault::kDamagedFile) ++failures_;
  }

  // The reader's choice may be damaged inside, and another folder may have the same file whole.
  fs::path sound_source(const fs::path& chosen, const FileId& id, BlockReader& reader) const try {
    check_file_bytes(chosen, id, reader);
    return chosen;
  } catch (const FileError&) {
    for (const fs::path& folder : store_.folders()) {
      const fs::path other = folder / id.path();
      if (other != chosen && header_if_sound(other) == read_header(chosen)) {
        check_file_bytes(other, id, reader);
        return other;
      }
    }
    throw;
  }

  void check_room() const {
    if (const std::optional<std::uint64_t> free_bytes = free_disk_bytes(target_);
        free_bytes && files_.bytes > *free_bytes) {
      throw std::runtime_error(
          fmt::format("{} has {} free, which is too little for {}; make room, or copy fewer metrics", options_.target,
                      size_text(*free_bytes), files_.summary()));
    }
  }

  void copy_file(const fs::path& source, const fs::path& target, const std::function<void(std::size_t)>& on_bytes) {
    if (source.extension() == kWorkEnding && fs::exists(target)) {
      merge_work(source, target);
      on_bytes(fs::file_size(source));
      return;
    }
    const File file = open_to_read(source);
    AtomicFile copy(target, real_disk());
    for (std::uint64_t offset = 0; offset < file.size(); offset += piece_.size()) {
      const std::size_t size = file.read_at(offset, piece_);
      copy.write_at(offset, std::span(piece_).first(size));
      on_bytes(size);
    }
    copy.commit();
  }

  // The list is left with those that were copied.
  void copy_files() {
    const FileList wanted = std::exchange(files_, {});
    std::set<fs::path> folders;
    for (const FileList::Entry& file : wanted.entries) folders.insert(target_ / file.name.parent_path());
    prepare_folders(folders);
    ProgressDisplay display;
    const SignalTrap trap;
    BlockReader reader;
    for (const FileList::Entry& file : wanted.entries) {
      const FileId* const id = file.table_file ? &*file.table_file : nullptr;
      fs::path source = file.path;
      // The target's own distances go with its own wdl file.
      if (id != nullptr && without_wdl_.contains(id->table) && fs::exists(target_ / file.name)) continue;
      if (id != nullptr && !could_take(*id, [&] { source = sound_source(file.path, *id, reader); })) continue;
      copy_file(source, target_ / file.name, [&](std::size_t bytes) {
        SignalTrap::check("the finished files are kept, and the same command goes on from them");
        files_.bytes += bytes;
        display.update(static_cast<double>(files_.bytes) / static_cast<double>(wanted.bytes),
                       [id] { return id != nullptr ? id->table.description() : "proofs"; });
      });
      files_.entries.push_back(file);
      if (id != nullptr && id->metric == Metric::kWdl) remove_outdated_distances(target_, id->table);
    }
    for (const fs::path& folder : folders) sync_folder(folder);
  }

  void print_result() const {
    files_.print_result(settings_, options_.dry_run);
    if (!files_.entries.empty()) {
      inform(fmt::format("{} {} to {}.", options_.dry_run ? "This would copy" : "Copied", files_.summary(),
                         options_.target));
    } else if (failures_ == 0) {
      inform(fmt::format("Nothing to copy: {} has these tables already.", options_.target));
    }
    if (failures_ > 0)
      complain(counted(failures_, "file that is needed is", "files that are needed are") + " left out");
    if (const std::size_t proofs = takes_all_ ? 0 : files_beside_proofs(settings_, kProofEnding).size(); proofs > 0)
      inform(fmt::format("This leaves out {}. With no table named, copy takes the proofs too.",
                         counted(proofs, "proof", "proofs")));
  }

  static constexpr std::size_t kMostFailuresTold = 10;

  const Settings& settings_;
  const CopyOptions& options_;
  const bool takes_all_;
  const fs::path target_;
  TableStore store_;
  std::set<FileId> for_proofs_;
  std::set<TableId> without_wdl_;
  FileList files_;
  Bytes piece_ = Bytes(std::size_t{4} << 20);
  std::size_t failures_ = 0;
};

}  // namespace

ExitStatus run_copy(const Settings& settings, const CopyOptions& options) {
  if (options.target.empty()) throw InputError("--to is empty; name a folder");
  return Copier(settings, options).run();
}

}  // namespace antibase
