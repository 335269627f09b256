#include "generator/storage/table_folders.h"

#include "probe/format/table_file.h"
#include "system/atomic_file.h"

namespace antibase {

void prepare_folders(const std::set<std::filesystem::path>& folders) {
  for (const std::filesystem::path& folder : folders) {
    make_folder(folder);
    remove_abandoned_files(folder);
  }
}

void remove_outdated_distances(const std::filesystem::path& folder, const TableId& table) {
  if (!table.may_spawn()) return;
  for (const Metric metric : {Metric::kDtz, Metric::kDtw}) {
    const std::filesystem::path path = folder / table.file(metric);
    if (stored_spawn_limit(path).value_or(kNoSpawnLimit) == kNoSpawnLimit) continue;
    if (!read_header(path).can_be_read_with(read_header(folder / table.file(Metric::kWdl))))
      std::filesystem::remove(path);
  }
}

}  // namespace antibase
