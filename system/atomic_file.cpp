#include "system/atomic_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <chrono>
#include <memory>
#include <string_view>
#include <thread>

namespace antibase {
namespace {

constexpr std::string_view kTemporaryEnding = ".antibase-part";

// The holder of a lock may have renamed or removed the file before letting go.
bool still_named(const FileDescriptor& file, const std::filesystem::path& path) {
  struct stat held{};
  struct stat named{};
  return fstat(file.number(), &held) == 0 && lstat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino &&
         held.st_dev == named.st_dev;
}

}  // namespace

PendingFile::PendingFile(std::filesystem::path path, const std::function<void()>& while_waiting)
    : path_(std::move(path)), temporary_(path_.string().append(kTemporaryEnding)) {
  do {
    file_ = FileDescriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
    if (!file_.is_open()) fail();
    while (flock(file_.number(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) fail();
      while_waiting();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  } while (!still_named(file_, temporary_));
  if (lseek(file_.number(), 0, SEEK_END) != 0 && ftruncate(file_.number(), 0) != 0) fail();
}

PendingFile::~PendingFile() {
  if (file_.is_open()) unlink(temporary_.c_str());
}

void PendingFile::write_at(std::uint64_t offset, ByteSpan bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file_.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void PendingFile::start_sync() {
#ifdef SYNC_FILE_RANGE_WRITE
  // Only a hint: any failure shows again in commit.
  sync_file_range(file_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void PendingFile::commit() {
  if (fsync(file_.number()) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  file_ = FileDescriptor();
}

void PendingFile::fail() const {
  const bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  throw WriteError("cannot write " + path_.string() + ": " + last_system_error() +
                   (no_room ? "; make room and run the command again, which keeps the finished tables"
                            : "; choose another folder with --dir"));
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw WriteError("cannot make the folder " + folder.string() + ": " + error.message() +
                     "; choose another with --dir");
}

void remove_abandoned_files(const std::filesystem::path& folder) {
  // This runs on every build, and std::filesystem takes several times as long over thousands of names.
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (!listing) return;
  while (const dirent* const entry =
             readdir(listing.get())) {  // NOLINT(concurrency-mt-unsafe): the listing is not shared
    if (!std::string_view(entry->d_name).ends_with(kTemporaryEnding)) continue;
    const std::filesystem::path path = folder / entry->d_name;
    const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    if (file.is_open() && flock(file.number(), LOCK_EX | LOCK_NB) == 0 && still_named(file, path)) unlink(path.c_str());
  }
}

void sync_folder(const std::filesystem::path& folder) {
  // Some file systems cannot sync a folder. A name that is then lost in a crash only means building the table again.
  const FileDescriptor file(open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY));
  if (file.is_open()) fsync(file.number());
}

}  // namespace antibase
