// Saves and loads the work on an unfinished proof, as a file beside the proofs. The file holds up to 256 MiB of entries
// of the node table. They only guide a search, so losing the file loses nothing but time.
#pragma once

#include <filesystem>

#include "core/position.h"
#include "engine/prover/node_table.h"

namespace antibase::engine {

// Near the fifty-move limit many lines are hopeless that would win at a lower clock. So work is shared only between
// roots for which this is the same.
inline int clock_of_work(const Position& root) {
  return root.halfmove_clock() >= kFiftyMovePlies / 2 ? root.halfmove_clock() : 0;
}

// The file's path, relative to a folder of tables.
std::filesystem::path work_file(const Position& root);

// Merges the table's entries into the file, which another search may have written meanwhile. If there are too many, it
// keeps those that took the most work. It also updates the table where the file knows more. Throws WriteError and
// FileError.
void save_work(const std::filesystem::path& folder, const Position& root, NodeTable& table);

// `adds_work` returns whether `source` has work that `target` lacks, and `merge_work` adds that work to `target`. The
// target need not exist. Both throw FileError, and `merge_work` also throws WriteError.
bool adds_work(const std::filesystem::path& source, const std::filesystem::path& target);
void merge_work(const std::filesystem::path& source, const std::filesystem::path& target);

// Adds the file's entries to the table, and returns their number. That is 0 if there is no such file, or if it has
// another version of the format. Throws FileError.
std::uint64_t load_work(const std::filesystem::path& folder, const Position& root, NodeTable& table);

}  // namespace antibase::engine
