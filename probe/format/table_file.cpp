#include "probe/format/table_file.h"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace antibase::probe {
namespace {

TableHeader header_of(const InputFile& file, const std::filesystem::path& path) {
  std::array<std::uint8_t, kHeaderBytes> bytes{};
  const TableHeader header = decode_header(read_at(file, 0, bytes, path), path);
  const std::uint64_t size = size_of(file, path);
  if (size != header.file_bytes) {
    throw FileError::damaged(path,
                             "it has " + std::to_string(size) + " bytes and not " + std::to_string(header.file_bytes));
  }
  return header;
}

TableHeader expect(const TableHeader& header, const FileId& id, const std::filesystem::path& path) {
  if (header.id != id) throw misplaced_file(path, header.id);
  return header;
}

}  // namespace

FileError misplaced_file(const std::filesystem::path& path, const FileId& held) {
  return {Fault::kMisplacedFile, path,
          "holds the " + std::string(metric_name(held.metric)) + " of " + held.table.description() +
              ", which belongs at " + system::path_text(held.path()) + " within the folder of tables; move it there"};
}

FileError outdated_file(const std::filesystem::path& distances, const std::filesystem::path& wdl) {
  return {Fault::kMissingTable, distances, "cannot be used, since it was not built with " + system::path_text(wdl)};
}

TableHeader read_header(const std::filesystem::path& file, const FileSystem& file_system) {
  return header_of(open_to_read(file, file_system), file);
}

TableHeader read_header(const std::filesystem::path& file, const FileId& id, const FileSystem& file_system) {
  return expect(read_header(file, file_system), id, file);
}

std::optional<TableHeader> header_if_sound(const std::filesystem::path& file, const FileSystem& file_system) try {
  std::error_code unreachable;
  return file_system.exists(file, unreachable) ? std::optional(read_header(file, file_system)) : std::nullopt;
} catch (const FileError&) {
  return std::nullopt;
}

std::optional<int> stored_spawn_limit(const std::filesystem::path& file) {
  const std::optional<TableHeader> header = header_if_sound(file);
  return header ? std::optional(header->spawn_limit) : std::nullopt;
}

TableFile::TableFile(const std::filesystem::path& path, const Numbering& numbering, Metric metric, BlockReader& reader,
                     const FileSystem& file_system)
    : TableFile(open_to_read(path, file_system), path, numbering, metric, reader, file_system) {}

TableFile::TableFile(const InputFile& file, std::filesystem::path path, const Numbering& numbering, Metric metric,
                     BlockReader& reader, const FileSystem& file_system)
    : path_(std::move(path)),
      header_(expect(header_of(file, path_), {numbering.table(), metric}, path_)),
      grid_(block_grid(header_, numbering)),
      omits_wins_(header_.format > 1 &&
                  (metric == Metric::kDtw ? omits_win_distances(numbering.table())
                                          : may_omit_offers(numbering.table(), header_.spawn_limit))),
      block_seed_(block_seed(header_)),
      file_system_(&file_system) {
  try {
    const std::uint64_t size = header_.file_bytes - header_.index_offset;
    if (size > ZSTD_compressBound(most_index_bytes(grid_, header_))) throw system::FormatError("it is too long");
    const system::ByteSpan frame = read_exactly(file, header_.index_offset, size, reader.input(), path_);
    if (system::checksum(frame) != header_.index_checksum) throw system::FormatError("it fails its checksum");
    index_ = decode_index(reader.decompress(frame, most_index_bytes(grid_, header_)), numbering, grid_, header_);
  } catch (const system::FormatError& error) {
    throw FileError::damaged(path_, std::string("in its index, ") + error.what());
  }
}

InputFile TableFile::open() const { return open_to_read(path_, *file_system_); }

