#include "game/saves/save_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <random>

#include "core/input_error.h"
#include "system/file.h"

namespace antibase {
namespace {

namespace fs = std::filesystem;

// It stops a little past the limit, which load_game then reports.
std::string read_save(const fs::path& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  std::array<char, 1 << 16> part{};
  while (bytes.size() <= kLargestSave) {
    const ssize_t size = file.is_open() ? read(file.number(), part.data(), part.size()) : -1;
    if (size < 0) throw InputError("it cannot be read: " + last_system_error());
    if (size == 0) break;
    bytes.append(part.data(), size);
  }
  return bytes;
}

}  // namespace

LoadedGame load_game_file(const fs::path& path, const Rules& usual) try {
  return load_game(read_save(path), usual);
} catch (const InputError& error) {
  throw InputError(path.string() + ": " + error.what());
}

void save_game_file(const fs::path& path, const Game& game, SaveFormat format) {
  const std::string text = save_game(game, format);
  const auto refuse = [&path](const std::string& cause) {
    throw std::runtime_error(path.string() + " cannot be written: " + cause);
  };
  // A link stays a link, and a file keeps its permissions.
  std::error_code absent;
  const fs::path resolved = fs::canonical(path, absent);
  const fs::path target = absent ? path : resolved;
  struct stat old{};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) refuse("it is not a plain file");
  if (exists && access(target.c_str(), W_OK) != 0) refuse(last_system_error());

  const fs::path temporary = fs::path(target).replace_filename(fmt::format(".antibase-{:08x}", std::random_device()()));
  const FileDescriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open()) refuse(last_system_error());
  if (exists) fchmod(file.number(), old.st_mode & 0777);
  if (!file.write_all(text) || fsync(file.number()) != 0 || rename(temporary.c_str(), target.c_str()) != 0) {
    const std::string cause = last_system_error();
    unlink(temporary.c_str());
    refuse(cause);
  }
}

}  // namespace antibase
