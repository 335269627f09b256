// Reads one proof file, a block at a time. Every byte is checked before it is used. All of it throws FileError.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "probe/format/reading.h"
#include "probe/proofs/proof_format.h"

namespace antibase {

// It is sure only when it says no.
bool may_lead_to(const Position& root, const Position& position);

// Holds the index, but does not keep the file open. Thread-safe.
class ProofFile {
 public:
  ProofFile(std::filesystem::path path, BlockReader& reader, const FileSystem& file_system = real_file_system());

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t bytes() const { return bytes_; }
  const ProofIndex& index() const { return index_; }

  bool may_hold(const Position& position) const { return may_lead_to(index_.root, position); }

  std::vector<ProofEntry> read(const ProofBlock& block, BlockReader& reader) const;

  // At clock 0.
  Position position_of(const ProofEntry& entry) const;

 private:
  ProofIndex read_index(BlockReader& reader);

  std::filesystem::path path_;
  const FileSystem* file_system_;
  std::uint64_t bytes_ = 0;
  ProofIndex index_;
};

// Sorted. A folder that does not exist has none.
std::vector<std::filesystem::path> proof_files_in(const std::filesystem::path& proof_folder,
                                                  std::string_view ending = kProofEnding,
                                                  const FileSystem& file_system = real_file_system());

// Those of all rules and boards, in a folder of tables.
std::vector<std::filesystem::path> all_proof_files(const std::filesystem::path& folder,
                                                   std::string_view ending = kProofEnding);

}  // namespace antibase
