#include "probe/format/reading.h"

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

InputFile open_to_read(const std::filesystem::path& path, const FileSystem& file_system) {
  return as_read_of(path, [&] { return file_system.open(path); });
}

std::uint64_t size_of(const InputFile& file, const std::filesystem::path& path) {
  return as_read_of(path, [&] { return file->size(); });
}

system::ByteSpan read_at(const InputFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes,
                         const std::filesystem::path& path) {
  return bytes.first(as_read_of(path, [&] { return file->read_at(offset, bytes); }));
}

system::ByteSpan read_exactly(const InputFile& file, std::uint64_t offset, std::size_t size, system::Bytes& buffer,
                              const std::filesystem::path& path) {
  if (buffer.size() < size) buffer.resize(size);
  const system::ByteSpan bytes = read_at(file, offset, std::span(buffer).first(size), path);
  if (bytes.size() < size) throw FileError::damaged(path, "it is cut short");
  return bytes;
}

}  // namespace antibase::probe
