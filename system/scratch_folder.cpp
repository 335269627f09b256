#include "system/scratch_folder.h"

#include <charconv>
#include <random>

#include "system/atomic_file.h"
#include "system/path_text.h"
#include "system/process.h"

namespace antibase::system {
namespace {

// A folder's name is this prefix, the process id, a dash and a number.
constexpr std::string_view kScratchStart = "antibase-scratch-";
constexpr std::string_view kLockName = "in-use";

// The lock reveals an owner in another container, whose process id means nothing here.
void remove_if_ownerless(const std::filesystem::path& above, std::string_view name) try {
  std::uint32_t owner = 0;
  std::from_chars(name.data() + kScratchStart.size(), name.data() + name.size(), owner);
  const std::filesystem::path folder = above / path_from_utf8(name);
  const std::filesystem::path lock = folder / kLockName;
  if (!process_exists(owner) && (!std::filesystem::exists(lock) || File(lock, File::Access::kWrite).try_lock()))
    std::filesystem::remove_all(folder);
} catch (const std::system_error&) {
  // The folder has just been removed, or is another user's.
  return;
}

}  // namespace

std::filesystem::path ScratchFolder::new_path() {
  std::random_device random;
  const std::uint64_t number = (std::uint64_t{random()} << 32) | random();
  std::error_code absent;
  const std::filesystem::path above = std::filesystem::temp_directory_path(absent);
  if (absent) return {};
  return above / (std::string(kScratchStart) + std::to_string(process_id()) + '-' + std::to_string(number));
}

ScratchFolder::ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {
  if (path_.empty())
    throw WriteError("cannot use the folder for temporary files", std::make_error_code(std::errc::not_a_directory));
  for (const std::string& name : names_in(path_.parent_path())) {
    if (name.starts_with(kScratchStart)) remove_if_ownerless(path_.parent_path(), name);
  }
  make_folder(path_);
  try {
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
    lock_ = File(path_ / kLockName, File::Access::kCreate);
    static_cast<void>(lock_.try_lock());
  } catch (const std::system_error& error) {
    std::error_code absent;
    std::filesystem::remove_all(path_, absent);
    throw WriteError("cannot write in " + path_text(path_), error.code());
  }
}

ScratchFolder::~ScratchFolder() {
  lock_ = File();
  std::error_code absent;
  std::filesystem::remove_all(path_, absent);
}

}  // namespace antibase::system
