#include "analysis/proving/proof_merge.h"

#include <unordered_set>

#include "analysis/proving/shared_tree.h"
#include "core/dead_position.h"
#include "core/legal_moves.h"
#include "engine/prover/claim_table.h"
#include "generator/storage/catalogue_writer.h"
#include "probe/prober.h"

namespace antibase::analysis {
namespace {

namespace fs = std::filesystem;

// Gathers the claims that a claim rests on, and those that they rest on in turn.
class ClaimGatherer {
 public:
  ClaimGatherer(const Position& root, probe::ProofStore& proofs, probe::TableStore& tables, engine::ClaimTable& claims)
      : root_(root), proofs_(proofs), tables_(tables), claims_(claims) {
    for (const auto& file : proofs.files_for(root)) {
      men_of_any_proofs_tables_ = std::max(men_of_any_proofs_tables_, file->index().most_table_men);
      stored_positions_ += static_cast<double>(file->index().positions);
    }
  }

  void gather(const probe::Claim& root_claim, const generator::JobContext& job) {
    constexpr std::uint64_t kStepsBetweenReports = 4096;
    const double expected = std::min(stored_positions_, root_claim.positions());
    add(root_, root_claim);
    for (std::uint64_t steps = 0; !open_.empty(); ++steps) {
      if (steps % kStepsBetweenReports == 0)
        job.on_progress(
            {generator::JobProgress::Stage::kMerging, std::min(1.0, static_cast<double>(steps) / expected)});
      const probe::ProofEntry entry = open_.back();
      open_.pop_back();
      follow(entry.position.unpacked(root_.rules(), root_.board().holes), entry.claim);
    }
  }

  // The most men in a position that it took from the tables.
  int table_men() const { return table_men_; }

  // The positions that nothing answers. Each has the halfmove clock at which its proof would be quick enough.
  const std::vector<Position>& gaps() const { return gaps_; }

 private:
  void follow(const Position& position, const probe::Claim& claim) {
    const MoveList moves = legal_moves(position);
    for (const Move move : moves) {
      const bool is_chosen = claim.has_move() && move == claim.move;
      if (!is_chosen && claim.most == Result::kWin) continue;
      // What the claim needs of the next position, for the side that is then to move.
      const probe::Claim need{
          .least = reversed(claim.most),
          .most = is_chosen ? reversed(claim.least) : Result::kWin,
          .dtz = static_cast<std::uint8_t>(position.is_zeroing(move) ? kFiftyMovePlies : claim.dtz - 1)};
      meet(position.after(move), need);
    }
  }

  // A claim comes before the tables, so that the merged proof needs no table that its parts did not.
  void meet(const Position& position, const probe::Claim& need) {
    const auto is_enough = [&need](const std::optional<probe::Claim>& claim) {
      return claim && claim->least >= need.least && claim->most <= need.most &&
             (!need.is_decisive() || claim->dtz <= need.dtz);
    };
    if (is_enough(claims_.find(position)) || game_end(position) || is_dead(position)) return;
    if (const std::optional<probe::Claim> claim = proofs_.find(position); claim && is_enough(claim)) {
      add(position, *claim);
      return;
    }
    const int men = count(position.men());
    probe::Failure failure;
    if (men <= men_of_any_proofs_tables_ && is_met_by_tables(position, need, failure)) {
      table_men_ = std::max(table_men_, men);
    } else if (failure.fault == probe::Fault::kMissingTable || probe::is_file_fault(failure.fault)) {
      throw tables_.error_for(failure);
    } else if (at_gaps_.insert(probe::PackedPosition::of(position)).second) {
      Setup setup = position.setup();
      setup.halfmove_clock = need.is_decisive() ? kFiftyMovePlies - need.dtz : 0;
      gaps_.emplace_back(position.rules(), setup);
    }
  }

  bool is_met_by_tables(const Position& position, const probe::Claim& need, probe::Failure& failure) {
    const probe::Expected<probe::Wdl> wdl = probe::probe_wdl(tables_, position);
    if (!wdl) failure = wdl.failure();
    if (!wdl || !need.is_decisive()) return static_cast<bool>(wdl);
    if (need.dtz == kFiftyMovePlies) return *wdl == probe::wdl_of(need.least);
    const probe::Expected<probe::Dtz> dtz = probe::probe_dtz_at_most(tables_, position);
    if (!dtz) failure = dtz.failure();
    return dtz && std::cmp_less_equal(dtz->plies, need.dtz);
  }

  // The claims of a draw go round in cycles, so they are remembered even when the table has had to evict them.
  void add(const Position& position, const probe::Claim& claim) {
    const probe::PackedPosition packed = probe::PackedPosition::of(position);
    if (!claim.is_decisive() && !of_draws_.insert(packed).second) return;
    claims_.add(position, claim);
    open_.push_back({packed, claim});
  }

