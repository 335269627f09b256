// Builds tables into a folder.
#pragma once

#include <atomic>

#include "jungle/solver/kernels.h"
#include "jungle/tables/table_file.h"

namespace antibase::jungle {

struct BuildRequest {
  // Tables are looked for in all of them, and built in the first.
  Folders folders;

  // Their tables are built, and all that captures lead to.
  std::vector<Material> materials;

  int threads = 1;
  std::uint64_t memory_bytes = UINT64_MAX;
  const Kernels* kernels = supported_kernels().front();
  const system::Disk* disk = &system::real_disk();

  // Any thread may call these. The first is called many times a second, and may throw to stop the build.
  std::function<void(double share_done, Material table)> on_progress{};
  std::function<void(const FileError&)> on_damaged_file{};
};

struct BuildReport {
  std::size_t built = 0;
  std::size_t kept = 0;
  std::uint64_t bytes = 0;  // of both kinds
};

// A table whose file passes its checksums is kept, so a build that was stopped goes on where it was. A damaged file is
// replaced. The bytes do not depend on the threads, the memory or the kernels.
//
// Throws InputError, TooLittleMemory, system::WriteError, and FileError for a file that is newer or cannot be read.
BuildReport generate(const BuildRequest& request);

}  // namespace antibase::jungle
