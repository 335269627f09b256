// The parts of a table file that describe it: the header at its start, and the index at its end. See docs/format.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "probe/format/bytes.h"
#include "probe/format/statistics.h"
#include "probe/format/table_id.h"

namespace antibase {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::size_t kHeaderBytes = 120;
inline constexpr int kBlockSlabs = 32;

// No block is longer than this, compressed or not.
inline constexpr std::size_t kMostBlockBytes = std::size_t{288} << 10;

struct TableHeader {
  FileId id;
  std::uint64_t index_offset = 0;
  std::uint64_t file_bytes = 0;
  std::uint64_t index_checksum = 0;

  // Of the blocks before compression, so it is the same for any version of zstd.
  std::uint64_t values_checksum = 0;

  // In a dtz file, the values checksum of the wdl file whose losses it lists.
  std::uint64_t wdl_checksum = 0;
};

Bytes encode_header(const TableHeader& header);

// Throws FileError, which names `file`.
TableHeader decode_header(ByteSpan bytes, const std::filesystem::path& file);

// A block is either bytes in the file, or one value for all its positions.
struct BlockEntry {
  std::uint64_t offset = 0;
  std::uint32_t bytes = 0;
  std::uint16_t constant = 0;

  bool is_constant() const { return bytes == 0; }
};

struct TableIndex {
  Statistics statistics;
  std::vector<BlockEntry> blocks;  // White to move, then Black
};

inline std::uint64_t blocks_per_side(const Numbering& numbering) {
  return (numbering.slab_count() + kBlockSlabs - 1) / kBlockSlabs;
}
inline std::uint64_t block_count(const Numbering& numbering) {
  return blocks_per_side(numbering) * (numbering.table().one_sided() ? 1 : 2);
}

// Before compression. The blocks' offsets follow from their sizes, and are not stored.
Bytes encode_index(const TableIndex& index);
std::size_t most_index_bytes(const Numbering& numbering);

// Throws FormatError.
TableIndex decode_index(ByteSpan bytes, const Numbering& numbering, const TableHeader& header);

// Seeds each block's checksum, with the block's number added, so that a block is sound in one place of one file only.
std::uint64_t block_seed(const FileId& id);

// Takes the next block into a values checksum. `payload_checksum` is a constant block's value.
std::uint64_t chain_values(std::uint64_t so_far, std::uint64_t payload_checksum);

}  // namespace antibase
