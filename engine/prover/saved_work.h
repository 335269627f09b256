// The work on an unfinished proof, as a file beside the proofs. It holds entries of the node table, and no verdict.
#pragma once

#include <filesystem>

#include "core/position.h"
#include "engine/prover/node_table.h"

namespace antibase {

// Within a folder of tables.
std::filesystem::path work_file(const Position& root);

// Adds the table's entries to those of the file, which another search may have written meanwhile. If they are too many,
// it keeps those that took most work. The table learns what the file knows better. Throws WriteError and FileError.
void save_work(const std::filesystem::path& folder, const Position& root, NodeTable& table);

// Whether one file has work that another lacks, and the adding of it. The target need not be there. Both throw as
// above.
bool adds_work(const std::filesystem::path& source, const std::filesystem::path& target);
void merge_work(const std::filesystem::path& source, const std::filesystem::path& target);

// Returns how many entries it added: none if there is no such file, or another release wrote it. Throws FileError.
std::uint64_t load_work(const std::filesystem::path& folder, const Position& root, NodeTable& table);

}  // namespace antibase
