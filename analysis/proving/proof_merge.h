// Makes one file of a stored proof, with every position that it uses from any proof or part, and no other.
#pragma once

#include "generator/folder/stored_proofs.h"

namespace antibase::analysis {

struct MergeRequest {
  Position root;
  std::uint64_t memory_bytes = 0;

  // Otherwise it removes the root's unmerged files from the first folder, apart from those that another proof rests on.
  bool keeps_parts = false;
};

struct MergedProof {
  std::filesystem::path path{};
  probe::Claim claim{};
  std::uint64_t positions = 0;

  // The table files that it needs, as ProofIndex::tables has them.
  std::vector<std::string> tables{};

  // The root's other files in the first folder.
  std::size_t files_removed = 0;
  std::uint64_t bytes_removed = 0;
  std::size_t files_kept = 0;

  // They were all kept because a prover is running in the folder, and may be building on them.
  bool is_folder_busy = false;
};

struct NoStoredProof : std::runtime_error {
  NoStoredProof() : std::runtime_error("no stored proof has this position") {}
};

// Some positions that the proof needs have no answer, as when a part has been deleted. Proofs of them, at the halfmove
// clocks that they have here, would complete it.
struct ProofHasGaps : std::runtime_error {
  explicit ProofHasGaps(std::vector<Position> gaps)
      : std::runtime_error("the proof is incomplete, and its verdicts still hold"),
        positions(std::make_shared<std::vector<Position>>(std::move(gaps))) {}

  std::shared_ptr<const std::vector<Position>> positions;
};

// The claim that gives the position's result at its clock. Throws NoStoredProof, or FileError if a proof that may have
// it cannot be used.
probe::Claim stored_result(probe::ProofStore& proofs, const Position& position);

// Writes the file in the first folder, unless that has one, and replays it before it removes anything. Throws what
// `stored_result` does, and ProofHasGaps, generator::IncompleteProof, MissingAnswer and WriteError.
MergedProof merge_proof(const generator::FolderScope& scope, const MergeRequest& request,
                        const generator::JobContext& job);

}  // namespace antibase::analysis
