// What this process may use of its machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace antibase::system {

// `root` is where the system's /proc and /sys are found, if it has them.

// The number of cores, within the process's affinity mask and the quotas of its control groups.
int usable_cores(const std::filesystem::path& root = "/");

// The most threads that a user may ask for.
inline constexpr int kMostThreads = 1024;

// The number of threads if the user gives none: OMP_NUM_THREADS, which cluster scripts set, or else the usable cores.
int default_threads();

// The most threads to start. Each reserves address space for its stack and its heap, and this many take a quarter of
// the process's limit. It is from 1 to kMostThreads.
int most_threads();

// The machine's memory, within the limits of the process and of its control groups.
std::uint64_t memory_limit_bytes(const std::filesystem::path& root = "/");

// The part of memory_limit_bytes that is free or can be freed, both on the machine and in each control group.
std::uint64_t usable_memory_bytes(const std::filesystem::path& root = "/");

// These three ignore control groups. The address limit is that of `ulimit -v` or `ulimit -d`.
int process_cores();
std::uint64_t physical_memory_bytes();
std::uint64_t address_limit_bytes();

// The free space on the folder's file system, or nothing if that is unknown. The folder need not exist yet.
std::optional<std::uint64_t> free_disk_bytes(std::filesystem::path folder);

}  // namespace antibase::system
