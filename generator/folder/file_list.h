// The files of tables and proofs that are to be copied or removed.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "probe/format/table_id.h"

namespace antibase::generator {

struct FileList {
  struct Entry {
    std::filesystem::path name;  // within a folder of tables
    std::filesystem::path path;
    std::optional<probe::FileId> table_file;  // empty for a proof
  };

  std::vector<Entry> entries;
  std::uint64_t bytes = 0;

  void add_table_file(const probe::FileId& id, const std::filesystem::path& path);

  // The saved work on an unfinished proof counts as a proof here.
  void add_proof(const std::filesystem::path& path);

  std::size_t proofs() const;

  // Call it when these files have been put into that folder of tables, or removed from it.
  void update_catalogues(const std::filesystem::path& folder) const;
};

}  // namespace antibase::generator
