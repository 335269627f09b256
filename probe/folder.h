// Lists what folders of tables hold, by the names of their files alone. No file is opened. A folder that cannot be read
// counts as empty, unless a function says otherwise.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "probe/format/fault.h"
#include "probe/format/file_system.h"
#include "probe/format/table_id.h"

namespace antibase::probe {

// Splits a list of folders at each kFolderSeparator, and leaves out empty names. If a name is the subfolder of a rule
// set or a board, it is replaced by the folder of tables that contains it.
std::vector<std::filesystem::path> split_folders(std::string_view list);

// Like `split_folders`, but the whole text is taken as one name if a folder of that name exists, or if none of its
// parts does.
std::vector<std::filesystem::path> folders_named(std::string_view text);

// The sorted paths of the files with a table file's extension, in the folder or up to two levels below it. A folder
// that does not exist has none. A folder that cannot be read is reported to `on_unreadable`.
std::vector<std::filesystem::path> table_files_in(const std::filesystem::path& folder,
                                                  const std::function<void(const FileError&)>& on_unreadable);

// The tables that have a file of any metric, whether or not that file is sound.
std::vector<TableId> tables_named_in(const std::filesystem::path& folder, const Rules& rules);

// The table file that belongs at this path within the folder, if any does.
std::optional<FileId> file_named(const std::filesystem::path& folder, const std::filesystem::path& path);

// A note for a user who may have taken Syzygy's files for ours. It is empty if no folder has any.
std::string note_on_syzygy_files(std::span<const std::filesystem::path> folders);

// The number of different tables that have a wdl file, over all rules and boards.
std::size_t count_tables(std::span<const std::filesystem::path> folders);

// The number of men in the largest table of these rules and this board, or 0 if there is none.
int most_men_in(std::span<const std::filesystem::path> folders, const Rules& rules, const Board& board,
                const FileSystem& file_system = real_file_system());

// The boards of these rules that have a subfolder. A board is listed once for each folder that has it.
std::vector<Board> boards_in(std::span<const std::filesystem::path> folders, const Rules& rules);

}  // namespace antibase::probe