template <class Parse>
auto TableFile::parse_block(std::uint64_t block, BlockEntry entry, const InputFile& file, BlockReader& reader,
                            const Parse& parse) const {
  const system::ByteSpan bytes = read_exactly(file, entry.offset(), entry.size(), reader.input(), path_);
  const system::ByteSpan frame = bytes.subspan(sizeof(std::uint32_t));
  try {
    if (static_cast<std::uint32_t>(system::checksum(frame, block_seed_ + block)) !=
        system::number_at<std::uint32_t>(bytes.data())) {
      throw system::FormatError("it fails its checksum");
    }
    return parse(reader.decompress(frame, kMostBlockBytes));
  } catch (const system::FormatError& error) {
    throw FileError::damaged(path_, "in block " + std::to_string(block) + ", " + error.what());
  }
}

BlockEntry TableFile::read_entry(std::uint64_t block, const InputFile& file, BlockReader& reader) const {
  if (const BlockEntry entry = indexed_entry(block); !header_.has_pages() || entry.is_constant()) return entry;
  const std::uint64_t number = block / kPageBlocks;
  BlockReader::Page& page = reader.page();
  if (page.number != number || page.header != header_) {
    page.header = {};
    page.entries.resize(std::min(kPageBlocks, grid_.blocks() - (number * kPageBlocks)));
    parse_block(grid_.blocks() + number, index_.entries[number], file, reader,
                [&](system::ByteSpan payload) { decode_page(payload, header_, page.entries); });
    page.header = header_;
    page.number = number;
  }
  return page.entries[block % kPageBlocks];
}

system::ByteSpan TableFile::read_payload(std::uint64_t block, const InputFile& file, BlockReader& reader) const {
  const BlockEntry entry = read_entry(block, file, reader);
  if (entry.is_constant()) return {};
  return parse_block(block, entry, file, reader, [](system::ByteSpan payload) { return payload; });
}

PlaneBlock TableFile::read_planes(std::uint64_t block, const InputFile& file, BlockReader& reader) const {
  const PlaneBlock stored = read_planes_as_stored(block, file, reader);
  return header_.format == 1 ? format_1::in_current_order(stored, reader.converted(), BlockReader::kSlack) : stored;
}

PlaneBlock TableFile::read_planes_as_stored(std::uint64_t block, const InputFile& file, BlockReader& reader) const {
  const BlockEntry entry = read_entry(block, file, reader);
  if (entry.is_constant()) return PlaneBlock::constant(entry.constant());
  return parse_block(block, entry, file, reader,
                     [this](system::ByteSpan payload) { return PlaneBlock::parse(payload, header_.value_bits()); });
}

DistanceBlock TableFile::read_distances(std::uint64_t block, const InputFile& file, BlockReader& reader) const {
  const BlockEntry entry = read_entry(block, file, reader);
  if (entry.is_constant()) return DistanceBlock::constant(entry.constant());
  return parse_block(block, entry, file, reader, DistanceBlock::parse);
}

DistanceBlock TableFile::read_losses(std::uint64_t block, const PlaneBlock& wdl, BlockReader& reader) const {
  const BlockEntry entry = index_.entries[block];
  if (entry.is_constant()) return DistanceBlock::constant(entry.constant());
  return parse_block(block, entry, open(), reader, [&](system::ByteSpan payload) {
    return format_1::parse_losses(payload, wdl, reader.converted());
  });
}

std::uint64_t TableFile::find_values_checksum(const InputFile& file, BlockReader& reader) const {
  // The reader may have a page of another copy of this file.
  reader.page().header = {};
  std::vector<std::uint64_t> summaries;
  summaries.reserve(grid_.blocks());
  for (std::uint64_t block = 0; block < grid_.blocks(); ++block) {
    const BlockEntry entry = read_entry(block, file, reader);
    summaries.push_back(entry.is_constant() ? entry.constant() : system::checksum(read_payload(block, file, reader)));
  }
  return values_checksum(header_, summaries);
}

}  // namespace antibase::probe
