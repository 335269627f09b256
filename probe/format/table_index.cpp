#include "probe/format/table_index.h"

#include <utility>

namespace antibase {
namespace {

constexpr std::uint64_t kMostHistogramEntries = std::uint64_t{1} << kMostDistanceBits;

void append_histogram(Bytes& bytes, const std::vector<std::uint64_t>& counts, const AxisSquares& example) {
  append_varint(bytes, counts.size());
  for (const std::uint64_t positions : counts) append_varint(bytes, positions);
  if (!counts.empty()) bytes.insert(bytes.end(), example.begin(), example.begin() + kMostMen);
}

void read_histogram(ByteReader& reader, const Numbering& numbering, std::vector<std::uint64_t>& counts,
                    AxisSquares& example) {
  counts.resize(reader.varint(kMostHistogramEntries));
  for (std::uint64_t& positions : counts) positions = reader.varint(std::uint64_t{1} << (6 * kMostMen));
  if (counts.empty()) return;
  std::memcpy(example.data(), reader.take(kMostMen).data(), kMostMen);
  Bitboard taken = 0;
  for (int axis = 0; axis < numbering.men(); ++axis) {
    if (example[axis] >= kSquares || !contains(numbering.domain(axis) & ~taken, example[axis])) {
      throw FormatError("an example is not a position");
    }
    taken |= bit(example[axis]);
  }
}

// `offset` is where the next stored block starts.
BlockEntry read_entry(ByteReader& reader, const TableHeader& header, std::uint64_t& offset) {
  const std::uint64_t entry = reader.varint(2 * kMostBlockBytes);
  const std::uint64_t number = entry / 2;
  if (entry % 2 == 0) {
    if (number <= sizeof(std::uint32_t)) throw FormatError("a block is too short");
    return BlockEntry::of_bytes(std::exchange(offset, offset + number), number);
  }
  if (number >> header.value_bits() != 0) throw FormatError("a block's value is out of range");
  return BlockEntry::of_constant(number);
}

}  // namespace

Bytes encode_index(const TableIndex& index, const BlockGrid& grid, std::span<const std::uint64_t> runs) {
  Bytes bytes;
  for (const SideStatistics& side : index.statistics) {
    append_varint(bytes, side.draws);
    append_histogram(bytes, side.wins, side.longest_win);
    append_histogram(bytes, side.losses, side.longest_loss);
  }
  for (const std::uint64_t run : runs) {
    if (runs.size() > 1) append_varint(bytes, run);
    grid.for_each_block_of(run, [&](std::uint64_t block) {
      const BlockEntry entry = index.blocks[block];
      append_varint(bytes, entry.is_constant() ? (2 * entry.constant()) + 1 : 2 * entry.size());
    });
  }
  return bytes;
}

std::size_t most_index_bytes(const BlockGrid& grid) {
  return ((kMostHistogramEntries + 4) * 4 * 8) + (4 * grid.runs()) + (3 * grid.blocks());
}

TableIndex decode_index(ByteSpan bytes, const Numbering& numbering, const BlockGrid& grid, const TableHeader& header) {
  ByteReader reader(bytes);
  TableIndex index;
  for (SideStatistics& side : index.statistics) {
    side.draws = reader.varint();
    read_histogram(reader, numbering, side.wins, side.longest_win);
    read_histogram(reader, numbering, side.losses, side.longest_loss);
  }
  if (grid.blocks() > reader.left()) throw FormatError("it lists too few blocks");
  index.blocks.resize(grid.blocks());
  std::vector<bool> is_listed(grid.runs());
  std::uint64_t offset = kHeaderBytes;
  for (std::uint64_t listed = 0; listed < grid.runs(); ++listed) {
    const std::uint64_t run = grid.runs() > 1 ? reader.varint(grid.runs() - 1) : 0;
    if (is_listed[run]) throw FormatError("it lists a run twice");
    is_listed[run] = true;
    grid.for_each_block_of(run, [&](std::uint64_t block) { index.blocks[block] = read_entry(reader, header, offset); });
  }
  if (reader.left() != 0 || offset != header.index_offset) throw FormatError("it does not match the blocks");
  return index;
}

}  // namespace antibase
