#include "probe/format/reading.h"

#include <zstd.h>

#include <new>

namespace antibase::probe {
namespace {

template <class Read>
auto as_read_of(const std::filesystem::path& path, const Read& read) try {
  return read();
} catch (const std::system_error& error) {
  if (system::is_not_found(error.code())) throw FileError(Fault::kMissingTable, path, "is missing");
  throw FileError(Fault::kUnreadableFile, path, "cannot be read: " + error.code().message());
}

}  // namespace

BlockReader::BlockReader() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

ByteSpan BlockReader::decompress(ByteSpan frame, std::size_t most_bytes) {
  // zstd's codes for "unknown" and "not a frame" are the two greatest numbers.
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > most_bytes) throw FormatError("its length is out of range");
  if (output_.size() < size + kSlack) output_.resize(size + kSlack);
  if (ZSTD_decompressDCtx(context_.get(), output_.data(), size, frame.data(), frame.size()) != size) {
    throw FormatError("it does not decompress");
  }
  return {output_.data(), size};
}

InputFile open_to_read(const std::filesystem::path& path, const FileSystem& file_system) {
  return as_read_of(path, [&] { return file_system.open(path); });
}

std::uint64_t size_of(const InputFile& file, const std::filesystem::path& path) {
  return as_read_of(path, [&] { return file->size(); });
}

ByteSpan read_at(const InputFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes,
                 const std::filesystem::path& path) {
  return bytes.first(as_read_of(path, [&] { return file->read_at(offset, bytes); }));
}

ByteSpan read_exactly(const InputFile& file, std::uint64_t offset, std::size_t size, Bytes& buffer,
                      const std::filesystem::path& path) {
  if (buffer.size() < size) buffer.resize(size);
  const ByteSpan bytes = read_at(file, offset, std::span(buffer).first(size), path);
  if (bytes.size() < size) throw FileError::damaged(path, "it is cut short");
  return bytes;
}

}  // namespace antibase::probe
