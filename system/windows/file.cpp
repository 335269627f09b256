#include "system/file.h"

#include <algorithm>

#include "system/path_text.h"
#include "system/windows/calls.h"

namespace antibase::system {
namespace {

// As on POSIX, an open file can be renamed and removed.
HANDLE open_shared(const std::filesystem::path& path, DWORD rights, DWORD creation) {
  return CreateFileW(path.c_str(), rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, creation,
                     FILE_ATTRIBUTE_NORMAL, nullptr);
}

HANDLE open_for(const std::filesystem::path& path, File::Access access) {
  switch (access) {
    case File::Access::kRead:
    case File::Access::kReadNonBlocking: return open_shared(path, GENERIC_READ, OPEN_EXISTING);
    case File::Access::kWrite: return open_shared(path, GENERIC_WRITE, OPEN_EXISTING);
    case File::Access::kWriteOrCreate: return open_shared(path, GENERIC_WRITE, OPEN_ALWAYS);
    case File::Access::kCreate: return open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW);
    case File::Access::kAppend: break;
  }
  return open_shared(path, FILE_APPEND_DATA, OPEN_ALWAYS);
}

OVERLAPPED at_offset(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

DWORD in_one_call(std::size_t bytes) { return static_cast<DWORD>(std::min<std::size_t>(bytes, 1U << 30)); }

DWORD read_once(const File& file, void* bytes, std::size_t size, OVERLAPPED* place) {
  DWORD got = 0;
  const BOOL succeeded = ReadFile(native(file), bytes, in_one_call(size), &got, place);
  if (succeeded == FALSE && (GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE)) return 0;
  check_call(succeeded);
  return got;
}

DWORD write_once(const File& file, const void* bytes, std::size_t size, OVERLAPPED* place) {
  DWORD written = 0;
  check_call(WriteFile(native(file), bytes, in_one_call(size), &written, place));
  return written;
}

File copy_of_stream(DWORD stream) {
  HANDLE copy = nullptr;
  check_call(DuplicateHandle(GetCurrentProcess(), GetStdHandle(stream), GetCurrentProcess(), &copy, 0, FALSE,
                             DUPLICATE_SAME_ACCESS));
  return owned(copy);
}

}  // namespace

File::File(const std::filesystem::path& path, Access access)
    : handle_(reinterpret_cast<Handle>(open_for(path, access))) {
  if (!is_open()) check_call(FALSE);
}

File::~File() {
  if (is_open()) CloseHandle(native(*this));
}

File File::standard_input() { return copy_of_stream(STD_INPUT_HANDLE); }
File File::standard_output() { return copy_of_stream(STD_OUTPUT_HANDLE); }

std::uint64_t File::size() const {
  LARGE_INTEGER bytes{};
  check_call(GetFileSizeEx(native(*this), &bytes));
  return static_cast<std::uint64_t>(bytes.QuadPart);
}

std::size_t File::read_some(std::span<char> bytes) const {
  return read_once(*this, bytes.data(), bytes.size(), nullptr);
}

std::size_t File::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  std::size_t done = 0;
  for (std::size_t got = 1; got > 0 && done < bytes.size(); done += got) {
    OVERLAPPED place = at_offset(offset + done);
    got = read_once(*this, &bytes[done], bytes.size() - done, &place);
  }
  return done;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) bytes.remove_prefix(write_once(*this, bytes.data(), bytes.size(), nullptr));
}

void File::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    OVERLAPPED place = at_offset(offset + done);
    done += write_once(*this, &bytes[done], bytes.size() - done, &place);
  }
}

// Windows takes no such hint.
void File::start_sync() const {}

void File::sync() const { check_call(FlushFileBuffers(native(*this))); }

// A Windows lock keeps readers from the locked bytes, so this locks a byte beyond the end of any file.
bool File::try_lock() const {
  OVERLAPPED place = at_offset(std::uint64_t{1} << 62);
  const BOOL locked = LockFileEx(native(*this), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place);
  return locked != FALSE || GetLastError() != ERROR_LOCK_VIOLATION;
}

bool File::is_named(const std::filesystem::path& path) const {
  const File other = owned(open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING));
  BY_HANDLE_FILE_INFORMATION held{};
  BY_HANDLE_FILE_INFORMATION named{};
  return other.is_open() && GetFileInformationByHandle(native(*this), &held) != FALSE &&
         GetFileInformationByHandle(native(other), &named) != FALSE &&
         held.dwVolumeSerialNumber == named.dwVolumeSerialNumber && held.nFileIndexHigh == named.nFileIndexHigh &&
         held.nFileIndexLow == named.nFileIndexLow;
}

bool is_not_found(const std::error_code& error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
}

bool is_out_of_space(const std::error_code& error) { return error == std::errc::no_space_on_device; }

std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error);
       !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    if (std::string name = path_text(entry->path().filename()); !is_hidden(name)) names.push_back(std::move(name));
  }
  return names;
}

// There is nothing to do, because NTFS journals changes to names.
void sync_folder(const std::filesystem::path& /*folder*/) {}

}  // namespace antibase::system
