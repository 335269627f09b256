#include "probe/folder.h"

#include <algorithm>

#include "core/words.h"
#include "probe/format/fault.h"

namespace antibase {
namespace {

namespace fs = std::filesystem;

bool is_table_name(const fs::path& path) {
  const std::string ending = path.extension().string();
  return std::ranges::any_of(kMetrics,
                             [&](Metric metric) { return !ending.empty() && ending.substr(1) == metric_name(metric); });
}

// Tables lie two folders down. Going no deeper makes it safe to follow links.
void add_table_files(const fs::path& folder, int depth, std::vector<fs::path>& files) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code not_a_folder;
    if (is_table_name(entry->path())) {
      files.push_back(entry->path());
    } else if (depth > 0 && entry->is_directory(not_a_folder) && entry->path().filename() != "lost+found") {
      add_table_files(entry->path(), depth - 1, files);
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw FileError(Fault::kUnreadableFile, folder, "cannot be read: " + error.message());
  }
}

}  // namespace

std::vector<fs::path> split_folders(std::string_view list) {
  const std::vector<std::string_view> folders = split_words(list, ":");
  return {folders.begin(), folders.end()};
}

std::vector<fs::path> table_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  add_table_files(folder, 2, files);
  std::ranges::sort(files);
  return files;
}

}  // namespace antibase
