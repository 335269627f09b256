#include "app/game_files.h"

#include <fmt/format.h>

#include "app/output.h"
#include "core/words.h"
#include "game/saves/save_file.h"

namespace antibase::app {
namespace {

constexpr std::size_t kMostListedUnasked = 20;

// Counting all the games of a large file would hold up the one that was asked for.
constexpr std::size_t kMostCountedUnasked = 10'000;

std::string line_of_list(const game::SavedGame& saved) {
  return fmt::format("{:>4}  {}", saved.number, printable(saved.title()));
}

}  // namespace

bool names_file(const std::string& text) {
  std::error_code absent;
  if (text == "-" || std::filesystem::exists(text, absent)) return text != "-";
  return game::has_save_extension(text) || has_batch_extension(text);
}

bool has_batch_extension(const std::filesystem::path& path) {
  const std::string extension = lower_cased(path.extension().string());
  return extension == ".epd" || extension == ".fen";
}

GameFile::GameFile(const std::string& path)
    : GameFile(path, about_file(path, [&path] { return game::open_save(path); })) {}

std::optional<game::SavedGame> GameFile::next() {
  return about_file(path_, [this] { return reader_.next(); });
}

void GameFile::print_list() {
  while (const std::optional<game::SavedGame> saved = next()) print(line_of_list(*saved) + '\n');
}

game::SavedGame GameFile::choose(std::optional<std::size_t> number, std::string_view how_to_choose) {
  game::SavedGame chosen = about_file(path_, [&] { return reader_.skip_to(number.value_or(1)); });
  has_several_games_ = chosen.number > 1 || !chosen.is_last;
  if (number || chosen.is_last || chosen.is_too_long) return chosen;

  std::vector lines{line_of_list(chosen)};
  std::size_t count = 1;
  for (std::optional<game::SavedGame> saved; count <= kMostCountedUnasked && (saved = next()); ++count) {
    if (count < kMostListedUnasked) lines.push_back(line_of_list(*saved));
  }
  const bool is_counted = count <= kMostCountedUnasked;
  complain(fmt::format("{} has {}{} games, and the first is taken; {}", path_, is_counted ? "" : "more than ",
                       grouped(std::min(count, kMostCountedUnasked)), how_to_choose));
  for (const std::string& line : lines) inform(line);
  if (count > lines.size())
    inform(fmt::format("      and {}more", is_counted ? grouped(count - lines.size()) + ' ' : ""));
  return chosen;
}

game::LoadedGame GameFile::load_with_notices(const game::SavedGame& saved, RulesChoice choice) const {
  game::LoadedGame loaded = about_file(path_, [&] { return saved.load(choice); });
  for (const std::string& notice : loaded.notices) complain(fmt::format("{}: {}", path_, notice));
  return loaded;
}

game::LoadedGame GameFile::load(std::optional<std::size_t> number, RulesChoice choice, std::string_view how_to_choose) {
  return load_with_notices(choose(number, how_to_choose), choice);
}

game::LoadedGame GameFile::load(std::optional<std::size_t> number, const Settings& settings) {
  return load(choose(number, "choose another with --game N, or see them all with --list"), settings);
}

game::LoadedGame GameFile::load(const game::SavedGame& saved, const Settings& settings) const {
  game::LoadedGame loaded = load_with_notices(saved, settings.rules_choice());
  if (settings.rules_text && &loaded.game.rules() != &settings.rules()) {
    throw InputError(fmt::format("{} is a game of {}; leave out --rules", path_, loaded.game.rules().name));
  }
  return loaded;
}

Position position_named(const Settings& settings, const std::string& text) {
  if (!names_file(text)) return settings.positions(text).back();
  return GameFile(text).load({}, settings.rules_choice(), "probe --game N gives the FEN of another").game.position();
}

}  // namespace antibase::app
