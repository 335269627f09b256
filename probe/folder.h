// What a folder of tables holds.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "probe/format/table_id.h"

namespace antibase {

// Splits a list of folders at each colon, and leaves out empty names.
std::vector<std::filesystem::path> split_folders(std::string_view list);

// Every file in the folder, or up to two folders down, whose name ends as a table file's does. Sorted.
// A folder that does not exist has none. Throws FileError if it cannot be read.
std::vector<std::filesystem::path> table_files_in(const std::filesystem::path& folder);

}  // namespace antibase
