#include "generator/folder/file_list.h"

#include <algorithm>

#include "generator/folder/stored_proofs.h"
#include "generator/storage/catalogue_writer.h"

namespace antibase::generator {

void FileList::add_table_file(const probe::FileId& id, const std::filesystem::path& path) {
  entries.push_back({id.path(), path, id});
  bytes += std::filesystem::file_size(path);
}

void FileList::add_proof(const std::filesystem::path& path) {
  entries.push_back({name_of_proof(path), path, std::nullopt});
  bytes += std::filesystem::file_size(path);
}

void FileList::update_catalogues(const std::filesystem::path& folder) const {
  std::set<std::filesystem::path> places;
  for (const Entry& entry : entries) {
    if (!entry.table_file) places.insert(entry.name.parent_path());
  }
  for (const std::filesystem::path& place : places) try_to_update_catalogues(folder / place);
}

std::size_t FileList::proofs() const {
  return std::ranges::count_if(entries, [](const Entry& entry) { return !entry.table_file; });
}

}  // namespace antibase::generator
