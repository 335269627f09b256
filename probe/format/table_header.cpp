#include "probe/format/table_header.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "probe/format/format_1.h"

namespace antibase::probe {
namespace {

constexpr std::string_view kMagic = "ANTIBASE";
constexpr std::size_t kRulesBytes = 16;
constexpr std::size_t kChecksumOffset = kHeaderBytes - 8;
constexpr int kSpawnLimitBits = 8;

void append_text(system::Bytes& bytes, std::string_view text, std::size_t width) {
  for (std::size_t at = 0; at < width; ++at) bytes.push_back(at < text.size() ? text[at] : 0);
}

std::string read_text(system::ByteReader& reader, std::size_t width) {
  const system::ByteSpan text = reader.take(width);
  return {text.begin(), std::ranges::find(text, 0)};
}

// The name of a material of seven men just fills its field.
void append_id(system::Bytes& bytes, const FileId& id) {
  system::append_number(bytes, static_cast<std::uint32_t>(id.metric));
  append_text(bytes, id.table.rules->name, kRulesBytes);
  append_text(bytes, id.table.material.name(), kMostMen + 1);
  system::append_number(bytes, id.table.board.holes);
  for (const Bitboard set : id.table.board.power_ups) system::append_number(bytes, set);
}

FileId read_id(system::ByteReader& reader) {
  const auto metric = reader.number<std::uint32_t>();
  TableId table;
  table.rules = &rules_named(read_text(reader, kRulesBytes));
  table.material = Material::parse(read_text(reader, kMostMen + 1));
  table.board.holes = reader.number<Bitboard>();
  Bitboard taken = table.board.holes;
  for (Bitboard& set : table.board.power_ups) {
    set = reader.number<Bitboard>();
    if ((taken & set) != 0) throw system::FormatError("two things share a square");
    taken |= set;
  }
  check_material(*table.rules, table.material);
  if (metric >= kMetrics.size() || table != table_of(*table.rules, table.board, table.material)) {
    throw system::FormatError("no table has that name");
  }
  return {table, kMetrics[metric]};
}

}  // namespace

bool TableHeader::can_be_read_with(const TableHeader& wdl) const {
  return decides_as_much_as(wdl) && (!format_1::needs_partner(*this) || format_1::is_partner(wdl, *this));
}

bool TableHeader::is_tied_to_its_wdl() const {
  return format_1::needs_partner(*this) || (is_partial() && id.metric != Metric::kWdl);
}

// A file that needs a partner is read with the wdl file beside it, wherever the results come from.
bool TableHeader::is_hidden_by(const TableHeader& wdl) const {
  return !format_1::needs_partner(*this) && !decides_as_much_as(wdl);
}

// A file that needs a partner may have lost it, so a copy that needs none is safer.
bool TableHeader::is_preferred_to(const TableHeader& earlier) const {
  return decides_more_than(earlier) || (format_1::needs_partner(earlier) && !format_1::needs_partner(*this));
}

std::string_view TableHeader::checksum_list() const { return format == 1 ? "checksums-format-1.tsv" : "checksums.tsv"; }

int TableHeader::value_bits() const {
  if (format == 1) return format_1::most_planes(id.metric);
  return id.metric == Metric::kWdl ? kWdlPlanes : kMostDistanceBits;
}

system::Bytes encode_header(const TableHeader& header) {
  system::Bytes bytes;
  append_text(bytes, kMagic, kMagic.size());
  system::append_number(bytes, header.format);
  append_id(bytes, header.id);
  const std::uint64_t partial =
      header.is_partial() ? (header.open_positions << kSpawnLimitBits) + header.spawn_limit : 0;
  for (const std::uint64_t field : {header.index_offset, header.file_bytes, header.index_checksum,
                                    header.values_checksum, header.format == 1 ? header.wdl_checksum : partial}) {
    system::append_number(bytes, field);
  }
  system::append_number(bytes, system::checksum(bytes));
  return bytes;
}

TableHeader decode_header(system::ByteSpan bytes, const std::filesystem::path& file) {
  if (bytes.size() < kHeaderBytes) throw FileError::damaged(file, bytes.empty() ? "it is empty" : "it is cut short");
  system::ByteReader reader(bytes);
  if (read_text(reader, kMagic.size()) != kMagic) throw FileError::damaged(file, "it does not start as a table does");
  // Every version of the format has this checksum in this place, which tells a newer file from a damaged one.
  if (system::checksum(bytes.first(kChecksumOffset)) != system::number_at<std::uint64_t>(&bytes[kChecksumOffset])) {
    throw FileError::damaged(file, "its header fails its checksum");
  }
  const auto version = reader.number<std::uint32_t>();
  if (version > kFormatVersion) throw FileError::newer(file, version, kFormatVersion);
  TableHeader header{.format = version};
  try {
    if (version == 0) throw system::FormatError("there is no format 0");
    header.id = read_id(reader);
  } catch (const std::runtime_error&) {
    throw FileError::damaged(file, "its header names no table");
  }
  for (std::uint64_t* const field :
       {&header.index_offset, &header.file_bytes, &header.index_checksum, &header.values_checksum}) {
    *field = reader.number<std::uint64_t>();
  }
  const auto last = reader.number<std::uint64_t>();
  if (version > 1 && last != 0) {
    header.spawn_limit = static_cast<int>(last % (1U << kSpawnLimitBits));
    header.open_positions = last >> kSpawnLimitBits;
    const TableId& table = header.id.table;
    if (header.spawn_limit < table.material.men() || header.spawn_limit > kMostMen ||
        !table.may_spawn_past(header.spawn_limit)) {
      throw FileError::damaged(file, "its header has a spawn limit that this table cannot have");
    }
  }
  header.wdl_checksum = version == 1 ? last : 0;
  if (header.index_offset < kHeaderBytes || header.index_offset > header.file_bytes) {
    throw FileError::damaged(file, "its index lies outside it");
  }
  return header;
}

std::uint64_t block_seed(const TableHeader& header) {
  system::Bytes bytes;
  append_id(bytes, header.id);
  if (header.is_partial()) bytes.push_back(header.spawn_limit);
  return system::checksum(bytes, header.format - 1);
}

BlockGrid block_grid(const TableHeader& header, const Numbering& numbering) {
  return header.format == 1 ? format_1::grid_of(numbering) : BlockGrid::by_slices(numbering);
}

std::uint64_t values_checksum(const TableHeader& header, std::span<const std::uint64_t> summaries) {
  if (header.format == 1) return format_1::values_checksum(summaries);
  return system::checksum({reinterpret_cast<const std::uint8_t*>(summaries.data()), summaries.size_bytes()});
}

}  // namespace antibase::probe
