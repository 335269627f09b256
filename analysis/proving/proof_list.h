// Lists the proofs and the unfinished work in some folders, with what each rests on.
#pragma once

#include "analysis/proving/standing.h"
#include "generator/folder/stored_proofs.h"

namespace antibase::analysis {

struct ListedProof {
  probe::ProofFile file;

  // The table files that it reads, each as its path within a folder of tables, and the proofs and parts.
  std::vector<std::string> tables{};
  std::vector<std::filesystem::path> proofs{};

  // Whether the folders have all that it rests on.
  bool is_complete = true;
};

// The parts of one root's long proof.
struct ProofParts {
  Position root;
  std::vector<std::filesystem::path> paths{};
  std::uint64_t positions = 0;
  std::uint64_t bytes = 0;
};

struct ListedWork {
  ProofParts parts;

  // It is empty if the root is proved.
  std::optional<Standing> standing{};
};

struct ProofList {
  std::vector<ListedProof> proofs;
  std::vector<ListedWork> work;

  // The files of saved work that belong to none of `work`. They do not say what their position is.
  std::vector<std::filesystem::path> other_work;
};

// Takes the parts out of `files`, and sums them up by their roots.
std::vector<ProofParts> take_parts(std::vector<probe::ProofFile>& files);

// It replays each proof that is not merged, to find what it rests on. A file that cannot be used goes to the job's
// `on_error`.
ProofList list_proofs(const generator::FolderScope& scope, const generator::JobContext& job);

}  // namespace antibase::analysis
