// Checks every byte of a table file against its checksums.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "probe/format/table_file.h"

namespace antibase::generator {

// The published values checksum of this file, if it has one. The lists in data/ cover only antichess on the plain
// board.
std::optional<std::uint64_t> published_checksum(const probe::TableHeader& header);

// Reads every block, and checks it. It also compares the values checksum with the published one, if there is one.
// Returns the header, or throws FileError.
probe::TableHeader check_file_bytes(const std::filesystem::path& path, const probe::FileId& id,
                                    probe::BlockReader& reader);

// The same, and that the file lies where its header says.
probe::TableHeader check_file(const std::filesystem::path& folder, const std::filesystem::path& path,
                              probe::BlockReader& reader);

}  // namespace antibase::generator
