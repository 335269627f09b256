#include "app/commands/asked_positions.h"

#include "app/batch.h"
#include "app/game_files.h"
#include "core/fen.h"
#include "core/position_text.h"
#include "core/words.h"
#include "game/saves/save_file.h"
#include "system/line_reader.h"

namespace antibase::app {
namespace {

using AnswerPosition = std::function<ExitStatus(const AskedPosition&)>;

ExitStatus answer_batch(const Settings& settings, system::LineReader lines, const AnswerPosition& answer) {
  return answer_lines(settings, std::move(lines), [&](const std::string& line, const std::string& place) {
    return answer({.game = settings.positions(line), .place = place});
  });
}

constexpr int kLinesLookedAt = 50;

// Enough bytes for starts_as_batch.
std::string read_start(const system::File& file) try {
  std::string bytes(kLinesLookedAt * kLongestFen, '\0');
  std::size_t size = 0;
  for (std::size_t got = 1; got > 0 && size < bytes.size(); size += got)
    got = file.read_some(std::span(bytes).subspan(size));
  bytes.resize(size);
  return bytes;
} catch (const std::system_error& error) {
  throw game::unreadable_file(error.code());
}

// Guesses whether a file is a list of positions, and not a saved game. One line is not enough to tell, because a game's
// title or its FEN tag can look like a position too.
bool starts_as_batch(const std::string& bytes) {
  system::LineReader lines(system::File(), kLongestFen, bytes);
  int positions = 0;
  int tags = 0;
  for (std::optional<std::string> line; lines.line_number() < kLinesLookedAt && (line = lines.next());) {
    const std::string_view text = trimmed(*line);
    const bool is_position = is_meant_as_position(text);
    if (!is_position && !is_remark(text) && (positions == 0 || text.starts_with('[') || text.starts_with("1.")))
      return false;
    positions += is_position ? 1 : 0;
    tags += text.starts_with('[') ? 1 : 0;
  }
  return positions > 0 && tags != 1;
}

ExitStatus answer_file(const Settings& settings, const std::string& path, std::optional<std::size_t> game_number,
                       const AnswerPosition& answer) {
  system::File file = about_file(path, [&path] { return game::open_save(path); });
  std::string bytes = about_file(path, [&file] { return read_start(file); });
  if (!game_number && (has_batch_extension(path) || starts_as_batch(bytes))) {
    return answer_batch(settings, system::LineReader(std::move(file), kLongestFen, std::move(bytes)), answer);
  }
  const game::Game game = GameFile(path, std::move(file), std::move(bytes)).load(game_number, settings).game;
  return answer({game.positions(), game.outcome()});
}

}  // namespace

ExitStatus answer_each(const Settings& settings, const std::string& argument, std::optional<std::size_t> game_number,
                       const AnswerPosition& answer) {
  // These calls throw for a bad --rules or --board now, so that the error is not repeated for every line.
  settings.rules();
  settings.board();
  if (names_file(argument)) return answer_file(settings, argument, game_number, answer);
  if (game_number) throw InputError("--game is for a file of games, and " + quote(argument) + " is none");
  if (argument != "-") return answer({settings.positions(argument)});
  return answer_batch(settings, system::LineReader(system::File::standard_input(), kLongestFen), answer);
}

}  // namespace antibase::app
