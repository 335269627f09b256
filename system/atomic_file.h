// A file that appears under its name only once it is whole and on the disk.
//
// It is written under a fixed temporary name and a lock. So two processes never write one table at once, and what a
// killed process left is taken over by the next.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>

#include "probe/format/bytes.h"
#include "system/file.h"

namespace antibase {

class WriteError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// All of it throws WriteError.
class PendingFile {
 public:
  // Waits while another process holds the file, and calls `while_waiting`, which may throw, many times a second.
  PendingFile(std::filesystem::path path, const std::function<void()>& while_waiting);

  // Removes the file unless it was committed.
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void write_at(std::uint64_t offset, ByteSpan bytes);

  // Lets the disk start on what is written, so that commit has less to wait for.
  void start_sync();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  FileDescriptor file_;
};

// Makes the folder and those above it. Throws WriteError.
void make_folder(const std::filesystem::path& folder);

// Removes the temporary files that no process holds.
void remove_abandoned_files(const std::filesystem::path& folder);

// Puts the folder's new names on the disk.
void sync_folder(const std::filesystem::path& folder);

}  // namespace antibase
