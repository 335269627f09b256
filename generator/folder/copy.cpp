#include "generator/folder/copy.h"

#include <fmt/format.h>

#include <algorithm>

#include "generator/folder/stored_proofs.h"
#include "generator/generate.h"
#include "generator/storage/table_folders.h"
#include "generator/verify/file_check.h"
#include "system/atomic_file.h"
#include "system/machine.h"

namespace antibase::generator {
namespace {

namespace fs = std::filesystem;

// What a build in the target folder would have to make. The files that the target has are checked too, since the
// originals may be removed next.
Plan plan_for_target(BuildRequest request, const JobContext& context) {
  request.metrics.add(probe::Metric::kWdl);
  const Plan plan = make_plan(request);
  probe::BlockReader reader;
  for (std::size_t done = 0; const Job& job : plan.jobs) {
    context.on_progress(
        {JobProgress::Stage::kCheckingTarget, static_cast<double>(done++) / static_cast<double>(plan.jobs.size())});
    for (const probe::Metric metric : probe::kMetrics) {
      const probe::FileId id{job.table, metric};
      try {
        if (request.metrics.contains(metric) && !job.needs(metric))
          check_file_bytes(request.folder / id.path(), id, reader);
      } catch (const probe::FileError& error) {
        if (error.fault() != probe::Fault::kDamagedFile) throw;
        request.damaged.insert(id);
      }
    }
  }
  return request.damaged.empty() ? plan : make_plan(request);
}

// Whether a partial file should be copied to the target. The plan cannot tell, since it lists all of a partial table's
// files or none, and may want a higher spawn limit than the source has.
bool improves_on_target(const probe::TableFile& file, const BuildRequest& target) {
  const probe::FileId& id = file.header().id;
  const auto decides_more = [&](probe::Metric metric) {
    const std::optional<probe::TableHeader> there = probe::header_if_sound(target.folder / id.table.file(metric));
    return there && there->decides_more_than(file.header());
  };
  return std::ranges::none_of(probe::kMetrics, decides_more) &&
         (!target.has(id, file.header().spawn_limit) || probe::read_header(target.folder / id.path()) != file.header());
}

// Whether the file may have to be copied. Even if the target has a partial table, the original may decide more
// positions with the same spawn limit.
bool is_candidate(const BuildRequest& target, const Job& job, probe::Metric metric, probe::TableStore& store,
                  bool needs_every_metric) {
  const probe::FileId id{job.table, metric};
  const bool is_asked = target.metrics.contains(metric);
  if (!job.needs(metric)) return job.is_partial() && (is_asked || target.has(id, 0)) && store.file_of(id);
  return store.path_of(id) || metric == probe::Metric::kWdl ||
         (needs_every_metric && (is_asked || metric == probe::Metric::kDtz));
}

class Copier {
 public:
  Copier(const FolderScope& source, const CopyRequest& request, const JobContext& context)
      : source_(source),
        request_(request),
        context_(context),
        copies_everything_(!request.choice.names_tables() && !request.choice.pawnless),
        target_(request.target),
        store_(source.folders, 0) {}

  CopyResult run() {
    const std::vector<ReplayedProof> proofs = chosen_proofs();
    const std::vector<probe::TableId> tables = chosen_tables();
    const std::vector<fs::path> work = chosen_work();
    if (tables.empty() && proofs.empty() && work.empty())
      throw std::runtime_error(system::path_text(source_.folders.front()) + " holds no such tables to copy");
    add_tables(tables);
    add_proofs(proofs);
    add_work(work);
    check_room();
    if (!request_.dry_run) copy_files();
    return {.files = std::move(files_),
            .failures = failures_,
            .proofs_left_out = copies_everything_ ? 0 : proof_paths(source_, probe::kProofEnding).size()};
  }

 private:
  // Runs `work` for one file, and returns whether it succeeded. When everything is being copied, a missing or damaged
  // source file is reported, and does not stop the copy.
  template <class Work>
  bool try_to_take(const probe::FileId& id, const Work& work) try {
    work();
    return true;
  } catch (const std::runtime_error& error) {
    const bool is_of_source = dynamic_cast<const probe::FileError*>(&error) != nullptr ||
                              dynamic_cast<const probe::MissingAnswer*>(&error) != nullptr;
    if (!copies_everything_ || !is_of_source) throw;
    if (id.metric == probe::Metric::kWdl) without_wdl_.insert(id.table);
    fail(error);
    return false;
  }

