#include "probe/proofs/proof_file.h"

#include <algorithm>

#include "core/input_error.h"

namespace antibase::probe {
namespace {

namespace fs = std::filesystem;

// Enough for ten thousand million positions.
constexpr std::size_t kMostProofIndexBytes = std::size_t{1} << 29;

// Throws FormatError too.
system::ByteSpan read_frame(const InputFile& file, const fs::path& path, const ProofFrame& frame,
                            std::size_t most_bytes, BlockReader& reader) {
  const system::ByteSpan bytes = read_exactly(file, frame.offset, frame.bytes, reader.input(), path);
  if (system::checksum(bytes) != frame.checksum) throw system::FormatError("it fails its checksum");
  return reader.decompress(bytes, most_bytes);
}

}  // namespace

ProofFile::ProofFile(fs::path path, BlockReader& reader, const FileSystem& file_system)
    : path_(std::move(path)), file_system_(&file_system), index_(read_index(reader)) {
  const fs::path place = proof_folder(index_.root);
  if (path_.parent_path().parent_path().parent_path().parent_path() / place != path_.parent_path()) {
    throw FileError(Fault::kMisplacedFile, path_,
                    "belongs in " + system::path_text(place) + " within the folder of tables; move it there");
  }
}

ProofIndex ProofFile::read_index(BlockReader& reader) try {
  const InputFile file = open_to_read(path_, *file_system_);
  const ProofFrame frame = decode_proof_header(read_exactly(file, 0, kProofHeaderBytes, reader.input(), path_), path_);
  bytes_ = size_of(file, path_);
  if (frame.offset > bytes_ || frame.bytes != bytes_ - frame.offset) {
    throw FileError::damaged(
        path_, "it has " + std::to_string(bytes_) + " bytes and not " + std::to_string(frame.offset + frame.bytes));
  }
  return decode_proof_index(read_frame(file, path_, frame, kMostProofIndexBytes, reader));
} catch (const system::FormatError& error) {
  throw FileError::damaged(path_, std::string("in its index, ") + error.what());
}

bool may_lead_to(const Position& root, const Position& position) {
  if ((position.board().all_power_ups() & ~root.board().all_power_ups()) != 0) return false;
  if (root.board().power_ups[kSpawn] != position.board().power_ups[kSpawn]) return true;
  return std::ranges::all_of(kColors, [&](Color color) {
    const Piece pawn{color, kPawn};
    const Bitboard unmoved = position.men(pawn) & rank_squares(relative_rank(color, 1));
    return count(position.men(color)) <= count(root.men(color)) && count(position.men(pawn)) <= count(root.men(pawn)) &&
           (unmoved & ~root.men(pawn)) == 0;
  });
}

std::vector<ProofEntry> ProofFile::read(const ProofBlock& block, BlockReader& reader) const try {
  std::vector<ProofEntry> entries = decode_proof_block(
      read_frame(open_to_read(path_, *file_system_), path_, block.frame, kMostProofBlockBytes, reader));
  if (entries.front().position != block.first) throw system::FormatError("it does not start as the index says");
  return entries;
} catch (const system::FormatError& error) {
  throw FileError::damaged(path_, "in the block at byte " + std::to_string(block.frame.offset) + ", " + error.what());
}

Position ProofFile::position_of(const ProofEntry& entry) const try {
  return entry.position.unpacked(index_.root.rules(), index_.root.board().holes);
} catch (const InputError& error) {
  throw FileError::damaged(path_, std::string("it holds an impossible position: ") + error.what());
}

std::vector<fs::path> proof_files_in(const fs::path& proof_folder, std::string_view ending,
                                     const FileSystem& file_system) {
  std::vector<fs::path> files;
  for (const std::string& name : file_system.names_in(proof_folder)) {
    if (name.ends_with(ending)) files.push_back(proof_folder / system::path_from_utf8(name));
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> all_proof_files(const fs::path& folder, std::string_view ending) {
  std::vector<fs::path> files;
  for (const Rules& rules : kRuleSets) {
    const fs::path of_rules = folder / kProofsFolder / rules.name;
    for (const std::string& board : system::names_in(of_rules)) {
      std::ranges::move(proof_files_in(of_rules / system::path_from_utf8(board), ending), std::back_inserter(files));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace antibase::probe
