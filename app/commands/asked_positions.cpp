#include "app/commands/asked_positions.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/game_files.h"
#include "app/output.h"
#include "core/fen.h"
#include "core/position_text.h"
#include "core/words.h"
#include "game/saves/save_file.h"
#include "system/line_reader.h"

namespace antibase::app {
namespace {

using AnswerPosition = std::function<ExitStatus(const AskedPosition&)>;

ExitStatus answer_batch(const Settings& settings, system::LineReader lines, const AnswerPosition& answer) {
  ExitStatus gravest = ExitStatus::kDone;
  while (const std::optional<std::string> line = lines.next()) {
    if (is_remark(*line)) continue;
    const std::string place = fmt::format("line {}: ", lines.line_number());
    try {
      gravest = std::max(gravest, answer({.game = settings.positions(*line), .place = place}));
    } catch (const InputError& error) {
      if (settings.json) print_json({{"error", error.what()}});
      flush_output();
      complain(place + error.what());
      gravest = ExitStatus::kBadInput;
    }
  }
  return gravest;
}

// A game's title may seem a position too, and so does its one FEN tag.
bool starts_as_batch(const std::string& bytes) {
  constexpr int kLinesLookedAt = 50;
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
  std::string bytes = about_file(path, [&file] { return game::read_save(file); });
  if (!game_number && (has_batch_extension(path) || starts_as_batch(bytes))) {
    return answer_batch(settings, system::LineReader(std::move(file), kLongestFen, std::move(bytes)), answer);
  }
  const game::Game game = GameFile(path, bytes).load(game_number, settings).game;
  return answer({game.positions(), game.outcome()});
}

}  // namespace

ExitStatus answer_each(const Settings& settings, const std::string& argument, std::optional<std::size_t> game_number,
                       const AnswerPosition& answer) {
  // A bad option is refused once, and not on every line.
  settings.rules();
  settings.board();
  if (names_file(argument)) return answer_file(settings, argument, game_number, answer);
  if (game_number) throw InputError("--game is for a file of games, and " + quote(argument) + " is none");
  if (argument != "-") return answer({settings.positions(argument)});
  return answer_batch(settings, system::LineReader(system::File::standard_input(), kLongestFen), answer);
}

}  // namespace antibase::app
