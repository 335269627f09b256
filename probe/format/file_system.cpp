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

  // A second change within one tick of the file system's clock would leave the time the same, so a recent time is not
  // trusted. A time in whole seconds may have ticks of two.
  std::optional<std::int64_t> version_of_names(const std::filesystem::path& folder) const override {
    using std::chrono::milliseconds;
    std::error_code error;
    const std::filesystem::file_time_type changed = std::filesystem::last_write_time(folder, error);
    if (error) return system::is_not_found(error) ? std::optional<std::int64_t>(0) : std::nullopt;
    const milliseconds tick{changed == std::chrono::floor<std::chrono::seconds>(changed) ? 3000 : 50};
    if (std::filesystem::file_time_type::clock::now() - changed < tick) return std::nullopt;
    return static_cast<std::int64_t>(changed.time_since_epoch().count());
  }
};

}  // namespace

const FileSystem& real_file_system() {
  // It is never destroyed, so that a thread may still probe while the process exits.
  static const FileSystem& file_system = *new RealFileSystem;
  return file_system;
}

}  // namespace antibase::probe
