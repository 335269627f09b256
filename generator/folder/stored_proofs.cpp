#include "generator/folder/stored_proofs.h"

namespace antibase::generator {

std::vector<std::filesystem::path> proof_paths(const FolderScope& scope, std::string_view ending) {
  std::vector<std::filesystem::path> paths;
  for (const std::filesystem::path& folder : scope.folders) {
    for (const std::filesystem::path& path : probe::all_proof_files(folder, ending)) {
      if (scope.has_proof_file(path)) paths.push_back(path);
    }
  }
  return paths;
}

std::vector<probe::ProofFile> open_proofs(std::span<const std::filesystem::path> paths, const OnFileError& on_error) {
  std::vector<probe::ProofFile> proofs;
  probe::BlockReader reader;
  for (const std::filesystem::path& path : paths) {
    try {
      proofs.emplace_back(path, reader);
    } catch (const probe::FileError& error) {
      on_error(error);
    }
  }
  return proofs;
}

std::filesystem::path name_of_proof(const std::filesystem::path& path) {
  const std::filesystem::path holes = path.parent_path();
  return probe::kProofsFolder / holes.parent_path().filename() / holes.filename() / path.filename();
}

std::vector<ReplayedProof> replay_proofs(const FolderScope& scope, std::span<const probe::ProofFile> files,
                                         const JobContext& job, const OnFileError& on_error) {
  double all_positions = 0;
  for (const probe::ProofFile& file : files) all_positions += static_cast<double>(file.index().positions);
  probe::ProofStore proofs(scope.folders, job.cache_bytes);
  std::vector<ReplayedProof> replayed;
  double done = 0;
  for (const probe::ProofFile& file : files) {
    const auto positions = static_cast<double>(file.index().positions);
    const auto report = [&](double share) {
      job.on_progress({JobProgress::Stage::kReplayingProofs, (done + (share * positions)) / all_positions});
    };
    try {
      // Each proof gets a new store, so that the store's open files are exactly those that this proof reads.
      probe::TableStore store(scope.folders, job.cache_bytes);
      ReplayedProof proof{file.path(), check_proof(file, proofs, store, job.threads, report), {}};
      for (const std::filesystem::path& path : store.open_files()) proof.tables.insert(probe::read_header(path).id);
      replayed.push_back(std::move(proof));
    } catch (const probe::FileError& error) {
      on_error(error);
    }
    done += positions;
  }
  return replayed;
}

}  // namespace antibase::generator
