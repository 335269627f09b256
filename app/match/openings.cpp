// The positions that the rounds of `antibase match` start from.
#include <fmt/format.h>

#include "analysis/random_openings.h"
#include "app/game_files.h"
#include "app/match/options.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/position_text.h"
#include "core/words.h"
#include "system/file.h"
#include "system/line_reader.h"

namespace antibase::app {
namespace {

constexpr std::size_t kMostOpenings = 1'000'000;
constexpr int kUsualRandomPlies = 4;

system::File open_openings(const std::string& path) try {
  return {path, system::File::Access::kRead};
} catch (const std::system_error& error) {
  throw InputError(path + " cannot be read: " + error.code().message());
}

void check_room_in(const std::vector<Position>& openings) {
  if (openings.size() == kMostOpenings) throw InputError(fmt::format("there are more than {} openings", kMostOpenings));
}

Position playable(const Position& opening) {
  if (!has_legal_move(opening)) throw InputError("the game is over in this position");
  return opening;
}

std::vector<Position> ends_of_games(const Settings& settings, const std::string& path) {
  GameFile file(path);
  std::vector<Position> openings;
  while (const std::optional<game::SavedGame> saved = file.next()) {
    try {
      check_room_in(openings);
      const game::Game game = saved->load(settings.rules_choice()).game;
      if (&game.rules() != &settings.rules())
        throw InputError(fmt::format("it is a game of {}; give --rules", game.rules().name));
      openings.push_back(playable(game.position()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, game {}: {}", path, saved->number, error.what()));
    }
  }
  return openings;
}

std::vector<Position> read_openings(const Settings& settings, const std::string& path) {
  if (lower_cased(path).ends_with(".pgn")) return ends_of_games(settings, path);
  std::vector<Position> openings;
  system::LineReader lines(open_openings(path), kLongestFen);
  while (const std::optional<std::string> line = lines.next()) {
    if (is_remark(*line)) continue;
    try {
      check_room_in(openings);
      openings.push_back(playable(settings.positions(*line).back()));
      if (&openings.back().rules() != &settings.rules()) throw InputError("it names other rules than the match has");
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, line {}: {}", path, lines.line_number(), error.what()));
    }
  }
  if (openings.empty()) throw InputError(path + " has no openings; write one FEN or EPD a line");
  return openings;
}

// As in "6" or "5-8".
analysis::MenRange men_between(const std::string& text, const Rules& rules) {
  const std::size_t dash = text.find('-');
  const std::int64_t least = parse_integer(text.substr(0, dash)).value_or(0);
  const std::int64_t most = parse_integer(text.substr(dash + 1)).value_or(0);
  const int fewest = 2 + (2 * rules.bare_men());
  if (least >= fewest && least <= most && most <= 16) return {static_cast<int>(least), static_cast<int>(most)};
  throw InputError(
      fmt::format("--endings {} is not a number of men from {} to 16, or a range as in 5-8", quote(text), fewest));
}

Position random_start(const analysis::RandomOpenings& openings, int round) try {
  return openings.start_of(round);
} catch (const analysis::NoRandomStart& error) {
  throw InputError(std::string(error.what()) + "; give the starts with --openings");
}

}  // namespace

std::function<Position(int)> openings_of(const Settings& settings, const MatchOptions& options) {
  if (options.openings) {
    return [all = read_openings(settings, *options.openings)](int round) { return all[round % all.size()]; };
  }
  const int each = options.power_up_pairs;
  analysis::RandomOpenings openings{&settings.rules(),
                                    settings.board(),
                                    {options.hole_pairs, {each, each, each}},
                                    {},
                                    options.random_plies.value_or(kUsualRandomPlies),
                                    options.seed};
  if (options.endings) openings.ending_men = men_between(*options.endings, settings.rules());
  // Make one start now, so that impossible options are refused before any engine is started.
  random_start(openings, 0);
  return [openings](int round) { return random_start(openings, round); };
}

}  // namespace antibase::app
