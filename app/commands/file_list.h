// The table files that `copy` or `remove` works on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "app/settings.h"

namespace antibase {

struct FileList {
  struct Entry {
    FileId id;
    std::filesystem::path path;
    std::uint64_t bytes;
  };

  std::vector<Entry> entries;
  std::uint64_t bytes = 0;

  void add(const FileId& id, const std::filesystem::path& path) {
    bytes += entries.emplace_back(Entry{id, path, std::filesystem::file_size(path)}).bytes;
  }

  // As in "3 files (1.5 GiB)".
  std::string summary() const;

  // The JSON if that is asked for, and else the names for a dry run.
  void print_result(const Settings& settings, bool dry_run) const;
};

}  // namespace antibase
