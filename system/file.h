// An open file, closed when it goes out of scope. Every failure throws std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antibase {

class File {
 public:
  enum class Access : std::uint8_t {
    kRead,
    kReadAtOnce,  // a named pipe does not hold it up
    kWrite,       // one that is there, and is not a link
    kWriteOrCreate,
    kCreate,  // one that is not there, which may also be read
    kAppend,
  };

  // A file descriptor, or on Windows a HANDLE.
  using Handle = std::intptr_t;

  File() = default;
  explicit File(Handle handle) : handle_(handle) {}
  File(const std::filesystem::path& path, Access access);
  ~File();
  File(File&& other) noexcept : handle_(std::exchange(other.handle_, kClosed)) {}
  File& operator=(File&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  static File standard_input();
  static File standard_output();

  bool is_open() const { return handle_ != kClosed; }
  Handle handle() const { return handle_; }
  std::uint64_t size() const;

  // Waits only for the first byte. Returns how many it read, which is 0 at the end.
  [[nodiscard]] std::size_t read_some(std::span<char> bytes) const;

  // Returns how many it read, which is all of them unless the file ends first. Threads may share the file.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  void write(std::string_view bytes) const;
  void write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;

  // Lets the disk start on what is written, so that `sync` has less to wait for.
  void start_sync() const;
  void sync() const;

  // Returns false if another holds the lock, which lasts until the file is closed. On a file system with no
  // locks nobody holds one, so it returns true.
  [[nodiscard]] bool try_lock() const;

  // Whether that name still leads to this file.
  bool is_named(const std::filesystem::path& path) const;

 private:
  static constexpr Handle kClosed = -1;

  Handle handle_ = kClosed;
};

// Whether the error says that a name leads to nothing.
bool is_absence(const std::error_code& error);

// Whether it says that the disk, a quota or the process's limit has no room.
bool is_lack_of_room(const std::error_code& error);

// Other programs leave such files beside ours, as macOS does ._KvR.wdl. None of ours is hidden.
inline bool is_hidden(std::string_view name) { return name.starts_with('.'); }

// The names in a folder that are not hidden, as UTF-8 and in no order. A folder that cannot be read has none.
std::vector<std::string> names_in(const std::filesystem::path& folder);

// Puts the folder's new names on the disk, where its file system can do that.
void sync_folder(const std::filesystem::path& folder);

}  // namespace antibase
