// The calls that make a file durable. Tests override them, to fail a write or to lose what was not synced.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "system/file.h"

namespace antibase::system {

// Thread-safe. Every failure throws std::system_error.
class Disk {
 public:
  Disk() = default;
  virtual ~Disk() = default;
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;

  virtual void write_at(const File& file, std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
    file.write_at(offset, bytes);
  }
  virtual void sync(const File& file) const { file.sync(); }
  virtual void rename(const std::filesystem::path& from, const std::filesystem::path& to) const {
    std::filesystem::rename(from, to);
  }
  virtual void sync_names(const std::filesystem::path& folder) const { sync_folder(folder); }
};

inline const Disk& real_disk() {
  static const Disk disk;
  return disk;
}

}  // namespace antibase::system
