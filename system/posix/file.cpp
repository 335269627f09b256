#include "system/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "system/posix/calls.h"

namespace antibase::system {
namespace {

int flags_for(File::Access access) {
  switch (access) {
    case File::Access::kRead: return O_RDONLY;
    case File::Access::kReadNonBlocking: return O_RDONLY | O_NONBLOCK;
    case File::Access::kWrite: return O_WRONLY | O_NOFOLLOW | O_NONBLOCK;
    case File::Access::kWriteOrCreate: return O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK;
    case File::Access::kCreate: return O_RDWR | O_CREAT | O_EXCL;
    case File::Access::kAppend: break;
  }
  return O_WRONLY | O_CREAT | O_APPEND;
}

File copy_of_stream(int stream) {
  return File(checked_call([stream] { return fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }));
}

}  // namespace

File::File(const std::filesystem::path& path, Access access)
    : handle_(checked_call([&] { return open(path.c_str(), flags_for(access) | O_CLOEXEC, 0666); })) {}

File::~File() {
  if (is_open()) close(descriptor(*this));
}

File File::standard_input() { return copy_of_stream(STDIN_FILENO); }
File File::standard_output() { return copy_of_stream(STDOUT_FILENO); }

std::uint64_t File::size() const {
  struct stat status{};
  checked_call([&] { return fstat(descriptor(*this), &status); });
  return status.st_size;
}

std::size_t File::read_some(std::span<char> bytes) const {
  return checked_call([&] { return read(descriptor(*this), bytes.data(), bytes.size()); });
}

std::size_t File::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  std::size_t done = 0;
  for (std::size_t got = 1; got > 0 && done < bytes.size(); done += got) {
    got = checked_call(
        [&] { return pread(descriptor(*this), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)); });
  }
  return done;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked_call([&] { return ::write(descriptor(*this), bytes.data(), bytes.size()); }));
  }
}

void File::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    done += checked_call([&] {
      return pwrite(descriptor(*this), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    });
  }
}

void File::start_sync() const {
#ifdef SYNC_FILE_RANGE_WRITE
  // Only a hint: any failure shows again in `sync`.
  sync_file_range(descriptor(*this), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void File::sync() const {
#ifdef F_BARRIERFSYNC
  // On macOS, fsync lets the drive put a later rename before these bytes.
  if (fcntl(descriptor(*this), F_BARRIERFSYNC) == 0) return;
#endif
  checked_call([this] { return fsync(descriptor(*this)); });
}

bool File::try_lock() const {
  return flock(descriptor(*this), LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && errno != EINTR);
}

bool File::is_named(const std::filesystem::path& path) const {
  struct stat held{};
  struct stat named{};
  return fstat(descriptor(*this), &held) == 0 && lstat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino &&
         held.st_dev == named.st_dev;
}

bool is_not_found(const std::error_code& error) { return error.value() == ENOENT || error.value() == ENOTDIR; }

bool is_out_of_space(const std::error_code& error) {
  return error.value() == ENOSPC || error.value() == EDQUOT || error.value() == EFBIG;
}

// std::filesystem takes several times as long over thousands of names.
std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the listing is not shared
  while (const dirent* const entry = listing ? readdir(listing.get()) : nullptr) {
    if (const std::string_view name = entry->d_name; !is_hidden(name)) names.emplace_back(name);
  }
  return names;
}

void sync_folder(const std::filesystem::path& folder) {
  const File file(open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY));
  if (file.is_open()) fsync(descriptor(file));
}

}  // namespace antibase::system
