#include "probe/format/file_system.h"

#include "system/file.h"

namespace antibase::probe {
namespace {

class RealFile final : public ReadableFile {
 public:
  explicit RealFile(const std::filesystem::path& path) : file_(path, system::File::Access::kReadNonBlocking) {}

  std::uint64_t size() const override { return file_.size(); }
  std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const override {
    return file_.read_at(offset, bytes);
  }

 private:
  system::File file_;
};

class RealFileSystem final : public FileSystem {
 public:
  InputFile open(const std::filesystem::path& path) const override { return std::make_unique<RealFile>(path); }
  bool exists(const std::filesystem::path& path, std::error_code& error) const override {
    return std::filesystem::exists(path, error);
  }
  std::vector<std::string> names_in(const std::filesystem::path& folder) const override {
    return system::names_in(folder);
  }
};

}  // namespace

const FileSystem& real_file_system() {
  // It is never destroyed, so that a thread may still probe while the process exits.
  static const FileSystem& file_system = *new RealFileSystem;
  return file_system;
}

}  // namespace antibase::probe
