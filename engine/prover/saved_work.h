// The work on an unfinished proof, as a file beside the proofs. It holds entries of the node table, and no verdict.
#pragma once

#include <filesystem>

#include "core/position.h"
#include "engine/prover/node_table.h"

namespace antibase {

// Within a folder of tables.
std::filesystem::path work_file(const Position& root);

// Keeps the entries that took most work. Throws WriteError.
void save_work(const std::filesystem::path& folder, const Position& root, const NodeTable& table);

// Returns how many entries it added: none if there is no such file, or another release wrote it. Throws FileError.
std::uint64_t load_work(const std::filesystem::path& folder, const Position& root, NodeTable& table);

}  // namespace antibase
