// A folder among the system's temporary files, which lasts no longer than its owner.
#pragma once

#include <filesystem>

#include "system/file.h"

namespace antibase {

class ScratchFolder {
 public:
  // A name that nothing has yet, or an empty one if the system has no folder for temporary files.
  static std::filesystem::path new_path();

  // Also removes those of processes that were killed. Throws WriteError.
  explicit ScratchFolder(std::filesystem::path path);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  File lock_;
};

}  // namespace antibase
