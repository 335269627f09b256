#include "game/saves/save.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/input_error.h"
#include "core/words.h"
#include "game/saves/formats.h"
#include "game/saves/pgn.h"

namespace antibase::game {
namespace {

// Names the part of the game that the format cannot hold, or is empty if it can hold all.
std::string what_does_not_fit(const Game& game, SaveFormat format) {
  if (format == SaveFormat::kPgn) return "";
  const Board& board = game.start().board();
  const bool is_xml = format == SaveFormat::kXml;
  if (!is_xml && board.all_power_ups() != 0) return "power-ups";
  if (format != SaveFormat::kText2002 && board.holes != 0) return "holes";
  const bool has_rules = is_xml ? game.rules().name.starts_with("mit2007") : game.rules().name == "mit2002";
  return has_rules ? "" : fmt::format("a game of {}", game.rules().name);
}

}  // namespace

bool same_placement(const Position& a, const Position& b) {
  return a.board() == b.board() && a.setup().colors == b.setup().colors && a.setup().kinds == b.setup().kinds;
}

std::optional<Game> history_leading_to(const Position& position, std::string_view pgn,
                                       std::vector<std::string>& notices) {
  std::string trouble = "it does not lead to the position";
  try {
    std::vector<std::string> unheard;
    const std::vector<PgnExtent> games = find_pgn_games(pgn);
    const auto [start, end] = games.empty() ? PgnExtent{} : games[0];
    const std::size_t first_line = 1 + std::ranges::count(pgn.substr(0, start), '\n');
    Game game = read_pgn(pgn.substr(start, end - start), first_line, {&position.rules()}, unheard);
    if (&game.rules() == &position.rules() && same_placement(game.position(), position)) return game;
  } catch (const InputError& error) {
    trouble = std::string("of its own ") + error.what();
  }
  notices.push_back("the history is left out, and undo stops here, because " + trouble);
  return std::nullopt;
}

void adopt_clocks(Game& game, const Clocks& clocks) {
  for (const Color color : kColors) {
    if (clocks[color] == stored_clock(game, color)) continue;
    if (!game.is_timed(color)) game.give_clock(color, clocks[color]);
    Clocks adopted = game.clocks();
    adopted[color] = clocks[color];
    game.set_clocks(adopted);
  }
}

LoadedGame SavedGame::load(RulesChoice choice) const {
  if (is_too_long) {
    throw error_at(text, 0, fmt::format("a game, with any text after it, may have at most {} MiB", kLargestSave >> 20),
                   line);
  }
  if (format != SaveFormat::kPgn)
    return format == SaveFormat::kXml ? read_xml_save(text) : read_text_save(text, format);
  std::vector<std::string> notices;
  Game game = read_pgn(text, line, choice, notices);
  if (!text_after.empty()) notices.emplace_back(kTextAfterGame);
  return {std::move(game), format, std::move(notices), {text, number}};
}

GameNotes SavedGame::heading() const {
  constexpr std::size_t kLongestValue = 200;
  constexpr std::size_t kLongestHeading = std::size_t{64} << 10;
  GameNotes notes;
  PgnScanner scanner(std::string_view(text).substr(0, format == SaveFormat::kPgn ? kLongestHeading : 0));
  for (PgnToken token = scanner.next(); token.type == PgnToken::kTag || token.type == PgnToken::kComment;
       token = scanner.next()) {
    notes.tags.emplace_back(token.tag_name, token.text.substr(0, kLongestValue));
  }
  return notes;
}

std::string SavedGame::title_of(const GameNotes& heading) {
  const auto player = [&heading](const char* side) { return heading.tag(side).empty() ? "?" : heading.tag(side); };
  std::string title = player("White") + " - " + player("Black");
  for (const char* const name : {"Result", "Variant", "Date", "Event"}) {
    if (const std::string value = heading.tag(name); !value.empty() && value[0] != '?') title += ", " + value;
  }
  return title;
}

std::string save_game(const Game& game, SaveFormat format) {
  if (const std::string misfit = what_does_not_fit(game, format); !misfit.empty()) {
    constexpr std::array kTitles{"XML", "the 2002 text format", "PGN", "the 1994 text format"};
    throw InputError(fmt::format("{} cannot hold {}; save it as .{}", kTitles[static_cast<int>(format)], misfit,
                                 kSaveFormatNames[static_cast<int>(usual_format(game, {}))]));
  }
  if (format == SaveFormat::kPgn) return to_pgn(game);
  return format == SaveFormat::kXml ? write_xml_save(game) : write_text_save(game, format);
}

SaveFormat usual_format(const Game& game, const std::optional<SaveFormat>& loaded_as) {
  for (const SaveFormat format : {loaded_as.value_or(SaveFormat::kXml), SaveFormat::kXml, SaveFormat::kText2002}) {
    if (what_does_not_fit(game, format).empty()) return format;
  }
  return SaveFormat::kPgn;
}

bool has_save_extension(const std::filesystem::path& path) {
  const std::string extension = lower_cased(path.extension().string());
  return extension == ".xml" || extension == ".txt" || extension == ".pgn";
}

SaveFormat format_named(std::string_view name) {
  const auto* const found = std::ranges::find(kSaveFormatNames, lower_cased(name));
  if (found != kSaveFormatNames.end()) return static_cast<SaveFormat>(found - kSaveFormatNames.begin());
  throw InputError(
      fmt::format("there is no format {}; choose one of {}", quote(name), fmt::join(kSaveFormatNames, ", ")));
}

std::optional<SaveFormat> format_of_path(const std::filesystem::path& path) {
  const std::string extension = path.extension();
  return extension.size() > 1 ? std::optional(format_named(extension.substr(1))) : std::nullopt;
}

}  // namespace antibase::game
