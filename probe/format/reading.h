// Reads and decompresses the bytes of tables and proofs. The free functions turn the file system's errors into a
// FileError that names `path`.
#pragma once

#include <filesystem>

#include "probe/format/file_system.h"
#include "probe/format/table_index.h"
#include "system/decompressor.h"
#include "system/file.h"

namespace antibase::probe {

// The working memory for reading blocks. For one thread at a time.
class BlockReader : public system::Decompressor {
 public:
  // Buffers for the bytes read from a file, and for a block that is converted from an older format.
  system::Bytes& input() { return input_; }
  system::Bytes& converted() { return converted_; }

  // The page of an index that was read last. The header identifies its file, since it has a checksum of the whole
  // index.
  struct Page {
    TableHeader header;
    std::uint64_t number = 0;
    std::vector<BlockEntry> entries;
  };
  Page& page() { return page_; }

 private:
  system::Bytes input_;
  system::Bytes converted_;
  Page page_;
};

InputFile open_to_read(const std::filesystem::path& path, const FileSystem& file_system = real_file_system());
std::uint64_t size_of(const InputFile& file, const std::filesystem::path& path);

// Returns the part of `bytes` that was filled, which is all of it unless the file ends first.
system::ByteSpan read_at(const InputFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes,
                         const std::filesystem::path& path);

// Reads into `buffer`, which grows if it must. A file that ends too soon is reported as damaged.
system::ByteSpan read_exactly(const InputFile& file, std::uint64_t offset, std::size_t size, system::Bytes& buffer,
                              const std::filesystem::path& path);

}  // namespace antibase::probe
