// Parses the engine settings and the SPRT option of `antibase match`.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/match/options.h"
#include "core/input_error.h"
#include "core/words.h"
#include "game/referee/player.h"
#include "game/referee/rating.h"
#include "system/process.h"

namespace antibase::app {
namespace {

constexpr std::size_t kMostEntrants = 64;

// Returns the antibase-engine in this program's folder if there is one, and otherwise the bare name.
std::string own_engine() {
  std::error_code error;
  const std::filesystem::path beside = system::own_program().replace_filename("antibase-engine");
  return beside.is_absolute() && std::filesystem::exists(beside, error) ? beside.string() : "antibase-engine";
}

std::int64_t positive_number(std::string_view key, std::string_view value) {
  const std::int64_t number = parse_integer(value).value_or(0);
  if (number < 1)
    throw InputError(fmt::format("{}= needs a positive whole number, and {} is not one", key, quote(value)));
  return number;
}

system::Milliseconds seconds_for(std::string_view key, std::string_view value) {
  const double seconds = parse_decimal(value).value_or(-1);
  if (seconds < 0 || seconds > 1e6)
    throw InputError(fmt::format("{}= needs seconds, and {} is not that", key, quote(value)));
  return std::chrono::round<system::Milliseconds>(std::chrono::duration<double>(seconds));
}

// Applies one KEY=VALUE setting. A word without "=" is short for cmd=WORD.
void apply_setting(const std::string& word, game::Entrant& entrant) {
  if (word.find_first_of("\r\n") != std::string::npos) throw InputError(quote(word) + " has a line break in it");
  const std::size_t sign = word.find('=');
  const std::string key = sign == std::string::npos ? "cmd" : word.substr(0, sign);
  const std::string value = word.substr(sign + 1);
  if (key.starts_with("option.")) {
    entrant.options.emplace_back(key.substr(key.find('.') + 1), value);
  } else if (key == "cmd") {
    entrant.command[0] = value;
  } else if (key == "arg") {
    entrant.command.push_back(value);
  } else if (key == "name") {
    entrant.name = value;
  } else if (key == "dir") {
    if (!std::filesystem::is_directory(value)) throw InputError("dir=" + quote(value) + " is not a folder");
    entrant.folder = value;
  } else if (key == "proto") {
    if (value != "uci" && value != "xboard") throw InputError("proto= must be uci or xboard, and not " + quote(value));
    entrant.speaks_xboard = value == "xboard";
  } else if (key == "tc") {
    entrant.control = game::TimeControl::parse(value);
  } else if (key == "depth" || key == "nodes") {
    (key == "depth" ? entrant.depth : entrant.nodes) = positive_number(key, value);
  } else if (key == "margin" || key == "patience") {
    (key == "margin" ? entrant.margin : entrant.patience) = seconds_for(key, value);
  } else {
    throw InputError("an engine has no setting " + quote(key) +
                     "; it has cmd, arg, name, dir, proto, tc, depth, nodes, margin, patience and option.NAME");
  }
}

}  // namespace

std::vector<game::Entrant> entrants_of(const MatchOptions& options) {
  if (options.engines.size() < 2 || options.engines.size() > kMostEntrants) {
    throw InputError(fmt::format(
        "a match needs from 2 to {} engines, as in --engine antibase-engine --engine fairy-stockfish", kMostEntrants));
  }
  std::vector<game::Entrant> entrants;
  std::set<std::string> names;
  for (const std::vector<std::string>& words : options.engines) {
    game::Entrant entrant{.command = {"antibase-engine"}, .control = game::TimeControl::parse(options.time_control)};
    for (const std::string& word : options.each) apply_setting(word, entrant);
    for (const std::string& word : words) apply_setting(word, entrant);
    if (entrant.name.empty()) entrant.name = std::filesystem::path(entrant.command[0]).filename();
    if (entrant.command[0] == "antibase-engine") entrant.command[0] = own_engine();
    const std::string stem = entrant.name;
    for (int copy = 2; !names.insert(entrant.name).second; ++copy) entrant.name = fmt::format("{}-{}", stem, copy);
    if (!entrant.control.is_timed() && !entrant.depth && !entrant.nodes) {
      throw InputError(quote(entrant.name) + " has no clock, so it needs depth= or nodes=");
    }
    entrants.push_back(std::move(entrant));
  }
  return entrants;
}

game::Sprt sprt_of(const std::string& text) {
  game::Sprt sprt;
  const std::array fields{&sprt.elo0, &sprt.elo1, &sprt.alpha, &sprt.beta};
  const std::vector<std::string_view> words = split_words(text, ", ");
  bool sound = words.size() == 2 || words.size() == 4;
  for (std::size_t place = 0; sound && place < words.size(); ++place) {
    const std::optional<double> number = parse_decimal(words[place]);
    sound = number && (place < 2 ? std::abs(*number) <= 1000 : *number > 0 && *number < 0.5);
    *fields[place] = number.value_or(0);
  }
  if (sound && sprt.elo0 < sprt.elo1) return sprt;
  throw InputError("--sprt " + quote(text) +
                   " is not ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, with ELO0 the less and each risk below 0.5");
}

}  // namespace antibase::app
