// The entry point for writing Syzygy's files. Call plan_export(), and then export_tables(). docs/syzygy.md says what
// the files hold.
//
// Our files leave out many values that Syzygy's store, and finding those by search is far slower than solving the table
// again from the tables below it. So an export solves each table again, and checks that it gets the stored statistics.
//
// A map of this folder, in an order for reading:
//   conversion.h                     what the files store, and the steps that follow the solve
//   listing_reader.h                 the solver's output
//   layout.h, index.h                Syzygy's numbering of positions; layout_choice.h picks the order of the men
//   stream_values.h, points.h        sorting the positions into that numbering
//   dictionary.h, training.h         the symbols of the compression, and choosing them
//   parser.h, huffman.h, stream.h    writing the values in those symbols
//   file_writing.h, checksum.h       the file around them
//   export_costs.h                   what a plan must allow for all that
#pragma once

#include "generator/folder/table_choice.h"
#include "generator/generate.h"

namespace antibase::generator {

struct ExportRequest {
  // An empty choice takes every table of the scope's rules on the plain board. The others go to `on_warning`.
  TableChoice choice;
  std::filesystem::path target;
  std::uint64_t memory_bytes = 0;
  // The folder for the solvers' output, and for work that does not fit in memory. If it is empty, the target is used.
  std::filesystem::path scratch{};
  const system::Disk* disk = &system::real_disk();
};

struct ExportPlan {
  // A job needs the files that the target lacks, or has with a wrong checksum.
  Plan solves;
  std::filesystem::path target;

  // The names of the files that are to be written.
  std::vector<std::string> files() const;
};

// Plans the chosen tables and all that they lead to, and changes nothing. Throws InputError for rules or a board that
// Syzygy's files cannot hold, MissingAnswer for a table that the folders lack, and whatever choose_tables throws.
ExportPlan plan_export(const FolderScope& source, const ExportRequest& request, const JobContext& job);

// Each table is written after all that it leads to. If it ends early for any reason, the finished files are kept and no
// incomplete one is left. It throws as `generate` does, and FileError for a table whose statistics are not those of its
// new solution.
BuildSummary export_tables(const ExportPlan& plan, const GenerateHooks& hooks = {});

}  // namespace antibase::generator
