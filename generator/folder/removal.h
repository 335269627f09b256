// Removes tables from the first of some folders, without leaving any table or proof that needs them.
#pragma once

#include "generator/folder/file_list.h"
#include "generator/folder/table_choice.h"

namespace antibase::generator {

struct RemovalRequest {
  TableChoice choice;

  // The other two metrics cannot be read without the wdl, so they go with it.
  probe::MetricSet metrics = probe::kAllMetrics;

  // Also removes the tables and proofs of the first folder that need the chosen files.
  bool with_dependents = false;
};

// A choice that would remove more than its user probably meant.
struct RiskyChoice : InputError {
  enum class Kind : std::uint8_t {
    kEmpty,        // it would stand for the whole folder
    kMenAndTables  // the number of men would add tables to those named, and not narrow them
  };

  explicit RiskyChoice(Kind of_kind)
      : InputError(of_kind == Kind::kEmpty ? "nothing to remove" : "both a number of men and some tables are named"),
        kind(of_kind) {}

  Kind kind;
};

// Files that are to stay need some of the chosen ones.
struct StillNeeded : std::runtime_error {
  enum class Place : std::uint8_t { kFirstFolder, kLaterFolder };

  StillNeeded(const std::vector<std::filesystem::path>& dependents, std::size_t proofs_among_them, Place where);

  Place place;
  std::size_t proofs;
};

// Lists the files to remove, and changes nothing. A file counts as still needed only if no later folder has a sound
// copy that can take its place. Throws RiskyChoice, StillNeeded, and whatever choose_tables throws.
FileList files_to_remove(const FolderScope& scope, const RemovalRequest& request, const JobContext& job);

// Removes the files in order. `files_to_remove` lists each file before those that it needs, so every file that is left
// can still be used, even if this is interrupted. Throws std::filesystem::filesystem_error.
void remove_files(const FileList& files);

}  // namespace antibase::generator
