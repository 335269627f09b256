// What tables some folders hold, by the headers of their files.
#pragma once

#include <map>

#include "generator/folder/stored_proofs.h"

namespace antibase::generator {

struct StoredTable {
  probe::MetricSet metrics{};
  std::uint64_t bytes = 0;
  int spawn_limit = probe::kNoSpawnLimit;

  bool is_partial() const { return spawn_limit != probe::kNoSpawnLimit; }
};

// A file that several folders have counts once. One that is damaged or misplaced goes to `on_error`.
std::map<probe::TableId, StoredTable> stored_tables(const FolderScope& scope, const OnFileError& on_error);

}  // namespace antibase::generator
