#include "probe/format/table_index.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace antibase::probe {
namespace {

constexpr std::uint64_t kMostHistogramEntries = std::uint64_t{1} << kMostDistanceBits;

void append_histogram(system::Bytes& bytes, const std::vector<std::uint64_t>& counts, const AxisSquares& example) {
  system::append_varint(bytes, counts.size());
  for (const std::uint64_t positions : counts) system::append_varint(bytes, positions);
  if (!counts.empty()) bytes.insert(bytes.end(), example.begin(), example.begin() + kMostMen);
}

void read_histogram(system::ByteReader& reader, const Numbering& numbering, std::vector<std::uint64_t>& counts,
                    AxisSquares& example) {
  counts.resize(reader.varint(kMostHistogramEntries));
  for (std::uint64_t& positions : counts) positions = reader.varint(std::uint64_t{1} << (6 * kMostMen));
  if (counts.empty()) return;
  std::memcpy(example.data(), reader.take(kMostMen).data(), kMostMen);
  Bitboard taken = 0;
  for (int axis = 0; axis < numbering.men(); ++axis) {
    if (example[axis] >= kSquares || !contains(numbering.domain(axis) & ~taken, example[axis])) {
      throw system::FormatError("an example is not a position");
    }
    taken |= bit(example[axis]);
  }
}

void append_entry(system::Bytes& bytes, BlockEntry entry) {
  system::append_varint(bytes, entry.is_constant() ? (2 * entry.constant()) + 1 : 2 * entry.size());
}

// `offset` is where the next stored block starts. In a page, a zero comes before another such offset.
BlockEntry read_entry(system::ByteReader& reader, const TableHeader& header, std::uint64_t& offset) {
  std::uint64_t entry = reader.varint(2 * kMostBlockBytes);
  if (entry == 0 && header.has_pages()) {
    offset = reader.varint(header.index_offset);
    entry = reader.varint(2 * kMostBlockBytes);
  }
  const std::uint64_t number = entry / 2;
  if (entry % 2 == 0) {
    if (number <= sizeof(std::uint32_t)) throw system::FormatError("a block is too short");
    return BlockEntry::of_bytes(std::exchange(offset, offset + number), number);
  }
  if (number >> header.value_bits() != 0) throw system::FormatError("a block's value is out of range");
  return BlockEntry::of_constant(number);
}

}  // namespace

system::Bytes encode_page(std::span<const BlockEntry> entries) {
  system::Bytes bytes;
  for (std::uint64_t offset = kHeaderBytes; const BlockEntry entry : entries) {
    if (!entry.is_constant() && std::exchange(offset, entry.offset() + entry.size()) != entry.offset()) {
      system::append_varint(bytes, 0);
      system::append_varint(bytes, entry.offset());
    }
    append_entry(bytes, entry);
  }
  return bytes;
}

system::Bytes encode_index(const TableIndex& index, const BlockGrid& grid, const TableHeader& header,
                           std::span<const std::uint64_t> runs) {
  system::Bytes bytes;
  for (const SideStatistics& side : index.statistics) {
    system::append_varint(bytes, side.draws);
    append_histogram(bytes, side.wins, side.longest_win);
    append_histogram(bytes, side.losses, side.longest_loss);
  }
  if (header.has_pages()) {
    std::ranges::copy(encode_page(index.entries), std::back_inserter(bytes));
    return bytes;
  }
  for (const std::uint64_t run : runs) {
    if (runs.size() > 1) system::append_varint(bytes, run);
    grid.for_each_block_of(run, [&](std::uint64_t block) { append_entry(bytes, index.entries[block]); });
  }
  return bytes;
}

std::size_t most_index_bytes(const BlockGrid& grid, const TableHeader& header) {
  return ((kMostHistogramEntries + 4) * 4 * 8) +
         (header.has_pages() ? 12 * pages_of(grid) : (4 * grid.runs()) + (3 * grid.blocks()));
}

void decode_page(system::ByteSpan bytes, const TableHeader& header, std::span<BlockEntry> entries) {
  system::ByteReader reader(bytes);
  for (std::uint64_t offset = kHeaderBytes; BlockEntry& entry : entries) {
    entry = read_entry(reader, header, offset);
    if (offset > header.index_offset) throw system::FormatError("it does not match the blocks");
  }
  if (reader.left() != 0) throw system::FormatError("it lists too many blocks");
}

TableIndex decode_index(system::ByteSpan bytes, const Numbering& numbering, const BlockGrid& grid,
                        const TableHeader& header) {
  system::ByteReader reader(bytes);
  TableIndex index;
  for (SideStatistics& side : index.statistics) {
    side.draws = reader.varint();
    read_histogram(reader, numbering, side.wins, side.longest_win);
    read_histogram(reader, numbering, side.losses, side.longest_loss);
  }
  if (header.has_pages()) {
    index.entries.resize(pages_of(grid));
    decode_page(reader.take(reader.left()), header, index.entries);
    return index;
  }
  if (grid.blocks() > reader.left()) throw system::FormatError("it lists too few blocks");
  index.entries.resize(grid.blocks());
  std::vector<bool> is_listed(grid.runs());
  std::uint64_t offset = kHeaderBytes;
  for (std::uint64_t listed = 0; listed < grid.runs(); ++listed) {
    const std::uint64_t run = grid.runs() > 1 ? reader.varint(grid.runs() - 1) : 0;
    if (is_listed[run]) throw system::FormatError("it lists a run twice");
    is_listed[run] = true;
    grid.for_each_block_of(run,
                           [&](std::uint64_t block) { index.entries[block] = read_entry(reader, header, offset); });
  }
  if (reader.left() != 0 || offset != header.index_offset) throw system::FormatError("it does not match the blocks");
  return index;
}

}  // namespace antibase::probe
