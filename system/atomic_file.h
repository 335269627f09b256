// Files that appear under their names only once they are whole and on the disk. All of it throws WriteError.
//
// Each is written under a name of its own, which tells the machine and the process. So no writer touches another's
// bytes, even on a cluster whose locks do not reach from node to node.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "system/disk.h"

namespace antibase {

class WriteError : public std::runtime_error {
 public:
  WriteError(const std::string& what, const std::error_code& cause)
      : std::runtime_error(what + ": " + cause.message()), cause_(cause) {}

  const std::error_code& cause() const { return cause_; }

 private:
  std::error_code cause_;
};

class AtomicFile {
 public:
  AtomicFile(std::filesystem::path path, const Disk& disk);

  // Leaves nothing, unless it was committed.
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void set_permissions(std::filesystem::perms permissions) const;
  void write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;
  void read_back(std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  // For a file that will not be committed. Where the system allows it, not even a kill then leaves it behind.
  void give_up_name() const;

  void start_sync() const { file_.start_sync(); }

  // The new name lasts through a crash once its folder's names are synced too.
  void commit();

  // For a file whose name follows from its content.
  void commit_as(std::string_view name) {
    path_.replace_filename(name);
    commit();
  }

 private:
  std::filesystem::path path_;
  std::filesystem::path part_;
  const Disk& disk_;
  File file_;
};

// Tells other processes that this one is making a file, so that they need not do the same work.
class FileClaim {
 public:
  // Waits while another has the claim, and calls `while_waiting`, which may throw, many times a second.
  FileClaim(const std::filesystem::path& path, const std::function<void()>& while_waiting);
  ~FileClaim();
  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;

 private:
  std::filesystem::path marker_;
  File file_;
};

// For a user's own file: a link stays a link, and the file keeps its permissions.
void replace_file(const std::filesystem::path& path, std::string_view bytes, const Disk& disk = real_disk());

// Makes the folder and those above it.
void make_folder(const std::filesystem::path& folder);

// Removes the claims and the unfinished files of processes that have ended.
void remove_abandoned_files(const std::filesystem::path& folder);

}  // namespace antibase
