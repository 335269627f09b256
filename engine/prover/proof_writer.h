// Writes one proof into a folder of tables, a segment at a time. All of it throws WriteError.
#pragma once

#include <filesystem>
#include <span>

#include "probe/proofs/proof_format.h"
#include "system/atomic_file.h"

namespace antibase {

class ProofWriter {
 public:
  ProofWriter(const std::filesystem::path& folder, const Position& root, const Disk& disk = real_disk());

  // The entries are of different positions. It sorts them.
  void add_segment(std::span<ProofEntry> entries);

  // Only now does the file appear. Returns its path.
  std::filesystem::path finish(const Claim& claim, int most_table_men);

 private:
  ProofFrame add_frame(ByteSpan bytes);

  std::filesystem::path folder_;
  const Disk& disk_;
  AtomicFile file_;
  ProofIndex index_;
  std::uint64_t bytes_ = kProofHeaderBytes;
};

// Makes the folder for this position's proofs, clears what ended processes left there, and returns it.
std::filesystem::path prepare_proof_folder(const std::filesystem::path& folder, const Position& root);

// As in "00f3a9c2d1e4b587.proof".
std::string numbered_file_name(std::uint64_t number, std::string_view ending);

}  // namespace antibase
