#include "generator/folder/file_list.h"

#include <nlohmann/json.hpp>

#include "app/output.h"
#include "generator/folder/stored_proofs.h"
#include "generator/plan/costs.h"

namespace antibase {

void FileList::add_table_file(const FileId& id, const std::filesystem::path& path) {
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

std::string FileList::summary() const {
  return counted(entries.size(), "file", "files") + " (" + size_text(bytes) +
         (proofs() > 0 ? ", with " + grouped(proofs()) + " of proofs)" : ")");
}

void FileList::print_result(const Settings& settings, bool dry_run) const {
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) names.push_back(entry.name.string());
  if (settings.json) {
    print_json({{"files", names}, {"bytes", bytes}, {"dry_run", dry_run}});
    return;
  }
  if (!dry_run) return;
  for (const std::string& name : names) print(name + "\n");
  flush_output();
}

}  // namespace antibase
