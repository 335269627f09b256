// What this process may use of its machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace antibase {

// `root` is where the system's /proc and /sys are found, if it has them.

// Within the process's affinity and its control groups' quotas.
int usable_cores(const std::filesystem::path& root = "/");

// Users may ask for no more.
inline constexpr int kMostThreads = 1024;

// For a user who names no number: that of OMP_NUM_THREADS, which cluster scripts set, or else the usable cores.
int default_threads();

// Each thread reserves addresses for its stack and its heap. These many take a quarter of the process's addresses.
int most_threads();

// What the machine has, within the limits of the process and of its control groups.
std::uint64_t memory_limit_bytes(const std::filesystem::path& root = "/");

// As much of that as is free or can be freed, on the machine and in each control group.
std::uint64_t usable_memory_bytes(const std::filesystem::path& root = "/");

// These three leave the control groups aside. A process has its addresses limited by `ulimit -v` or `ulimit -d`.
int process_cores();
std::uint64_t physical_memory_bytes();
std::uint64_t address_limit_bytes();

// The folder need not exist yet.
std::optional<std::uint64_t> free_disk_bytes(std::filesystem::path folder);

}  // namespace antibase
