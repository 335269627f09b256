// Checks every byte of a table file against its checksums.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "probe/format/table_file.h"

namespace antibase {

// From data/checksums.tsv, which lists the tables of antichess on the plain board.
std::optional<std::uint64_t> published_checksum(const TableHeader& header);

// Also checks that its values are the published ones, if there are any. Throws FileError.
TableHeader check_file_bytes(const std::filesystem::path& path, const FileId& id, BlockReader& reader);

// The same, and that the file lies where its header says.
TableHeader check_file(const std::filesystem::path& folder, const std::filesystem::path& path, BlockReader& reader);

}  // namespace antibase
