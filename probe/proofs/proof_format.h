// The bytes of a proof file, as docs/proofs.md specifies them. Decoding throws FormatError.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "probe/format/fault.h"
#include "probe/proofs/claim.h"
#include "probe/proofs/packed_position.h"
#include "system/bytes.h"

namespace antibase::probe {

// Only a part and a merged proof need the newest version, so other proofs are written in the first.
inline constexpr std::uint32_t kProofFormatVersion = 2;
inline constexpr std::size_t kProofHeaderBytes = 48;
inline constexpr std::size_t kProofBlockEntries = 1024;

// An entry has at most two bytes for each square, and eight more.
inline constexpr std::size_t kMostProofBlockBytes = kProofBlockEntries * ((2 * kSquares) + 8);

struct ProofEntry {
  PackedPosition position;
  Claim claim;
};

// Where a zstd frame lies in the file.
struct ProofFrame {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
};

struct ProofBlock {
  ProofFrame frame;
  PackedPosition first;
};

// Its blocks hold entries in rising order of position.
using ProofSegment = std::vector<ProofBlock>;

struct ProofIndex {
  Position root;
  Claim claim;
  std::uint64_t positions = 0;

  // The greatest number of men in a position whose result the proof takes from the tables.
  int most_table_men = 0;

  // The last segment holds the landmarks, which are the positions that took most work to prove.
  std::vector<ProofSegment> segments{};

  // Set only in a merged proof, which rests on no other. These are the table files that it needs, each as its path
  // within a folder of tables.
  std::optional<std::vector<std::string>> tables{};

  // A part holds what one job of a long proof has proved. It claims nothing about its root, which is the long proof's.
  bool is_part() const { return claim == Claim{}; }
  std::uint32_t format_version() const { return is_part() || tables ? kProofFormatVersion : 1; }
};

// The header gives the index's frame, which ends the file.
system::Bytes encode_proof_header(const ProofFrame& index, std::uint64_t version);

// Throws FileError.
ProofFrame decode_proof_header(system::ByteSpan bytes, const std::filesystem::path& file);

system::Bytes encode_proof_index(const ProofIndex& index);
ProofIndex decode_proof_index(system::ByteSpan bytes);

system::Bytes encode_proof_block(std::span<const ProofEntry> entries);
std::vector<ProofEntry> decode_proof_block(system::ByteSpan bytes);

// The subfolder, within a folder of tables, that holds the proofs for these rules and holes.
std::filesystem::path proof_folder(const Rules& rules, Bitboard holes);

inline std::filesystem::path proof_folder(const Position& position) {
  return proof_folder(position.rules(), position.board().holes);
}

inline constexpr std::string_view kProofsFolder = "proofs";

}  // namespace antibase::probe
