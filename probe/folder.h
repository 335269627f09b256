// What a folder of tables holds.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "probe/format/fault.h"
#include "probe/format/file_system.h"
#include "probe/format/table_id.h"

namespace antibase {

// Splits a list of folders at each kFolderSeparator, and leaves out empty names. The subfolder of a rule set or a board
// stands for the folder of tables that it is in.
std::vector<std::filesystem::path> split_folders(std::string_view list);

// The same, but the text is one name if there is such a folder, or if there is none of those that it would list.
std::vector<std::filesystem::path> folders_named(std::string_view text);

// Every file in the folder, or up to two folders down, whose name ends as a table file's does. Sorted.
// A folder that does not exist has none, and one that cannot be read is given to `on_unreadable`.
std::vector<std::filesystem::path> table_files_in(const std::filesystem::path& folder,
                                                  const std::function<void(const FileError&)>& on_unreadable);

// Those that have a file of any metric, whole or not. It goes by the names that it can read.
std::vector<TableId> tables_named_in(const std::filesystem::path& folder, const Rules& rules);

// The file that belongs at this path within the folder, if any does. It goes by the name alone.
std::optional<FileId> file_named(const std::filesystem::path& folder, const std::filesystem::path& path);

// People who have Syzygy's files for other programs may take them for ours. Empty if no folder has any.
std::string note_on_syzygy_files(std::span<const std::filesystem::path> folders);

// Of all rules and boards. It goes by the names that it can read.
std::size_t count_tables(std::span<const std::filesystem::path> folders);

// The men in the largest table of these rules and this board, or 0. It goes by the names that it can read.
int most_men_in(std::span<const std::filesystem::path> folders, const Rules& rules, const Board& board,
                const FileSystem& file_system = real_file_system());

// The boards of these rules that have a folder.
std::vector<Board> boards_in(std::span<const std::filesystem::path> folders, const Rules& rules);

}  // namespace antibase