  const Position& root_;
  probe::ProofStore& proofs_;
  probe::TableStore& tables_;
  engine::ClaimTable& claims_;
  int men_of_any_proofs_tables_ = 0;
  int table_men_ = 0;
  double stored_positions_ = 0;
  std::vector<probe::ProofEntry> open_;
  std::unordered_set<probe::PackedPosition, engine::PackedPositionHash> of_draws_;
  std::unordered_set<probe::PackedPosition, engine::PackedPositionHash> at_gaps_;
  std::vector<Position> gaps_;
};

MergedProof write_merged(const generator::FolderScope& scope, const MergeRequest& request,
                         const generator::JobContext& job) {
  probe::ProofStore proofs(scope.folders, request.memory_bytes / 2);
  probe::TableStore tables(scope.folders, std::min(job.cache_bytes, request.memory_bytes / 8));
  MergedProof merged{.claim = stored_result(proofs, request.root)};
  engine::ProofWriter writer(scope.folders.front(), request.root);
  engine::ClaimTable claims(request.memory_bytes / 3);
  claims.set_writer(&writer);
  ClaimGatherer gatherer(request.root, proofs, tables, claims);
  gatherer.gather(merged.claim, job);
  for (const probe::FileError& fault : proofs.faults_for(request.root)) job.on_warning(fault);
  if (!gatherer.gaps().empty()) throw ProofHasGaps(gatherer.gaps());

  std::set<std::string> names;
  for (const fs::path& path : tables.open_files()) names.insert(probe::read_header(path).id.path().generic_string());
  merged.tables.assign(names.begin(), names.end());
  merged.positions = claims.positions();
  claims.write_rest();
  writer.set_tables(merged.tables);
  merged.path = writer.finish(merged.claim, gatherer.table_men());
  return merged;
}

// Throws FileError or IncompleteProof unless the file is a whole proof by itself.
void check_merged(const generator::FolderScope& scope, const fs::path& path, const generator::JobContext& job) {
  const auto refuse = [](const probe::FileError& error) { throw probe::FileError(error); };
  const std::vector<fs::path> paths{path};
  for (const generator::ReplayedProof& proof :
       generator::replay_proofs(scope, generator::open_proofs(paths, refuse), job, refuse)) {
    if (!proof.replay.is_complete()) throw generator::IncompleteProof(proof);
    if (!proof.replay.earlier_proofs.empty()) refuse(probe::FileError::damaged(path, "it rests on another proof"));
  }
}

// Returns a sound merged proof of the root that the first folder has already.
std::optional<MergedProof> merged_before(const generator::FolderScope& scope, const Position& root,
                                         const generator::JobContext& job) {
  for (const auto& file : probe::ProofStore({scope.folders.front()}).files_for(root)) {
    const probe::ProofIndex& index = file->index();
    if (!index.tables || !index.root.repeats(root) || !index.claim.result_at(root.halfmove_clock())) continue;
    try {
      check_merged(scope, file->path(), job);
      return MergedProof{file->path(), index.claim, index.positions, *index.tables};
    } catch (const probe::FileError& error) {
      job.on_warning(error);
    }
  }
  return std::nullopt;
}

bool has_running_prover(const Position& root, const generator::FolderScope& scope) {
  SharedTree tree(root, {scope.folders.front()});
  tree.look();
  return tree.other_workers() > 0;
}

// No merged file is ever removed, so two merges cannot remove each other's, even where locks do not work.
void remove_other_files(const generator::FolderScope& scope, const MergeRequest& request,
                        const generator::JobContext& job, MergedProof& merged) {
  std::vector<fs::path> paths;
  for (const fs::path& folder : scope.folders)
    std::ranges::copy(probe::proof_files_in(folder / probe::proof_folder(request.root)), std::back_inserter(paths));
  std::map<fs::path, probe::ProofFile> unneeded;
  std::vector<probe::ProofFile> staying;
  for (probe::ProofFile& file : generator::open_proofs(paths, job.on_warning)) {
    if (file.index().tables) continue;
    if (file.path().parent_path() == merged.path.parent_path() && file.index().root.repeats(request.root)) {
      unneeded.emplace(file.path(), file);
    } else {
      staying.push_back(std::move(file));
    }
  }
  merged.files_kept = unneeded.size();
  if (unneeded.empty() || request.keeps_parts) return;
  while (!staying.empty() && !unneeded.empty()) {
    for (const generator::ReplayedProof& proof :
         generator::replay_proofs(scope, std::exchange(staying, {}), job, job.on_warning)) {
      for (const fs::path& needed : proof.replay.earlier_proofs) {
        if (auto file = unneeded.extract(needed)) staying.push_back(std::move(file.mapped()));
      }
    }
  }
  merged.is_folder_busy = has_running_prover(request.root, scope);
  if (merged.is_folder_busy) return;
  for (const auto& [path, file] : unneeded) {
    fs::remove(path);
    --merged.files_kept;
    ++merged.files_removed;
    merged.bytes_removed += file.bytes();
  }
}

}  // namespace

probe::Claim stored_result(probe::ProofStore& proofs, const Position& position) {
  const std::optional<probe::Claim> claim = proofs.find(position);
  if (claim && claim->result_at(position.halfmove_clock())) return *claim;
  if (const std::vector<probe::FileError> faults = proofs.faults_for(position); !faults.empty())
    throw probe::FileError(faults.front());
  throw NoStoredProof();
}

MergedProof merge_proof(const generator::FolderScope& scope, const MergeRequest& request,
                        const generator::JobContext& job) {
  probe::ProofStore proofs(scope.folders);
  stored_result(proofs, request.root);
  // Merges take turns, since one may remove the parts that another is reading.
  const system::FileClaim turn(engine::prepare_proof_folder(scope.folders.front(), request.root) / "merging", [] {});
  const std::optional<MergedProof> earlier = merged_before(scope, request.root, job);
  MergedProof merged = earlier ? *earlier : write_merged(scope, request, job);
  if (!earlier) check_merged(scope, merged.path, job);
  remove_other_files(scope, request, job, merged);
  generator::try_to_update_catalogues(merged.path.parent_path());
  return merged;
}

}  // namespace antibase::analysis
