// The proofs that `stats`, `verify`, `copy` and `remove` go through.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "app/settings.h"
#include "generator/verify/proof_check.h"

namespace antibase {

using OnFileError = std::function<void(const FileError&)>;

// Those with this ending in all the folders, or of --rules and --board if they are given.
std::vector<std::filesystem::path> files_beside_proofs(const Settings& settings, std::string_view ending);

// One that cannot be opened goes to `on_error`.
std::vector<ProofFile> open_proofs(std::span<const std::filesystem::path> paths, const OnFileError& on_error);

inline std::vector<ProofFile> stored_proofs(const Settings& settings, const OnFileError& on_error) {
  return open_proofs(files_beside_proofs(settings, kProofEnding), on_error);
}

// Within its folder of tables.
std::filesystem::path name_of_proof(const std::filesystem::path& path);

struct ReplayedProof {
  std::filesystem::path path;
  ProofReplay replay;

  // The files that the replay read.
  std::set<FileId> tables;
};

// Finds what each rests on, in all the folders. One that is damaged or false goes to `on_error`.
std::vector<ReplayedProof> replay_proofs(const Settings& settings, std::span<const ProofFile> files,
                                         std::uint64_t cache_bytes, const OnFileError& on_error);

// Names what an incomplete proof lacks, and how to get it.
std::string what_it_lacks(const Settings& settings, const ReplayedProof& proof);

}  // namespace antibase
