// Removes tables from the first of some folders, without leaving any table or proof that needs them.
#pragma once

#include "generator/folder/file_list.h"
#include "generator/folder/table_choice.h"

namespace antibase {

struct RemovalRequest {
  TableChoice choice;

  // The other two metrics cannot be read without the wdl, so they go with it.
  MetricSet metrics = kAllMetrics;

  // Also removes the tables and proofs of the first folder that need the chosen files.
  bool with_dependents = false;
};

// Files that are to stay need some of the chosen ones.
struct StillNeeded : std::runtime_error {
  enum class Place : std::uint8_t { kFirstFolder, kLaterFolder };

  StillNeeded(const std::vector<std::filesystem::path>& dependents, std::size_t proofs_among_them, Place where);

  Place place;
  std::size_t proofs;
};

// Changes nothing. A file counts as needed only if no later folder has a sound copy of it. Throws StillNeeded, and what
// choose_tables does.
FileList files_to_remove(const FolderScope& scope, const RemovalRequest& request, const JobContext& job);

// That list has each file before those that it needs, so what is left is whole even if this is cut short.
void remove_files(const FileList& files);

}  // namespace antibase
