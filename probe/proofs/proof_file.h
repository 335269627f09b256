// Reads one proof file, a block at a time. Every byte is checked before it is used. A function that reads a file throws
// FileError if it cannot.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "probe/format/reading.h"
#include "probe/proofs/proof_format.h"

namespace antibase::probe {

// A quick test of whether play from `root` can reach `position`. False means that it cannot. True may be a false alarm.
bool may_lead_to(const Position& root, const Position& position);

// Keeps the file's index in memory, but does not keep the file open. Its FileSystem must outlive it. Thread-safe, if
// each thread has its own BlockReader.
class ProofFile {
 public:
  ProofFile(std::filesystem::path path, BlockReader& reader, const FileSystem& file_system = real_file_system());

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t bytes() const { return bytes_; }
  const ProofIndex& index() const { return index_; }

  // False means that this file does not have the position. True may be a false alarm.
  bool may_hold(const Position& position) const { return may_lead_to(index_.root, position); }

  std::vector<ProofEntry> read(const ProofBlock& block, BlockReader& reader) const;

  // The entry's position, with a halfmove clock of 0. Throws FileError if it is not a legal position.
  Position position_of(const ProofEntry& entry) const;

 private:
  ProofIndex read_index(BlockReader& reader);

  std::filesystem::path path_;
  const FileSystem* file_system_;
  std::uint64_t bytes_ = 0;
  ProofIndex index_;
};

// The sorted paths of the files with this ending. A folder that does not exist has none.
std::vector<std::filesystem::path> proof_files_in(const std::filesystem::path& proof_folder,
                                                  std::string_view ending = kProofEnding,
                                                  const FileSystem& file_system = real_file_system());

// The same, for all the rules and boards in a folder of tables.
std::vector<std::filesystem::path> all_proof_files(const std::filesystem::path& folder,
                                                   std::string_view ending = kProofEnding);

}  // namespace antibase::probe
