#include "game/saves/save_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase::game {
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

// Gives nothing if the bytes are in no format of saved games.
std::optional<SavedGames> games_in(std::string_view bytes) try { return SavedGames(bytes); } catch (const InputError&) {
  return std::nullopt;
}

bool is_bare(const SavedGames& games) try {
  const LoadedGame loaded = games.load(1, {});
  const auto is_unnamed = [&](const char* side) { return loaded.game.notes.tag(side).size() <= 1; };
  return !loaded.version.text.empty() && !loaded.game.is_annotated() && is_unnamed("White") && is_unnamed("Black");
} catch (const InputError&) {
  return false;
}

struct NewContent {
  std::string bytes;
  std::size_t game_number;
};

// What the file will hold once the game's new text is in it. Throws InputError if that would drop anything.
NewContent content_with(const std::string& text, SaveFormat format, const fs::path& path, Overwrite overwrite,
                        std::span<const GameVersion> own_versions) {
  const std::string old = has_content(path) ? read_save(open_save(path)) : "";
  if (old.size() > kLargestSave) throw InputError(refusal_to_drop(path, "much text"));
  const std::optional<SavedGames> games = games_in(old);
  if (!games && !trimmed(old).empty() && overwrite != Overwrite::kAnyOneGame)
    throw SaveWouldDrop(refusal_to_drop(path, "text"));
  if (!games) return {text, 1};
  const auto own = std::ranges::find_if(own_versions, [&](const GameVersion& version) {
    return version.number <= games->size() && games->text_of(version.number) == version.text;
  });
  const bool is_pgn = games->format() == SaveFormat::kPgn;
  if (own != own_versions.end() && is_pgn && format == SaveFormat::kPgn)
    return {games->with_text_of(own->number, text), own->number};
  if (games->size() > 1) throw InputError(refusal_to_drop(path, fmt::format("{} games", games->size())));
  const bool has_other_text = is_pgn && !trimmed(games->with_text_of(1, "")).empty();
  const bool may_go = own != own_versions.end() || (overwrite == Overwrite::kBareGame && is_bare(*games));
  if ((may_go && !has_other_text) || overwrite == Overwrite::kAnyOneGame) return {text, 1};
  throw SaveWouldDrop(refusal_to_drop(path, "moves or notes"));
}

// What to write before the first game. A writer that was interrupted may have left a line or a comment open.
std::string separator_for(const fs::path& path) {
  if (!has_content(path)) return "";
  const system::File file(path, system::File::Access::kRead);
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

system::File open_save(const fs::path& path) try {
  return {path, system::File::Access::kRead};
} catch (const std::system_error& error) {
  throw unreadable(error);
}

std::string read_save(const system::File& file) try {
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

GameVersion save_game_file(const fs::path& path, const Game& game, SaveFormat format, Overwrite overwrite,
                           std::span<const GameVersion> own_versions, const system::Disk& disk) {
  const std::string text = save_game(game, format);
  const auto [bytes, number] = content_with(text, format, path, overwrite, own_versions);
  if (bytes.size() > kLargestSave) {
    throw InputError(
        fmt::format("{} would pass {} MiB, and could not be loaded again", path.string(), kLargestSave >> 20));
  }
  system::replace_file(path, bytes, disk);
  return {std::string(SavedGames(text).text_of(1)), number};
}

PgnLog::PgnLog(fs::path path) : path_(std::move(path)) {
  try {
    file_ = system::File(path_, system::File::Access::kAppend);
    separator_ = separator_for(path_);
  } catch (const std::system_error& error) {
    throw unwritable(path_, error);
  }
}

void PgnLog::add(const Game& game) {
  const std::uint64_t size = file_.size();
  try {
    file_.write(separator_ + to_pgn(game) + '\n');
    separator_.clear();
  } catch (const std::system_error& error) {
    std::error_code not_a_plain_file;
    fs::resize_file(path_, size, not_a_plain_file);
    throw unwritable(path_, error);
  }
}

}  // namespace antibase::game
