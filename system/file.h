// An open file, closed when it goes out of scope. Every failure throws std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antibase::system {

class File {
 public:
  enum class Access : std::uint8_t {
    kRead,
    kReadNonBlocking,  // opening a named pipe does not wait for a writer
    kWrite,            // the file must exist, and not be a symbolic link
    kWriteOrCreate,
    kCreate,  // the file must not exist; it can be read as well as written
    kAppend,
  };

  // A file descriptor, or on Windows a HANDLE.
  using Handle = std::intptr_t;

  File() = default;
  // Takes ownership of the handle.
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

  // Waits until at least one byte can be read. Returns how many it read, which is 0 at the end of the file.
  [[nodiscard]] std::size_t read_some(std::span<char> bytes) const;

  // Returns how many it read, which is all of them unless the file ends first. Threads may share the file.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  void write(std::string_view bytes) const;
  void write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;

  // Asks the system to start writing the file to the disk, so that `sync` has less to wait for.
  void start_sync() const;
  void sync() const;

  // Tries to take an exclusive lock, which lasts until the file is closed. Returns false if another holds it. On a file
  // system with no locks it always returns true.
  [[nodiscard]] bool try_lock() const;

  // Whether that name still leads to this file.
  bool is_named(const std::filesystem::path& path) const;

 private:
  static constexpr Handle kClosed = -1;

  Handle handle_ = kClosed;
};

// Whether the error says that a name leads to nothing.
bool is_not_found(const std::error_code& error);

// Whether the error is a full disk, a full quota, or the process's limit on the size of a file.
bool is_out_of_space(const std::error_code& error);

// Other programs leave hidden files beside ours, such as macOS's ._KvR.wdl. None of our own is hidden.
inline bool is_hidden(std::string_view name) { return name.starts_with('.'); }

// The names in a folder that are not hidden, as UTF-8 and in no order. A folder that cannot be read has none.
std::vector<std::string> names_in(const std::filesystem::path& folder);

// Puts the folder's new names on the disk, where its file system can do that.
void sync_folder(const std::filesystem::path& folder);

}  // namespace antibase::system
