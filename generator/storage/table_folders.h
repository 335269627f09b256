// The upkeep of a folder that table files are written to.
#pragma once

#include <filesystem>
#include <set>

#include "probe/format/table_id.h"

namespace antibase::generator {

// Creates each folder, and removes the temporary files that dead processes left in it. Throws WriteError.
void prepare_folders(const std::set<std::filesystem::path>& folders);

// Removes the table's partial dtz and dtw files, if its wdl file is no longer the one that they were built with.
void remove_outdated_distances(const std::filesystem::path& folder, const probe::TableId& table);

}  // namespace antibase::generator
