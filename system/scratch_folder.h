// A temporary folder, which is removed with its contents when the object is destroyed.
#pragma once

#include <filesystem>

#include "system/file.h"

namespace antibase::system {

class ScratchFolder {
 public:
  // An unused path among the system's temporary files, or an empty path if the system has no folder for those.
  static std::filesystem::path new_path();

  // Makes the folder, and removes the scratch folders that killed processes have left. Throws WriteError.
  explicit ScratchFolder(std::filesystem::path path);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  File lock_;
};

}  // namespace antibase::system
