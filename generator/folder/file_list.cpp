#include "generator/folder/file_list.h"

#include <algorithm>

#include "generator/folder/stored_proofs.h"

namespace antibase::generator {

void FileList::add_table_file(const probe::FileId& id, const std::filesystem::path& path) {
  entries.push_back({id.path(), path, id});
  bytes += std::filesystem::file_size(path);
}

void FileList::add_proof(const std::filesystem::path& path) {
  entries.push_back({name_of_proof(path), path, std::nullopt});
  bytes += std::filesystem::file_size(path);
}

std::size_t FileList::proofs() const {
  return std::ranges::count_if(entries, [](const Entry& entry) { return !entry.table_file; });
}

}  // namespace antibase::generator
