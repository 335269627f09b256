// The index at the end of a table file: the table's statistics, and where each block lies. See docs/format.md.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "probe/format/block_grid.h"
#include "probe/format/statistics.h"
#include "probe/format/table_header.h"

namespace antibase::probe {

// No block is longer than this, compressed or not.
inline constexpr std::size_t kMostBlockBytes = std::size_t{288} << 10;

// A block is either bytes in the file, or one value for all its positions.
class BlockEntry {
 public:
  BlockEntry() = default;
  static BlockEntry of_constant(std::uint64_t value) { return BlockEntry(value << kSizeBits); }
  static BlockEntry of_bytes(std::uint64_t offset, std::uint64_t size) {
    return BlockEntry((offset << kSizeBits) | size);
  }

  bool is_constant() const { return size() == 0; }
  unsigned constant() const { return static_cast<unsigned>(offset()); }
  std::uint64_t offset() const { return bits_ >> kSizeBits; }
  std::size_t size() const { return bits_ & (bit_at(kSizeBits) - 1); }

  bool operator==(const BlockEntry&) const = default;

 private:
  static constexpr int kSizeBits = std::bit_width(kMostBlockBytes);

  explicit BlockEntry(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

struct TableIndex {
  Statistics statistics;
  std::vector<BlockEntry> entries;  // one for each block, or in a file with pages, one for each page
};

// A page has the entries of this many blocks. It is stored as a block is, and numbered after the last of them.
inline constexpr std::uint64_t kPageBlocks = 1024;

inline std::uint64_t pages_of(const BlockGrid& grid) { return (grid.blocks() + kPageBlocks - 1) / kPageBlocks; }

// These return the bytes before compression. `runs` lists the runs in the order of the file, and is ignored if the file
// has pages.
system::Bytes encode_index(const TableIndex& index, const BlockGrid& grid, const TableHeader& header,
                           std::span<const std::uint64_t> runs);
system::Bytes encode_page(std::span<const BlockEntry> entries);

std::size_t most_index_bytes(const BlockGrid& grid, const TableHeader& header);

// They throw FormatError.
TableIndex decode_index(system::ByteSpan bytes, const Numbering& numbering, const BlockGrid& grid,
                        const TableHeader& header);
void decode_page(system::ByteSpan bytes, const TableHeader& header, std::span<BlockEntry> entries);

}  // namespace antibase::probe
