#include "game/saves/save_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/words.h"
#include "game/saves/game_reader.h"
#include "game/saves/pgn.h"

namespace antibase::game {
namespace {

namespace fs = std::filesystem;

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

bool is_bare(const SavedGame& saved) try {
  const LoadedGame loaded = saved.load({});
  const auto is_unnamed = [&](const char* side) { return loaded.game.notes.tag(side).size() <= 1; };
  return !loaded.version.text.empty() && !loaded.game.is_annotated() && is_unnamed("White") && is_unnamed("Black");
} catch (const InputError&) {
  return false;
}

bool is_blank(const fs::path& path) {
  return !has_content(path) || !system::LineReader(open_save(path), kLargestSave).next();
}

struct HeldGames {
  std::size_t count = 0;
  SavedGame last{};

  // The one that is a version of the game to be saved.
  std::optional<SavedGame> own{};
};

// A file in no format of saved games has none.
HeldGames games_held_by(const fs::path& path, std::span<const GameVersion> own_versions) {
  GameReader reader(open_save(path));
  HeldGames held;
  try {
    while (std::optional<SavedGame> saved = reader.next()) {
      const auto is_it = [&](const GameVersion& own) { return own.number == saved->number && own.text == saved->text; };
      if (!held.own && std::ranges::any_of(own_versions, is_it)) held.own = saved;
      held.last = std::move(*saved);
      ++held.count;
    }
  } catch (const InputError&) {
    if (held.count > 0) throw;
  }
  return held;
}

// Throws InputError unless the whole file may be replaced.
void check_replaceable(const fs::path& path, const HeldGames& held, Overwrite overwrite) {
  if (held.count > 1) throw InputError(refusal_to_drop(path, fmt::format("{} games", held.count)));
  if (fs::file_size(path) > 2 * kLargestSave || held.last.is_too_long)
    throw InputError(refusal_to_drop(path, "much text"));
  if (overwrite == Overwrite::kAnyOneGame) return;
  if (held.count == 0) throw SaveWouldDrop(refusal_to_drop(path, "text"));
  const bool has_other_text = !held.last.text_before.empty() || !held.last.text_after.empty();
  const bool may_go = held.own || (overwrite == Overwrite::kBareGame && is_bare(held.last));
  if (!may_go || has_other_text) throw SaveWouldDrop(refusal_to_drop(path, "moves or notes"));
}

// `bytes` has the whole lines on which the game `old` stands.
std::string lines_with_game_replaced(std::string_view bytes, const SavedGame& old, std::string_view text,
                                     std::string_view line_end) {
  std::string lines = system::LineReader::plain_text(bytes);
  if (old.column > lines.size() || lines.compare(old.column, old.text.size(), old.text) != 0)
    throw InputError("the file has changed meanwhile, and is left as it is");
  lines.replace(old.column, old.text.size(), trimmed(text));
  if (!lines.ends_with('\n')) lines += '\n';
  system::replace_all(lines, "\n", line_end);
  return lines;
}

// Copies the file, with `text` in place of the game `old`. The other lines keep their bytes, except that a file in
// UTF-16 becomes UTF-8.
void copy_with_game_replaced(const fs::path& path, const SavedGame& old, std::string_view text,
                             const system::WritePart& write) {
  const std::size_t last_line = old.line + std::ranges::count(old.text, '\n');
  std::string own_lines;
  bool has_returns = false;
  const auto new_lines = [&] { return lines_with_game_replaced(own_lines, old, text, has_returns ? "\r\n" : "\n"); };
  system::TextInput input(open_save(path), {});
  std::size_t line = 1;
  char previous = 0;
  bool is_replaced = false;
  for (std::string part; !(part = input.read()).empty();) {
    std::string copied;
    for (const char byte : part) {
      const bool is_second_of_pair = previous == '\r' && byte == '\n';
      has_returns = has_returns || is_second_of_pair;
      line += (previous == '\r' || previous == '\n') && !is_second_of_pair ? 1 : 0;
      previous = byte;
      if (line > last_line && !std::exchange(is_replaced, true)) copied += new_lines();
      (line >= old.line && line <= last_line ? own_lines : copied) += byte;
    }
    write(copied);
  }
  if (!is_replaced) write(new_lines());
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
  throw unreadable_file(error.code());
}

GameVersion save_game_file(const fs::path& path, const Game& game, SaveFormat format, Overwrite overwrite,
                           std::span<const GameVersion> own_versions, const system::Disk& disk) {
  const std::string text = save_game(game, format);
  if (text.size() > kLargestSave)
    throw InputError(fmt::format("the game would pass {} MiB, and could not be loaded again", kLargestSave >> 20));
  GameVersion version{GameReader({}, text).next().value_or(SavedGame()).text};
  const HeldGames held = has_content(path) ? games_held_by(path, own_versions) : HeldGames();
  if (held.own && held.own->format == SaveFormat::kPgn && format == SaveFormat::kPgn) {
    const SavedGame& old = *held.own;
    system::replace_file(
        path, [&](const system::WritePart& write) { copy_with_game_replaced(path, old, text, write); }, disk);
    version.number = old.number;
  } else {
    if (held.count > 0 || !is_blank(path)) check_replaceable(path, held, overwrite);
    system::replace_file(path, text, disk);
  }
  return version;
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
