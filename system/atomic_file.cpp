#include "system/atomic_file.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <random>
#include <thread>

#include "system/path_text.h"
#include "system/process.h"

namespace antibase::system {
namespace {

namespace fs = std::filesystem;

// A claim is named FILE.antibase-part, and an unfinished file PROCESS-NUMBER@HOST.antibase-part.
constexpr std::string_view kPartSuffix = ".antibase-part";

// Whether another machine's process has ended cannot be told from here, so its file is left for this long.
constexpr std::chrono::hours kAgeOfAbandonedFile{24};

std::string own_suffix() {
  std::string host = host_name();
  std::ranges::replace_if(host, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return '@' + host + std::string(kPartSuffix);
}

template <class Work>
void as_write_of(const fs::path& path, const Work& work) try {
  work();
} catch (const std::system_error& error) {
  throw WriteError("cannot write " + path_text(path), error.code());
}

void remove_if_there(const fs::path& path) {
  std::error_code absent;
  fs::remove(path, absent);
}

bool may_have_a_writer(const fs::path& path, std::string_view name) {
  if (name.find('@') == std::string_view::npos) return false;
  if (fs::file_time_type::clock::now() - fs::last_write_time(path) > kAgeOfAbandonedFile) return false;
  std::uint32_t writer = 0;
  std::from_chars(name.data(), name.data() + name.size(), writer);
  return !name.ends_with(own_suffix()) || process_exists(writer);
}

void remove_if_abandoned(const fs::path& folder, std::string_view name) try {
  const fs::path path = folder / path_from_utf8(name);
  if (may_have_a_writer(path, name)) return;
  const File file(path, File::Access::kWrite);
  if (file.try_lock() && file.is_named(path)) remove_if_there(path);
} catch (const std::system_error&) {
  // The file has just been removed, or is another user's.
  return;
}

}  // namespace

AtomicFile::AtomicFile(fs::path path, const Disk& disk) : path_(std::move(path)), disk_(disk) {
  std::random_device random;
  const std::uint64_t number = (std::uint64_t{random()} << 32) | random();
  part_ = path_.parent_path() / (std::to_string(process_id()) + '-' + std::to_string(number) + own_suffix());
  as_write_of(path_, [this] { file_ = File(part_, File::Access::kCreate); });
  // If the file system has no locks, the process id in the name still shows that the file is in use.
  static_cast<void>(file_.try_lock());
}

AtomicFile::~AtomicFile() {
  if (file_.is_open()) remove_if_there(part_);
}

void AtomicFile::set_permissions(fs::perms permissions) const {
  std::error_code not_on_this_file_system;
  fs::permissions(part_, permissions, not_on_this_file_system);
}

void AtomicFile::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  as_write_of(path_, [&] { disk_.write_at(file_, offset, bytes); });
}

void AtomicFile::read_back(std::uint64_t offset, std::span<std::uint8_t> bytes) const try {
  if (file_.read_at(offset, bytes) < bytes.size()) throw std::system_error(std::make_error_code(std::errc::io_error));
} catch (const std::system_error& error) {
  throw WriteError("cannot read back " + path_text(part_), error.code());
}

void AtomicFile::unlink_temporary() const { remove_if_there(part_); }

void AtomicFile::commit() {
  as_write_of(path_, [this] {
    disk_.sync(file_);
    disk_.rename(part_, path_);
  });
  file_ = File();
}

FileClaim::FileClaim(const fs::path& path, const std::function<void()>& while_waiting)
    : marker_(fs::path(path) += kPartSuffix) {
  as_write_of(path, [&] {
    // A holder removes the marker before it unlocks it, so a lock on a file that has lost its name is not the claim.
    do {
      file_ = File(marker_, File::Access::kWriteOrCreate);
      while (!file_.try_lock()) {
        while_waiting();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    } while (!file_.is_named(marker_));
  });
}

FileClaim::~FileClaim() {
  if (file_.is_named(marker_)) remove_if_there(marker_);
}

void replace_file(const fs::path& path, std::string_view bytes, const Disk& disk) {
  replace_file(path, [bytes](const WritePart& write) { write(bytes); }, disk);
}

void replace_file(const fs::path& path, const std::function<void(const WritePart&)>& write_all, const Disk& disk) {
  std::error_code absent;
  const fs::path resolved = fs::canonical(path, absent);
  const fs::path& target = absent ? path : resolved;
  const fs::file_status old = fs::status(target, absent);
  if (fs::exists(old)) {
    if (!fs::is_regular_file(old)) {
      throw WriteError("cannot write " + path_text(path) + ", which is not a plain file",
                       std::make_error_code(std::errc::operation_not_supported));
    }
    // A rename would replace a file that its owner has made read-only.
    as_write_of(path, [&target] { const File writable(target, File::Access::kWrite); });
  }
  AtomicFile file(target, disk);
  if (fs::exists(old)) file.set_permissions(old.permissions() & fs::perms::all);
  std::uint64_t size = 0;
  write_all([&](std::string_view bytes) {
    file.write_at(size, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
    size += bytes.size();
  });
  file.commit();
  disk.sync_names(fs::absolute(target).parent_path());
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw WriteError("cannot make the folder " + path_text(folder), error);
}

void remove_abandoned_files(const fs::path& folder) {
  for (const std::string& name : names_in(folder)) {
    if (name.ends_with(kPartSuffix)) remove_if_abandoned(folder, name);
  }
}

}  // namespace antibase::system
