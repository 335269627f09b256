#include "analysis/proving/proof_list.h"

#include "engine/prover/saved_work.h"

namespace antibase::analysis {
namespace {

ProofParts& parts_of(std::vector<ProofParts>& all, const Position& root) {
  const auto known = std::ranges::find_if(all, [&root](const ProofParts& parts) {
    return &parts.root.rules() == &root.rules() && parts.root.board() == root.board() && parts.root.repeats(root);
  });
  return known != all.end() ? *known : all.emplace_back(ProofParts{root});
}

std::vector<ListedProof> with_what_they_need(const generator::FolderScope& scope, std::vector<probe::ProofFile> files,
                                             const generator::JobContext& job) {
  const auto is_there = [&scope](const std::string& table) {
    return std::ranges::any_of(scope.folders, [&table](const std::filesystem::path& folder) {
      std::error_code absent;
      return std::filesystem::exists(folder / system::path_from_utf8(table), absent);
    });
  };
  std::vector<ListedProof> listed;
  std::vector<probe::ProofFile> unmerged;
  for (probe::ProofFile& file : files) {
    if (const std::optional<std::vector<std::string>>& tables = file.index().tables) {
      listed.push_back({.file = file, .tables = *tables, .is_complete = std::ranges::all_of(*tables, is_there)});
    } else {
      unmerged.push_back(std::move(file));
    }
  }
  auto file = unmerged.begin();
  for (const generator::ReplayedProof& proof : generator::replay_proofs(scope, unmerged, job, job.on_error)) {
    while (file->path() != proof.path) ++file;
    const generator::ProofReplay& replay = proof.replay;
    std::set<std::string> tables;
    for (const probe::FileId& table : proof.tables) tables.insert(table.path().generic_string());
    for (const auto& [table, fault] : replay.lacking_tables) tables.insert(table.path().generic_string());
    listed.push_back({*file,
                      {tables.begin(), tables.end()},
                      {replay.earlier_proofs.begin(), replay.earlier_proofs.end()},
                      replay.is_complete()});
  }
  return listed;
}

}  // namespace

std::vector<ProofParts> take_parts(std::vector<probe::ProofFile>& files) {
  std::vector<ProofParts> all;
  for (const probe::ProofFile& file : files) {
    if (!file.index().is_part()) continue;
    ProofParts& parts = parts_of(all, file.index().root);
    parts.paths.push_back(file.path());
    parts.positions += file.index().positions;
    parts.bytes += file.bytes();
  }
  std::erase_if(files, [](const probe::ProofFile& file) { return file.index().is_part(); });
  return all;
}

ProofList list_proofs(const generator::FolderScope& scope, const generator::JobContext& job) {
  std::vector<probe::ProofFile> files = generator::stored_proofs(scope, job.on_error);
  std::vector<ProofParts> roots = take_parts(files);
  for (const std::filesystem::path& path : generator::proof_paths(scope, probe::kTreeEnding)) {
    if (const std::optional<Position> root = root_of_tree_log(path)) parts_of(roots, *root);
  }
  ProofList list{
      with_what_they_need(scope, std::move(files), job), {}, generator::proof_paths(scope, probe::kWorkEnding)};
  probe::Tablebase tables(scope.folders, job.cache_bytes);
  for (const ProofParts& parts : roots) {
    ListedWork& work = list.work.emplace_back(ListedWork{parts});
    if (tables.proofs().find(parts.root).value_or(probe::Claim{}).result_at(parts.root.halfmove_clock())) continue;
    work.standing = read_standing(parts.root, tables);
    std::erase_if(list.other_work, [&parts](const std::filesystem::path& path) {
      return generator::name_of_proof(path) == engine::work_file(parts.root);
    });
  }
  return list;
}

}  // namespace antibase::analysis
