#include "game/saves/save_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase {
namespace {

namespace fs = std::filesystem;

InputError unreadable(const std::system_error& error) {
  return InputError{"it cannot be read: " + error.code().message()};
}

bool has_content(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) && fs::file_size(path, absent) > 0;
}

std::string refusal_to_drop(const fs::path& path, std::string_view held) {
  fs::path other = path;
  std::error_code absent;
  for (int number = 2; fs::exists(other, absent); ++number) {
    other.replace_filename(fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  }
  return fmt::format("{} holds {} that this save would drop; choose another name, such as {}", path.string(), held,
                     other.string());
}

// Empty if it holds none that can be told.
std::optional<SavedGames> games_in(std::string_view bytes) try { return SavedGames(bytes); } catch (const InputError&) {
  return std::nullopt;
}

bool is_annotated(const SavedGames& games) try {
  return games.load(1, {}).game.is_annotated();
} catch (const InputError&) {
  return false;
}

// What the file is to hold, with the game's new text in it.
std::string bytes_with(const std::string& text, SaveFormat format, const fs::path& path, Overwrite overwrite,
                       std::span<const std::string> own_versions) {
  const std::string old = has_content(path) ? read_save(open_save(path)) : "";
  if (old.size() > kLargestSave) throw InputError(refusal_to_drop(path, "much text"));
  const std::optional<SavedGames> games = games_in(old);
  std::size_t own = games ? games->size() : 0;
  while (games && own > 0 && std::ranges::find(own_versions, games->text_of(own)) == own_versions.end()) --own;
  if (games && own > 0 && format == SaveFormat::kPgn && games->format() == format)
    return games->with_text_of(own, text);
  if (games && games->size() > 1) throw InputError(refusal_to_drop(path, fmt::format("{} games", games->size())));
  const bool may_go = own > 0 || trimmed(old).empty() || overwrite == Overwrite::kAnyOneGame ||
                      (overwrite == Overwrite::kUnannotated && !(games && is_annotated(*games)));
  if (!may_go) throw SaveWouldDrop(refusal_to_drop(path, games ? "moves or notes" : "text"));
  return text;
}

// A writer that was cut short may have left a line unfinished, or a comment open.
std::string mending_for(const fs::path& path) {
  if (!has_content(path)) return "";
  const File file(path, File::Access::kRead);
  std::array<std::uint8_t, 4096> bytes{};
  const std::size_t got = file.read_at(file.size() - std::min<std::uint64_t>(file.size(), bytes.size()), bytes);
  const std::string tail(bytes.data(), bytes.data() + got);
  const std::size_t sign = tail.find_last_of("{}\"");
  if (sign != std::string::npos && tail[sign] == '{') return "}\n\n";
  if (tail.ends_with("\n\n")) return "";
  return tail.ends_with('\n') ? "\n" : "\n\n";
}

std::runtime_error unwritable(const fs::path& path, const std::system_error& error) {
  return std::runtime_error(path.string() + " cannot be written: " + error.code().message());
}

}  // namespace

File open_save(const fs::path& path) try {
  return {path, File::Access::kRead};
} catch (const std::system_error& error) {
  throw unreadable(error);
}

std::string read_save(const File& file) try {
  std::string bytes;
  std::array<char, 1 << 16> part{};
  for (std::size_t size = 1; size > 0 && bytes.size() <= kLargestSave;) {
    size = file.read_some(part);
    bytes.append(part.data(), size);
  }
  return bytes;
} catch (const std::system_error& error) {
  throw unreadable(error);
}

std::string save_game_file(const fs::path& path, const Game& game, SaveFormat format, Overwrite overwrite,
                           std::span<const std::string> own_versions, const Disk& disk) {
  const std::string text = save_game(game, format);
  const std::string bytes = bytes_with(text, format, path, overwrite, own_versions);
  if (bytes.size() > kLargestSave) {
    throw InputError(
        fmt::format("{} would pass {} MiB, and could not be loaded again", path.string(), kLargestSave >> 20));
  }
  replace_file(path, bytes, disk);
  return std::string(SavedGames(text).text_of(1));
}

PgnLog::PgnLog(fs::path path) : path_(std::move(path)) {
  try {
    file_ = File(path_, File::Access::kAppend);
    mending_ = mending_for(path_);
  } catch (const std::system_error& error) {
    throw unwritable(path_, error);
  }
}

void PgnLog::add(const Game& game) {
  const std::uint64_t size = file_.size();
  try {
    file_.write(mending_ + to_pgn(game) + '\n');
    mending_.clear();
  } catch (const std::system_error& error) {
    std::error_code not_a_plain_file;
    fs::resize_file(path_, size, not_a_plain_file);
    throw unwritable(path_, error);
  }
}

}  // namespace antibase
