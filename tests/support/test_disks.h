// Disks that fail, and that lose what was not synced.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "system/disk.h"
#include "tests/support/folder.h"

namespace antibase {

// Counts its writes, syncs and renames from 0, and fails the one numbered `failing_step`.
class FailingDisk : public system::Disk {
 public:
  explicit FailingDisk(int failing_step) : failing_step_(failing_step) {}

  void write_at(const system::File& file, std::uint64_t offset, system::ByteSpan bytes) const override {
    system::Disk::write_at(file, offset, bytes.first(bytes.size() / 2));
    step();
    system::Disk::write_at(file, offset, bytes);
  }
  void sync(const system::File& file) const override {
    step();
    system::Disk::sync(file);
  }
  void rename(const std::filesystem::path& from, const std::filesystem::path& to) const override {
    step();
    system::Disk::rename(from, to);
  }

 private:
  void step() const {
    if (steps_++ == failing_step_) throw std::system_error(std::make_error_code(std::errc::io_error));
  }

  int failing_step_;
  mutable std::atomic<int> steps_ = 0;
};

// Models what a power cut would leave on the disk. Written bytes reach a file only when it is synced. A rename may
// reach the disk at once, but is certain to have done so only after its folder is synced.
class ForgetfulDisk : public system::Disk {
 public:
  using Contents = std::map<std::filesystem::path, std::string>;

  // What each renamed file would hold if the power were cut just after its rename.
  const Contents& at_worst() const { return at_renaming_; }
  const std::vector<std::filesystem::path>& unsure_names() const { return unsure_names_; }

  void write_at(const system::File& file, std::uint64_t offset, system::ByteSpan bytes) const override {
    const std::scoped_lock lock(mutex_);
    unsynced_.emplace(&file, std::pair(offset, system::Bytes(bytes.begin(), bytes.end())));
  }
  void sync(const system::File& file) const override {
    const std::scoped_lock lock(mutex_);
    for (auto [write, end] = unsynced_.equal_range(&file); write != end; ++write) {
      file.write_at(write->second.first, write->second.second);
    }
    unsynced_.erase(&file);
  }
  void rename(const std::filesystem::path& from, const std::filesystem::path& to) const override {
    const std::scoped_lock lock(mutex_);
    system::Disk::rename(from, to);
    at_renaming_[to] = read_file(to);
    unsure_names_.push_back(to);
  }
  void sync_names(const std::filesystem::path& folder) const override {
    const std::scoped_lock lock(mutex_);
    std::erase_if(unsure_names_, [&](const std::filesystem::path& name) { return name.parent_path() == folder; });
  }

 private:
  mutable std::mutex mutex_;
  mutable std::multimap<const system::File*, std::pair<std::uint64_t, system::Bytes>> unsynced_;
  mutable Contents at_renaming_;
  mutable std::vector<std::filesystem::path> unsure_names_;
};

}  // namespace antibase