  std::vector<ReplayedProof> chosen_proofs() {
    if (!copies_everything_) return {};
    const auto warn = [this](const probe::FileError& error) { skip_proof(error); };
    std::vector<ReplayedProof> proofs = replay_proofs(source_, stored_proofs(source_, warn), context_, warn);
    for (const ReplayedProof& proof : proofs) {
      needed_by_proofs_.insert(proof.tables.begin(), proof.tables.end());
      if (!proof.replay.is_complete()) context_.on_warning(IncompleteProof(proof));
    }
    return proofs;
  }

  std::vector<fs::path> chosen_work() const {
    if (!copies_everything_) return {};
    std::vector<fs::path> paths = proof_paths(source_, probe::kWorkEnding);
    std::ranges::move(proof_paths(source_, probe::kTreeEnding), std::back_inserter(paths));
    return paths;
  }

  std::vector<probe::TableId> chosen_tables() {
    ChosenTables chosen = choose_tables(source_, request_.choice, Purpose::kStoredTables, context_.on_warning);
    if (!copies_everything_)
      std::erase_if(chosen.matched,
                    [&](const probe::TableId& table) { return !store_.path_of({table, probe::Metric::kWdl}); });
    for (const probe::TableId& table : chosen.named) store_.require(store_.file_of({table, probe::Metric::kWdl}));
    for (const probe::FileId& file : needed_by_proofs_) chosen.matched.insert(file.table);
    return chosen.all();
  }

  // Each table comes after all that it needs, so that the target is whole even if the copy is cut short.
  void add_tables(const std::vector<probe::TableId>& tables) {
    BuildRequest request = request_for({.folders = {target_}, .metrics = request_.metrics}, tables);
    request.spawn_limits = [this](const probe::TableId& table) {
      const std::optional<fs::path> path = store_.path_of({table, probe::Metric::kWdl});
      return path ? probe::stored_spawn_limit(*path).value_or(0) : 0;
    };
    const Plan plan = plan_for_target(request, context_);
    for (const Job& job : plan.jobs) {
      for (const probe::Metric metric : probe::kMetrics) {
        const probe::FileId id{job.table, metric};
        if (is_candidate(plan.request, job, metric, store_, request_.metrics.has_value()) ||
            (needed_by_proofs_.contains(id) && !plan.request.has(id, job.spawn_limit)))
          try_to_take(id, [&] { add_table_file(plan.request, job, id); });
      }
    }
  }

  void add_table_file(const BuildRequest& target, const Job& job, const probe::FileId& id) {
    const probe::TableFile& file = *store_.require(store_.file_of(id));
    const probe::TableHeader& header = file.header();
    if (header.is_partial()) {
      if (!improves_on_target(file, target)) return;
    } else if (header.is_tied_to_its_wdl() && !job.needs(probe::Metric::kWdl) &&
               !header.can_be_read_with(probe::read_header(target_ / id.table.file(probe::Metric::kWdl)))) {
      context_.on_warning(std::runtime_error(system::path_text(file.path()) +
                                             " is left out, since it cannot be read with the wdl file there"));
      return;
    }
    files_.add_table_file(id, file.path());
  }

  bool target_has_proof(const fs::path& name) const try {
    probe::BlockReader reader;
    check_proof_bytes(probe::ProofFile(target_ / name, reader));
    return true;
  } catch (const probe::FileError& error) {
    if (error.fault() != probe::Fault::kDamagedFile && error.fault() != probe::Fault::kMissingTable) throw;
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
        const fs::path target = target_ / name_of_proof(path);
        // A log only ever grows.
        const bool is_log = path.extension() == probe::kTreeEnding;
        if (is_log ? !fs::exists(target) || fs::file_size(target) < fs::file_size(path)
                   : request_.merger.adds_work(path, target))
          files_.add_proof(path);
      } catch (const probe::FileError& error) {
        skip_proof(error);
      }
    }
  }

