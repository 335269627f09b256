#include "probe/format/table_file.h"

#include <zstd.h>

#include <array>
#include <string>
#include <utility>

namespace antibase {
namespace {

TableHeader header_of(const File& file, const std::filesystem::path& path) {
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
              ", which belongs at " + path_text(held.path()) + " within the folder of tables; move it there"};
}

TableHeader read_header(const std::filesystem::path& file) { return header_of(open_to_read(file), file); }

TableHeader read_header(const std::filesystem::path& file, const FileId& id) {
  return expect(read_header(file), id, file);
}

TableFile::TableFile(std::filesystem::path path, const Numbering& numbering, Metric metric, BlockReader& reader)
    : path_(std::move(path)),
      blocks_per_side_(blocks_per_side(numbering)),
      block_seed_(block_seed({numbering.table(), metric})) {
  const File file = open();
  header_ = expect(header_of(file, path_), {numbering.table(), metric}, path_);
  try {
    const std::uint64_t size = header_.file_bytes - header_.index_offset;
    if (size > ZSTD_compressBound(most_index_bytes(numbering))) throw FormatError("it is too long");
    const ByteSpan frame = read_exactly(file, header_.index_offset, size, reader.input(), path_);
    if (checksum(frame) != header_.index_checksum) throw FormatError("it fails its checksum");
    index_ = decode_index(reader.decompress(frame, most_index_bytes(numbering)), numbering, header_);
  } catch (const FormatError& error) {
    throw FileError::damaged(path_, std::string("in its index, ") + error.what());
  }
}

File TableFile::open() const { return open_to_read(path_); }

ByteSpan TableFile::read_payload(std::uint64_t block, const File& file, BlockReader& reader) const {
  const BlockEntry& entry = index_.blocks[block];
  const ByteSpan bytes = read_exactly(file, entry.offset, entry.bytes, reader.input(), path_);
  const ByteSpan frame = bytes.subspan(sizeof(std::uint32_t));
  try {
    if (static_cast<std::uint32_t>(checksum(frame, block_seed_ + block)) != number_at<std::uint32_t>(bytes.data())) {
      throw FormatError("it fails its checksum");
    }
    return reader.decompress(frame, kMostBlockBytes);
  } catch (const FormatError& error) {
    throw damaged_block(block, error);
  }
}

FileError TableFile::damaged_block(std::uint64_t block, const FormatError& error) const {
  return FileError::damaged(path_, "in block " + std::to_string(block) + ", " + error.what());
}

void TableFile::check_partner(const TableFile& wdl) const {
  if (header_.wdl_checksum != wdl.header_.values_checksum) {
    throw FileError::damaged(path_, "it was not built with " + path_text(wdl.path_));
  }
}

}  // namespace antibase
