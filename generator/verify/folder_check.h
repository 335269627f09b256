// Checks the tables and proofs of some folders: their bytes, that each has what it needs, and if asked their values.
#pragma once

#include <map>

#include "generator/folder/scope.h"
#include "probe/format/table_header.h"

namespace antibase::generator {

struct CheckRequest {
  // If this is empty, every table and proof of the scope is checked.
  std::vector<Material> materials{};
  bool proofs_only = false;

  // Proves every value from the position's moves.
  bool deep = false;

  // Otherwise, checks this many random positions of each table in that way.
  std::uint64_t sample = 0;
  std::uint64_t seed = 1;

  std::uint64_t memory_bytes = 0;

  bool checks_values() const { return !proofs_only && (deep || sample > 0); }
};

// What has passed the checks. Each failure has been reported to the job's `on_error`.
struct CheckReport {
  std::map<probe::FileId, probe::TableHeader> sound_files;
  std::size_t published_files = 0;  // whose checksums are also the published ones
  std::size_t partial_tables = 0;

  // These count the work of the check of values. In a table with no dtz file, it cannot check the fifty-move rule.
  std::size_t tables_checked = 0;
  std::size_t tables_without_dtz = 0;
  std::uint64_t positions_checked = 0;

  std::size_t sound_proofs = 0;
  std::uint64_t proof_positions = 0;
};

// Besides FileError, MissingAnswer, WrongValue and IncompleteProof, the check may report these problems to `on_error`:

// A file of distances was built with another version of its table's wdl file.
struct OutdatedDistances : std::runtime_error {
  OutdatedDistances(const std::string& what, const probe::TableId& of_table)
      : std::runtime_error(what), table(of_table) {}

  probe::TableId table;
};

// A partial table has a lower spawn limit than a table that leads to it.
struct TooFewSpawnsBelow : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The deep check of a table does not fit the memory.
struct TooLargeToProve : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The size of the cache comes from the request's memory, and not from the job. Throws MissingAnswer if a material that
// the request names has no table.
CheckReport check_folders(const FolderScope& scope, const CheckRequest& request, const JobContext& job);

}  // namespace antibase::generator
