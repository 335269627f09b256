#include "probe/format/table_header.h"

#include <algorithm>
#include <string>
#include <string_view>

namespace antibase {
namespace {

constexpr std::string_view kMagic = "ANTIBASE";
constexpr std::size_t kRulesBytes = 16;
constexpr std::size_t kChecksumOffset = kHeaderBytes - 8;
constexpr std::uint64_t kMostHistogramEntries = std::uint64_t{1} << kMostDistanceBits;

void append_text(Bytes& bytes, std::string_view text, std::size_t width) {
  for (std::size_t at = 0; at < width; ++at) bytes.push_back(at < text.size() ? text[at] : 0);
}

std::string read_text(ByteReader& reader, std::size_t width) {
  const ByteSpan text = reader.take(width);
  return {text.begin(), std::ranges::find(text, 0)};
}

// The name of a material of seven men just fills its field.
void append_id(Bytes& bytes, const FileId& id) {
  append_number(bytes, static_cast<std::uint32_t>(id.metric));
  append_text(bytes, id.table.rules->name, kRulesBytes);
  append_text(bytes, id.table.material.name(), kMostMen + 1);
  append_number(bytes, id.table.board.holes);
  for (const Bitboard set : id.table.board.power_ups) append_number(bytes, set);
}

FileId read_id(ByteReader& reader) {
  const auto metric = reader.number<std::uint32_t>();
  TableId table;
  table.rules = &rules_named(read_text(reader, kRulesBytes));
  table.material = Material::parse(read_text(reader, kMostMen + 1));
  table.board.holes = reader.number<Bitboard>();
  Bitboard taken = table.board.holes;
  for (Bitboard& set : table.board.power_ups) {
    set = reader.number<Bitboard>();
    if ((taken & set) != 0) throw FormatError("two things share a square");
    taken |= set;
  }
  check_material(*table.rules, table.material);
  if (metric >= kMetrics.size() || table != table_of(*table.rules, table.board, table.material)) {
    throw FormatError("no table has that name");
  }
  return {table, kMetrics[metric]};
}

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

}  // namespace

Bytes encode_header(const TableHeader& header) {
  Bytes bytes;
  append_text(bytes, kMagic, kMagic.size());
  append_number(bytes, kFormatVersion);
  append_id(bytes, header.id);
  for (const std::uint64_t field :
       {header.index_offset, header.file_bytes, header.index_checksum, header.values_checksum, header.wdl_checksum}) {
    append_number(bytes, field);
  }
  append_number(bytes, checksum(bytes));
  return bytes;
}

TableHeader decode_header(ByteSpan bytes, const std::filesystem::path& file) {
  if (bytes.size() < kHeaderBytes) throw FileError::damaged(file, bytes.empty() ? "it is empty" : "it is cut short");
  ByteReader reader(bytes);
  if (read_text(reader, kMagic.size()) != kMagic) throw FileError::damaged(file, "it does not start as a table does");
  // Every version of the format has this checksum in this place, which tells a newer file from a damaged one.
  if (checksum(bytes.first(kChecksumOffset)) != number_at<std::uint64_t>(&bytes[kChecksumOffset])) {
    throw FileError::damaged(file, "its header fails its checksum");
  }
  const auto version = reader.number<std::uint32_t>();
  if (version > kFormatVersion) throw FileError::newer(file, version, kFormatVersion);
  TableHeader header;
  try {
    if (version == 0) throw FormatError("there is no format 0");
    header.id = read_id(reader);
  } catch (const std::runtime_error&) {
    throw FileError::damaged(file, "its header names no table");
  }
  for (std::uint64_t* const field : {&header.index_offset, &header.file_bytes, &header.index_checksum,
                                     &header.values_checksum, &header.wdl_checksum}) {
    *field = reader.number<std::uint64_t>();
  }
  if (header.index_offset < kHeaderBytes || header.index_offset > header.file_bytes) {
    throw FileError::damaged(file, "its index lies outside it");
  }
  return header;
}

Bytes encode_index(const TableIndex& index) {
  Bytes bytes;
  for (const SideStatistics& side : index.statistics) {
    append_varint(bytes, side.draws);
    append_histogram(bytes, side.wins, side.longest_win);
    append_histogram(bytes, side.losses, side.longest_loss);
  }
  for (const BlockEntry& block : index.blocks)
    append_varint(bytes, block.is_constant() ? (2 * block.constant) + 1 : 2 * block.bytes);
  return bytes;
}

std::size_t most_index_bytes(const Numbering& numbering) {
  return ((kMostHistogramEntries + 4) * 4 * 8) + (3 * block_count(numbering));
}

TableIndex decode_index(ByteSpan bytes, const Numbering& numbering, const TableHeader& header) {
  ByteReader reader(bytes);
  TableIndex index;
  for (SideStatistics& side : index.statistics) {
    side.draws = reader.varint();
    read_histogram(reader, numbering, side.wins, side.longest_win);
    read_histogram(reader, numbering, side.losses, side.longest_loss);
  }
  const std::uint64_t blocks = block_count(numbering);
  if (blocks > reader.left()) throw FormatError("it lists too few blocks");
  index.blocks.resize(blocks);
  std::uint64_t offset = kHeaderBytes;
  for (BlockEntry& block : index.blocks) {
    const std::uint64_t entry = reader.varint(2 * kMostBlockBytes);
    if (entry % 2 == 1) {
      if (entry / 2 >> most_planes(header.id.metric) != 0) throw FormatError("a block's value is out of range");
      block.constant = static_cast<std::uint16_t>(entry / 2);
    } else {
      if (entry / 2 <= sizeof(std::uint32_t)) throw FormatError("a block is too short");
      block = {.offset = offset, .bytes = static_cast<std::uint32_t>(entry / 2)};
      offset += block.bytes;
    }
  }
  if (reader.left() != 0 || offset != header.index_offset) throw FormatError("it does not match the blocks");
  return index;
}

std::uint64_t block_seed(const FileId& id) {
  Bytes bytes;
  append_id(bytes, id);
  return checksum(bytes);
}

std::uint64_t chain_values(std::uint64_t so_far, std::uint64_t payload_checksum) {
  return checksum(std::bit_cast<std::array<std::uint8_t, 8>>(payload_checksum), so_far);
}

}  // namespace antibase
