// Reads one table file. Every byte is checked before it is used. All of it throws FileError.
#pragma once

#include <cstdint>
#include <filesystem>

#include "probe/format/reading.h"
#include "probe/format/table_header.h"

namespace antibase {

FileError misplaced_file(const std::filesystem::path& path, const FileId& held);

// Also checks the file's length.
TableHeader read_header(const std::filesystem::path& file);

// Also checks that the file holds `id`.
TableHeader read_header(const std::filesystem::path& file, const FileId& id);

// Holds the header and the index, but does not keep the file open, so any number may exist at once. Thread-safe.
class TableFile {
 public:
  TableFile(std::filesystem::path path, const Numbering& numbering, Metric metric, BlockReader& reader);

  const std::filesystem::path& path() const { return path_; }
  const TableHeader& header() const { return header_; }
  const Statistics& statistics() const { return index_.statistics; }
  const std::vector<BlockEntry>& blocks() const { return index_.blocks; }

  std::uint64_t block_of(Color turn, std::uint64_t slab) const {
    return (turn * blocks_per_side_) + (slab / kBlockSlabs);
  }

  File open() const;

  // The block must not be constant. The payload holds until the reader's next use.
  ByteSpan read_payload(std::uint64_t block, const File& file, BlockReader& reader) const;

  FileError damaged_block(std::uint64_t block, const FormatError& error) const;

  // For a dtz file: checks that it lists the losses of this wdl file.
  void check_partner(const TableFile& wdl) const;

 private:
  std::filesystem::path path_;
  TableHeader header_;
  TableIndex index_;
  std::uint64_t blocks_per_side_;
  std::uint64_t block_seed_;
};

}  // namespace antibase
