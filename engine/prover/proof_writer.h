// Writes one proof file into a folder of tables, a segment at a time. docs/proofs.md has the format. Every function
// that writes throws WriteError on failure. Not thread-safe.
#pragma once

#include <filesystem>
#include <span>

#include "probe/proofs/proof_format.h"
#include "system/atomic_file.h"

namespace antibase::engine {

class ProofWriter {
 public:
  ProofWriter(const std::filesystem::path& folder, const Position& root,
              const system::Disk& disk = system::real_disk());

  // The entries must be for different positions. It sorts them in place.
  void add_segment(std::span<probe::ProofEntry> entries);

  // Marks it as a merged proof, which needs these table files and no other proof.
  void set_tables(std::vector<std::string> tables) { index_.tables = std::move(tables); }

  // Completes the file, and returns its path. The file gets its name only now, so no reader sees part of a proof.
  std::filesystem::path finish(const probe::Claim& claim, int most_table_men);

 private:
  probe::ProofFrame add_frame(system::ByteSpan bytes);

  std::filesystem::path folder_;
  const system::Disk& disk_;
  system::AtomicFile file_;
  probe::ProofIndex index_;
  std::uint64_t bytes_ = probe::kProofHeaderBytes;
};

// Creates the folder for this position's proofs, removes the unfinished files of dead processes, and returns its path.
std::filesystem::path prepare_proof_folder(const std::filesystem::path& folder, const Position& root);

// Returns a name such as "00f3a9c2d1e4b587.proof".
std::string numbered_file_name(std::uint64_t number, std::string_view ending);

}  // namespace antibase::engine
