#include "game/saves/save_file.h"

#include <array>

#include "core/input_error.h"

namespace antibase {
namespace {

// It stops a little past the limit, which load_game then reports.
std::string read_save(const std::filesystem::path& path) try {
  const File file(path, File::Access::kRead);
  std::string bytes;
  std::array<char, 1 << 16> part{};
  for (std::size_t size = 1; size > 0 && bytes.size() <= kLargestSave;) {
    size = file.read_some(part);
    bytes.append(part.data(), size);
  }
  return bytes;
} catch (const std::system_error& error) {
  throw InputError("it cannot be read: " + error.code().message());
}

}  // namespace

LoadedGame load_game_file(const std::filesystem::path& path, const Rules& usual) try {
  return load_game(read_save(path), usual);
} catch (const InputError& error) {
  throw InputError(path.string() + ": " + error.what());
}

void save_game_file(const std::filesystem::path& path, const Game& game, SaveFormat format, const Disk& disk) {
  replace_file(path, save_game(game, format), disk);
}

}  // namespace antibase
