// The files of tables and proofs that `copy` or `remove` works on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/settings.h"

namespace antibase {

struct FileList {
  struct Entry {
    std::filesystem::path name;  // within a folder of tables
    std::filesystem::path path;
    std::optional<FileId> table_file;
  };

  std::vector<Entry> entries;
  std::uint64_t bytes = 0;

  void add_table_file(const FileId& id, const std::filesystem::path& path);

  // Or the work on an unfinished one.
  void add_proof(const std::filesystem::path& path);

  std::size_t proofs() const;

  // As in "3 files (1.5 GiB)" and "4 files (1.6 GiB, with 1 of proofs)".
  std::string summary() const;

  // The JSON if that is asked for, and else the names for a dry run.
  void print_result(const Settings& settings, bool dry_run) const;
};

}  // namespace antibase
