// Lists the proofs of some folders, and finds what each of them rests on.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "generator/folder/scope.h"
#include "generator/verify/proof_check.h"

namespace antibase::generator {

using OnFileError = std::function<void(const probe::FileError&)>;

// With kProofEnding, the scope's proofs; with kWorkEnding, its saved work.
std::vector<std::filesystem::path> proof_paths(const FolderScope& scope, std::string_view ending);

// A proof that cannot be opened goes to `on_error`.
std::vector<probe::ProofFile> open_proofs(std::span<const std::filesystem::path> paths, const OnFileError& on_error);

inline std::vector<probe::ProofFile> stored_proofs(const FolderScope& scope, const OnFileError& on_error) {
  return open_proofs(proof_paths(scope, probe::kProofEnding), on_error);
}

// The proof's path within its folder of tables.
std::filesystem::path name_of_proof(const std::filesystem::path& path);

struct ReplayedProof {
  std::filesystem::path path;
  ProofReplay replay;

  // The table files that the replay read.
  std::set<probe::FileId> tables;
};

// A proof rests on tables or on earlier proofs that the folders lack.
struct IncompleteProof : std::runtime_error {
  explicit IncompleteProof(const ReplayedProof& proof)
      : std::runtime_error(system::path_text(proof.path) + " is incomplete, and its verdicts still hold"),
        replay(std::make_shared<ProofReplay>(proof.replay)) {}

  std::shared_ptr<const ProofReplay> replay;
};

// Replays each proof with the tables and proofs of all the folders. One that is damaged or false goes to `on_error`.
std::vector<ReplayedProof> replay_proofs(const FolderScope& scope, std::span<const probe::ProofFile> files,
                                         const JobContext& job, const OnFileError& on_error);

}  // namespace antibase::generator
