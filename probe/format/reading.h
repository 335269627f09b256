// Reads and decompresses the bytes of tables and proofs. The free functions turn the file system's errors into a
// FileError that names `path`.
#pragma once

#include <filesystem>
#include <memory>

#include "probe/format/file_system.h"
#include "probe/format/table_index.h"
#include "system/file.h"

struct ZSTD_DCtx_s;

namespace antibase::probe {

// The working memory for reading blocks. For one thread at a time.
class BlockReader {
 public:
  // This many bytes may be read beyond a payload's end, as vector code does.
  static constexpr std::size_t kSlack = 64;

  BlockReader();

  // The result is valid until the next call. Throws FormatError.
  ByteSpan decompress(ByteSpan frame, std::size_t most_bytes);

  // Buffers for the bytes read from a file, and for a block that is converted from an older format.
  Bytes& input() { return input_; }
  Bytes& converted() { return converted_; }

  // The page of an index that was read last. The header identifies its file, since it has a checksum of the whole
  // index.
  struct Page {
    TableHeader header;
    std::uint64_t number = 0;
    std::vector<BlockEntry> entries;
  };
  Page& page() { return page_; }

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  Bytes input_;
  Bytes output_;
  Bytes converted_;
  Page page_;
};

InputFile open_to_read(const std::filesystem::path& path, const FileSystem& file_system = real_file_system());
std::uint64_t size_of(const InputFile& file, const std::filesystem::path& path);

// Returns the part of `bytes` that was filled, which is all of it unless the file ends first.
ByteSpan read_at(const InputFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes,
                 const std::filesystem::path& path);

// Reads into `buffer`, which grows if it must. A file that ends too soon is reported as damaged.
ByteSpan read_exactly(const InputFile& file, std::uint64_t offset, std::size_t size, Bytes& buffer,
                      const std::filesystem::path& path);

}  // namespace antibase::probe
