#include "generator/folder/contents.h"

#include "probe/folder.h"

namespace antibase::generator {

std::map<probe::TableId, StoredTable> stored_tables(const FolderScope& scope, const OnFileError& on_error) {
  std::map<probe::FileId, probe::TableHeader> files;
  for (const std::filesystem::path& folder : scope.folders) {
    for (const std::filesystem::path& path : probe::table_files_in(folder, on_error)) {
      try {
        const probe::TableHeader header = probe::read_header(path);
        if (path != folder / header.id.path()) throw probe::misplaced_file(path, header.id);
        if (!scope.has_table_file(path)) continue;
        probe::TableHeader& used = files.try_emplace(header.id, header).first->second;
        if (header.spawn_limit > used.spawn_limit) used = header;
      } catch (const probe::FileError& error) {
        on_error(error);
      }
    }
  }
  std::map<probe::TableId, StoredTable> tables;
  for (const auto& [file, header] : files) {
    StoredTable& stored = tables[file.table];
    stored.metrics.add(file.metric);
    stored.bytes += header.file_bytes;
    if (file.metric == probe::Metric::kWdl) stored.spawn_limit = header.spawn_limit;
  }
  return tables;
}

}  // namespace antibase::generator
