#include "app/game_files.h"

#include <fmt/format.h>

#include "app/output.h"
#include "core/words.h"
#include "game/saves/save_file.h"

namespace antibase::app {
namespace {

constexpr std::size_t kMostListedUnasked = 20;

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
    : GameFile(path, about_file(path, [&path] { return game::read_save(game::open_save(path)); })) {}

GameFile::GameFile(std::string path, std::string_view bytes)
    : path_(std::move(path)), games_(about_file(path_, [bytes] { return game::SavedGames(bytes); })) {}

std::string GameFile::list(std::size_t most) const {
  std::string text;
  for (std::size_t number = 1; number <= std::min(most, games_.size()); ++number) {
    text += fmt::format("{:>4}  {}\n", number, printable(games_.title(number)));
  }
  return most < games_.size() ? text + fmt::format("      and {} more\n", grouped(games_.size() - most)) : text;
}

game::LoadedGame GameFile::load(std::optional<std::size_t> number, RulesChoice choice,
                                std::string_view how_to_choose) const {
  if (!number && games_.size() > 1) {
    complain(fmt::format("{} has {} games, and the first is taken; {}", path_, grouped(games_.size()), how_to_choose));
    const std::string lines = list(kMostListedUnasked);
    for (const std::string_view line : split_words(lines, "\n")) inform(line);
  }
  game::LoadedGame loaded = about_file(path_, [&] { return games_.load(number.value_or(1), choice); });
  for (const std::string& notice : loaded.notices) complain(fmt::format("{}: {}", path_, notice));
  return loaded;
}

game::LoadedGame GameFile::load(std::optional<std::size_t> number, const Settings& settings) const {
  game::LoadedGame loaded =
      load(number, settings.rules_choice(), "choose another with --game N, or see them all with --list");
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