  // A damaged proof is only a warning, since nobody could use it. A proof that is left behind for any other reason is
  // an error.
  void skip_proof(const probe::FileError& error) {
    if (error.fault() == probe::Fault::kDamagedFile) {
      context_.on_warning(error);
    } else {
      fail(error);
    }
  }

  void fail(const std::runtime_error& error) {
    ++failures_;
    context_.on_error(error);
  }

  // Returns a copy of the file that passes every check. The copy that a probe would choose may have a damaged block,
  // while another folder has the same file intact.
  fs::path sound_source(const fs::path& chosen, const probe::FileId& id, probe::BlockReader& reader) const try {
    check_file_bytes(chosen, id, reader);
    return chosen;
  } catch (const probe::FileError&) {
    for (const fs::path& folder : store_.folders()) {
      const fs::path other = folder / id.path();
      if (other != chosen && probe::header_if_sound(other) == probe::read_header(chosen)) {
        check_file_bytes(other, id, reader);
        return other;
      }
    }
    throw;
  }

  void check_room() const {
    if (const std::optional<std::uint64_t> free_bytes = system::free_disk_bytes(target_);
        free_bytes && files_.bytes > *free_bytes) {
      throw ShortOfDisk(fmt::format("{} has {} free, which is too little for the {} to be copied",
                                    system::path_text(target_), size_text(*free_bytes), size_text(files_.bytes)));
    }
  }

  void copy_file(const fs::path& source, const fs::path& target, const std::function<void(std::size_t)>& on_bytes) {
    if (source.extension() == probe::kWorkEnding && fs::exists(target)) {
      request_.merger.merge_work(source, target);
      on_bytes(fs::file_size(source));
      return;
    }
    const probe::InputFile file = probe::open_to_read(source);
    system::AtomicFile copy(target, system::real_disk());
    for (std::uint64_t offset = 0; offset < file->size(); offset += buffer_.size()) {
      const std::size_t size = file->read_at(offset, buffer_);
      copy.write_at(offset, std::span(buffer_).first(size));
      on_bytes(size);
    }
    copy.commit();
  }

  // Afterwards, `files_` lists only the files that were copied.
  void copy_files() {
    const FileList wanted = std::exchange(files_, {});
    std::set<fs::path> folders;
    for (const FileList::Entry& file : wanted.entries) folders.insert(target_ / file.name.parent_path());
    prepare_folders(folders);
    probe::BlockReader reader;
    for (const FileList::Entry& file : wanted.entries) {
      const probe::FileId* const id = file.table_file ? &*file.table_file : nullptr;
      fs::path source = file.path;
      // If the source's wdl file could not be copied, the target keeps its own distances, which match its own wdl file.
      if (id != nullptr && without_wdl_.contains(id->table) && fs::exists(target_ / file.name)) continue;
      if (id != nullptr && !try_to_take(*id, [&] { source = sound_source(file.path, *id, reader); })) continue;
      const auto advance = [&](std::size_t bytes) {
        files_.bytes += bytes;
        context_.on_progress({JobProgress::Stage::kCopying,
                              static_cast<double>(files_.bytes) / static_cast<double>(wanted.bytes),
                              id != nullptr ? std::optional(id->table) : std::nullopt});
      };
      advance(0);
      copy_file(source, target_ / file.name, advance);
      files_.entries.push_back(file);
      if (id != nullptr && id->metric == probe::Metric::kWdl) remove_outdated_distances(target_, id->table);
    }
    for (const fs::path& folder : folders) system::sync_folder(folder);
    files_.update_catalogues(target_);
  }

  const FolderScope& source_;
  const CopyRequest& request_;
  const JobContext& context_;
  const bool copies_everything_;
  const fs::path target_;
  probe::TableStore store_;
  std::set<probe::FileId> needed_by_proofs_;
  std::set<probe::TableId> without_wdl_;
  FileList files_;
  system::Bytes buffer_ = system::Bytes(std::size_t{4} << 20);
  std::size_t failures_ = 0;
};

}  // namespace

CopyResult copy_tables(const FolderScope& source, const CopyRequest& request, const JobContext& job) {
  return Copier(source, request, job).run();
}

}  // namespace antibase::generator
