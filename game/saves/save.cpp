#include "game/saves/save.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/input_error.h"
#include "core/words.h"
#include "game/saves/formats.h"
#include "game/saves/pgn.h"
#include "system/line_reader.h"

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

std::string text_of_save(std::string_view bytes) {
  if (bytes.size() > kLargestSave)
    throw InputError(fmt::format("a file of games may have at most {} MiB", kLargestSave >> 20));
  return system::LineReader::plain_text(bytes);
}

SaveFormat format_of_text(std::string_view text) {
  const std::string_view start = trimmed(text);
  if (start.empty()) throw error_at(text, 0, "the file is empty");
  const std::string word = lower_cased(start.substr(0, std::min<std::size_t>(start.find_first_of(kWhiteSpace), 40)));
  if (word[0] == '<') return SaveFormat::kXml;
  // A title may start so too, as in "White to play".
  const bool has_games = has_pgn_game(text);
  const std::vector<std::string_view> words = split_words(start.substr(0, 100));
  const bool is_title = has_games && words.size() > 1 && start.find('\n') > text_of(Words(words).first(2)).size() &&
                        !parse_decimal(words[1]);
  if ((word == "white" || word == "black") && !is_title) return SaveFormat::kText2002;
  if (word == "w" || word == "b") return SaveFormat::kText1994;
  if (has_games) return SaveFormat::kPgn;
  throw error_at(text, text.find_first_not_of(kWhiteSpace),
                 "a saved game starts with white or black, W or B, XML or PGN, and this starts with " + quote(word));
}

// The offset just after this many line ends, of any kind.
std::size_t start_of_line(std::string_view bytes, std::size_t ends) {
  std::size_t place = 0;
  for (; ends > 0 && place < bytes.size(); --ends) {
    place = std::min(bytes.find_first_of("\r\n", place), bytes.size() - 1);
    place += bytes.substr(place).starts_with("\r\n") ? 2 : 1;
  }
  return place;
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
    Game game = read_pgn(pgn, games.empty() ? PgnExtent{} : games[0], {&position.rules()}, unheard);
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

SavedGames::SavedGames(std::string_view bytes)
    : text_(text_of_save(bytes)),
      bytes_(system::marked_encoding(bytes) == system::Encoding::kUtf8 ? bytes : text_),
      format_(format_of_text(text_)),
      extents_(format_ == SaveFormat::kPgn ? find_pgn_games(text_) : std::vector{PgnExtent{0, text_.size()}}) {}

LoadedGame SavedGames::load(std::size_t number, RulesChoice choice) const {
  if (number < 1 || number > size()) {
    throw InputError(fmt::format("there is no game {}; the file has {}", number, size()));
  }
  if (format_ != SaveFormat::kPgn)
    return format_ == SaveFormat::kXml ? read_xml_save(text_) : read_text_save(text_, format_);
  std::vector<std::string> notices;
  const PgnExtent extent = extents_[number - 1];
  Game game = read_pgn(text_, extent, choice, notices);
  if (!text_before(number + 1).empty()) notices.emplace_back(kTextAfterGame);
  return {std::move(game), format_, std::move(notices), {std::string(text_of(number)), number}};
}

std::string SavedGames::title(std::size_t number) const {
  GameNotes notes;
  PgnScanner scanner(format_ == SaveFormat::kPgn ? text_of(number) : "");
  for (PgnToken token = scanner.next(); token.type == PgnToken::kTag || token.type == PgnToken::kComment;
       token = scanner.next()) {
    notes.tags.emplace_back(token.tag_name, token.text.substr(0, 200));
  }
  const auto player = [&notes](const char* side) { return notes.tag(side).empty() ? "?" : notes.tag(side); };
  std::string title = player("White") + " - " + player("Black");
  for (const char* const name : {"Result", "Variant", "Date", "Event"}) {
    if (const std::string value = notes.tag(name); !value.empty() && value[0] != '?') title += ", " + value;
  }
  return title;
}

std::string_view SavedGames::text_of(std::size_t number) const {
  const PgnExtent extent = extents_.at(number - 1);
  return std::string_view(text_).substr(extent.start, extent.end - extent.start);
}

std::string_view SavedGames::text_before(std::size_t number) const {
  const std::size_t start = number > 1 ? extents_.at(number - 2).end : 0;
  const std::size_t end = number <= size() ? extents_[number - 1].start : text_.size();
  return trimmed(std::string_view(text_).substr(start, end - start));
}

std::string SavedGames::with_text_of(std::size_t number, std::string_view text) const {
  const auto [start, end] = extents_.at(number - 1);
  const std::size_t line_start = text_.rfind('\n', start) + 1;
  const std::size_t line_end = std::min(text_.find('\n', end), text_.size());
  const std::string lines = fmt::format("{}{}{}\n", text_.substr(line_start, start - line_start), trimmed(text),
                                        text_.substr(end, line_end - end));
  const auto lines_before = [this](std::size_t place) {
    return std::ranges::count(std::string_view(text_).substr(0, place), '\n');
  };
  const bool has_returns = bytes_.find("\r\n") != std::string::npos;
  std::string whole = bytes_.substr(0, start_of_line(bytes_, lines_before(start)));
  for (const char letter : lines) whole += letter == '\n' && has_returns ? "\r\n" : std::string(1, letter);
  return whole + bytes_.substr(start_of_line(bytes_, lines_before(end) + 1));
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
