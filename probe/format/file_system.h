// The interface through which tables and proofs are read. Implement it to read them from somewhere other than the disk,
// and pass it to the constructor of Tablebase.
//
// Several threads may call an implementation, or one of its open files, at once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

namespace antibase::probe {

// A file that is open for reading. Both functions throw std::system_error if they fail.
class ReadableFile {
 public:
  virtual ~ReadableFile() = default;

  virtual std::uint64_t size() const = 0;

  // Returns the number of bytes read, which is less than `bytes.size()` only if the file ends first.
  virtual std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const = 0;
};

using InputFile = std::unique_ptr<const ReadableFile>;

class FileSystem {
 public:
  virtual ~FileSystem() = default;

  // Never returns null. Throws std::system_error, with std::errc::no_such_file_or_directory if the file is missing.
  // A file is opened again for each block that is not in the cache, so this should be quick.
  virtual InputFile open(const std::filesystem::path& path) const = 0;

  // If it cannot tell, it returns false and sets `error`.
  virtual bool exists(const std::filesystem::path& path, std::error_code& error) const = 0;

  // The names in a folder, as UTF-8 and in any order, without those that start with a dot. The list is empty if the
  // folder is missing or cannot be read.
  virtual std::vector<std::string> names_in(const std::filesystem::path& folder) const = 0;

  // A number that stays the same only while the folder's names do, which spares listing it again. It is empty if there
  // is no telling.
  virtual std::optional<std::int64_t> version_of_names(const std::filesystem::path& /*folder*/) const {
    return std::nullopt;
  }
};

// The operating system's files.
const FileSystem& real_file_system();

}  // namespace antibase::probe
