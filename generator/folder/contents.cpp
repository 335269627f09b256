#include "generator/folder/contents.h"

#include "probe/folder.h"

namespace antibase {

std::map<TableId, StoredTable> stored_tables(const FolderScope& scope, const OnFileError& on_error) {
  std::map<FileId, TableHeader> files;
  for (const std::filesystem::path& folder : scope.folders) {
    for (const std::filesystem::path& path : table_files_in(folder, on_error)) {
      try {
        const TableHeader header = read_header(path);
        if (path != folder / header.id.path()) throw misplaced_file(path, header.id);
        if (!scope.has_table_file(path)) continue;
        TableHeader& used = files.try_emplace(header.id, header).first->second;
        if (header.spawn_limit > used.spawn_limit) used = header;
      } catch (const FileError& error) {
        on_error(error);
      }
    }
  }
  std::map<TableId, StoredTable> tables;
  for (const auto& [file, header] : files) {
    StoredTable& stored = tables[file.table];
    stored.metrics.add(file.metric);
    stored.bytes += header.file_bytes;
    if (file.metric == Metric::kWdl) stored.spawn_limit = header.spawn_limit;
  }
  return tables;
}

}  // namespace antibase
