// What this process may use of its machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace antibase {

// `root` is where the system's /proc and /sys are found.

// Within the process's affinity and its control groups' quotas.
int usable_cores(const std::filesystem::path& root = "/");

// What is free or can be freed, within the limits of the process and of its control groups.
std::uint64_t usable_memory_bytes(const std::filesystem::path& root = "/");

// $ANTIBASE_DIR, or else "antibase" in the user's data folder. Empty if the user has none.
std::optional<std::filesystem::path> default_table_folder();

// The folder need not exist yet.
std::optional<std::uint64_t> free_disk_bytes(std::filesystem::path folder);

}  // namespace antibase
