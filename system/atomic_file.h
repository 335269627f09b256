// Files that appear under their names only once they are complete and on the disk. A failed write throws WriteError.
//
// Each is written under a temporary name that includes the machine and the process. So no writer touches another's
// bytes, even on a cluster whose file locks do not work between nodes.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "system/disk.h"

namespace antibase::system {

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
  // The disk must outlive it.
  AtomicFile(std::filesystem::path path, const Disk& disk);

  // Removes the temporary file, unless it was committed.
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void set_permissions(std::filesystem::perms permissions) const;
  void write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;
  std::uint64_t size() const { return file_.size(); }
  void read_back(std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  // Removes the temporary name and keeps the file open, so that not even a kill leaves the file behind, where the
  // system allows that. The file can then no longer be committed.
  void unlink_temporary() const;

  void start_sync() const { file_.start_sync(); }

  // Syncs the file and gives it its name. The name survives a crash only once Disk::sync_names has synced its folder.
  void commit();

  // Commits it under another name in the same folder, for a file whose name depends on its content.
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

// A lock that tells other processes that this one is making a file, so that they need not do the same work.
class FileClaim {
 public:
  // Waits while another process holds the claim. Meanwhile it calls `while_waiting` many times a second, which may
  // throw to give up.
  FileClaim(const std::filesystem::path& path, const std::function<void()>& while_waiting);
  ~FileClaim();
  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;

 private:
  std::filesystem::path marker_;
  File file_;
};

// Replaces a user's file atomically. A symbolic link stays a link, and the file keeps its permissions.
void replace_file(const std::filesystem::path& path, std::string_view bytes, const Disk& disk = real_disk());

// The same, for content that `write_all` passes in parts to the function that it is given.
using WritePart = std::function<void(std::string_view)>;
void replace_file(const std::filesystem::path& path, const std::function<void(const WritePart&)>& write_all,
                  const Disk& disk);

// Makes the folder and those above it.
void make_folder(const std::filesystem::path& folder);

// Removes the claims and the unfinished files of processes that have ended.
void remove_abandoned_files(const std::filesystem::path& folder);

}  // namespace antibase::system
