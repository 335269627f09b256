#include "generator/storage/table_folders.h"

#include "probe/format/table_file.h"
#include "system/atomic_file.h"

namespace antibase::generator {

void prepare_folders(const std::set<std::filesystem::path>& folders) {
  for (const std::filesystem::path& folder : folders) {
    system::make_folder(folder);
    system::remove_abandoned_files(folder);
  }
}

void remove_outdated_distances(const std::filesystem::path& folder, const probe::TableId& table) {
  if (!table.may_spawn()) return;
  for (const probe::Metric metric : {probe::Metric::kDtz, probe::Metric::kDtw}) {
    const std::filesystem::path path = folder / table.file(metric);
    if (probe::stored_spawn_limit(path).value_or(probe::kNoSpawnLimit) == probe::kNoSpawnLimit) continue;
    if (!probe::read_header(path).can_be_read_with(probe::read_header(folder / table.file(probe::Metric::kWdl))))
      std::filesystem::remove(path);
  }
}

}  // namespace antibase::generator
