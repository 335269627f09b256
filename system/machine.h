// What this process may use of its machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace antibase {

// `root` is where the system's /proc and /sys are found, if it has them.

// Within the process's affinity and its control groups' quotas.
int usable_cores(const std::filesystem::path& root = "/");

// What the machine has, within the limits of the process and of its control groups.
std::uint64_t memory_limit_bytes(const std::filesystem::path& root = "/");

// As much of that as is free or can be freed.
std::uint64_t usable_memory_bytes(const std::filesystem::path& root = "/");

// What the machine has, within the limits of the process alone.
std::uint64_t process_memory_bytes();

// The folder need not exist yet.
std::optional<std::uint64_t> free_disk_bytes(std::filesystem::path folder);

}  // namespace antibase
