// What a folder of tables holds.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "probe/format/table_id.h"

namespace antibase {

// Splits a list of folders at each kFolderSeparator, and leaves out empty names.
std::vector<std::filesystem::path> split_folders(std::string_view list);

// Every file in the folder, or up to two folders down, whose name ends as a table file's does. Sorted.
// A folder that does not exist has none. Throws FileError if it cannot be read.
std::vector<std::filesystem::path> table_files_in(const std::filesystem::path& folder);

// The men in the largest table of these rules and this board, or 0. It goes by the names that it can read.
int most_men(std::span<const std::filesystem::path> folders, const Rules& rules, const Board& board);

// The boards of these rules that have a folder.
std::vector<Board> boards_in(std::span<const std::filesystem::path> folders, const Rules& rules);

}  // namespace antibase
