#include "app/commands/file_list.h"

#include <nlohmann/json.hpp>

#include "app/output.h"
#include "generator/plan/costs.h"

namespace antibase {

std::string FileList::summary() const {
  return counted(entries.size(), "file", "files") + " (" + size_text(bytes) + ")";
}

void FileList::print_result(const Settings& settings, bool dry_run) const {
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) names.push_back(entry.id.path().string());
  if (settings.json) {
    print_json({{"files", names}, {"bytes", bytes}, {"dry_run", dry_run}});
    return;
  }
  if (!dry_run) return;
  for (const std::string& name : names) print(name + "\n");
  flush_output();
}

}  // namespace antibase
