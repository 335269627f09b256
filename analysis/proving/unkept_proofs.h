// Finished proofs that their user has not yet chosen to keep. They wait in a subfolder of the first folder of tables,
// where no probe looks, so no other proof comes to rest on them. Only the latest few stay. Thread-safe.
#pragma once

#include <mutex>

#include "probe/tablebase.h"

namespace antibase::analysis {

class UnkeptProofs {
 public:
  explicit UnkeptProofs(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  // The folder to give the prover as ProofRequest::proof_folder. Call `trim` once the prover has written there.
  std::filesystem::path folder_for(const Position& root) const;
  void trim();

  std::optional<probe::StoredProof> find(const Position& root);

  // Moves the proof among the stored ones. Returns false if there is no sound one. Throws WriteError.
  bool keep(const Position& root);

 private:
  std::optional<probe::StoredProof> read(const Position& root) const;

  const std::vector<std::filesystem::path> folders_;
  std::mutex mutex_;
};

}  // namespace antibase::analysis
