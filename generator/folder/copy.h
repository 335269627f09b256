// Copies tables and proofs to another folder, with all that they need to answer there.
#pragma once

#include "generator/folder/file_list.h"
#include "generator/folder/table_choice.h"

namespace antibase::generator {

// Saved work is merged with what the target has, and only the prover knows how. See engine/prover/saved_work.h.
struct WorkMerger {
  bool (*adds_work)(const std::filesystem::path& source, const std::filesystem::path& target);
  void (*merge_work)(const std::filesystem::path& source, const std::filesystem::path& target);
};

struct CopyRequest {
  // An empty choice takes the whole scope, with its proofs and their saved work.
  TableChoice choice;

  std::filesystem::path target;

  // If this is not set, each table is copied with whichever metrics it has. The wdl file is always copied.
  std::optional<probe::MetricSet> metrics;

  WorkMerger merger;
  bool dry_run = false;
};

struct CopyResult {
  // The files that were copied, or in a dry run would be. Files that the target already had are not listed.
  FileList files;

  // The files that were wanted and could not be read. Each has gone to the job's `on_error`.
  std::size_t failures = 0;

  // The number of proofs that were not copied because the choice named particular tables.
  std::size_t proofs_left_out = 0;
};

// Each file is checked, and is copied completely or not at all, so repeating a request continues a copy that was
// interrupted. When a whole scope is copied, a missing or damaged file goes to the job's `on_error`, and the other
// files are still copied. Otherwise it throws FileError or MissingAnswer. It also throws ShortOfDisk, WriteError and
// whatever choose_tables throws.
CopyResult copy_tables(const FolderScope& source, const CopyRequest& request, const JobContext& job);

}  // namespace antibase::generator
