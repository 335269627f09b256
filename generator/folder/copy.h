// Copies tables and proofs to another folder, with all that they need to answer there.
#pragma once

#include "generator/folder/file_list.h"
#include "generator/folder/table_choice.h"

namespace antibase {

// Saved work is merged with what the target has, and only the prover knows how. See engine/prover/saved_work.h.
struct WorkMerger {
  bool (*adds_work)(const std::filesystem::path& source, const std::filesystem::path& target);
  void (*merge_work)(const std::filesystem::path& source, const std::filesystem::path& target);
};

struct CopyRequest {
  // An empty choice takes the whole scope, with its proofs and their saved work.
  TableChoice choice;

  std::filesystem::path target;

  // By default, those that are built. The wdl is always copied.
  std::optional<MetricSet> metrics;

  WorkMerger merger;
  bool dry_run = false;
};

struct CopyResult {
  // Those that were copied, or in a dry run would be. It has none that the target had already.
  FileList files;

  // The files that were wanted and could not be read. Each has gone to the job's `on_error`.
  std::size_t failures = 0;

  // The scope's proofs, if the choice named tables and so took none of them.
  std::size_t proofs_left_out = 0;
};

// Each file is checked, and arrives whole or not at all, so the same request goes on from one that was cut short. When
// it copies a whole scope, a file that is missing or damaged keeps no other back. Otherwise that throws FileError or
// MissingAnswer. It also throws what choose_tables does, ShortOfDisk and WriteError.
CopyResult copy_tables(const FolderScope& source, const CopyRequest& request, const JobContext& job);

}  // namespace antibase
