#include "game/time_control.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/input_error.h"
#include "core/words.h"

namespace antibase::game {
namespace {

constexpr std::size_t kMostPeriods = 16;
constexpr int kMostPeriodMoves = 10'000;

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kNamedControls{{
    {"bullet", "60"},
    {"blitz", "180+2"},
    {"rapid", "600+5"},
    {"classical", "40/5400+30:1800+30"},
    {"inf", "-"},
    {"untimed", "-"},
}};

system::Milliseconds read_seconds(std::string_view text, system::Milliseconds least) {
  const double seconds = parse_decimal(trimmed(text)).value_or(-1);
  if (seconds < 0) throw InputError(quote(text) + " is not a number of seconds");
  if (1000 * seconds > static_cast<double>(kLongestTime.count()))
    throw InputError(quote(text) + " seconds is too long");
  const system::Milliseconds time(std::llround(1000 * seconds));
  if (time < least) throw InputError("a period needs some time");
  return time;
}

Period read_period(std::string_view text) {
  Period period;
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const std::string_view moves = trimmed(text.substr(0, slash));
    if (moves != "g" && moves != "sd") {
      const std::int64_t number = parse_integer(moves).value_or(0);
      if (number < 1 || number > kMostPeriodMoves)
        throw InputError(quote(moves) + " is not a number of moves, G or SD");
      period.moves = static_cast<int>(number);
    }
    text.remove_prefix(slash + 1);
  }
  const std::size_t plus = text.find('+');
  if (plus != std::string_view::npos) period.increment = read_seconds(text.substr(plus + 1), system::Milliseconds(0));
  period.time = read_seconds(text.substr(0, plus), system::Milliseconds(period.increment.count() > 0 ? 0 : 1));
  return period;
}

TimeControl read_control(std::string_view text) {
  const auto* const named = std::ranges::find_if(kNamedControls, [&](const auto& one) { return one.first == text; });
  if (named != kNamedControls.end()) text = named->second;
  if (text == "-") return {};
  if (text.starts_with('*') || text.starts_with("h/")) {
    return {{{0, read_seconds(text.substr(text.starts_with('*') ? 1 : 2), system::Milliseconds(1))}}, true};
  }
  TimeControl control;
  for (const std::string_view period : split_words(text, ":")) {
    if (control.is_timed() && control.periods.back().moves == 0) {
      throw InputError("a period follows one that is for the rest of the game, and times are in seconds");
    }
    if (control.periods.size() == kMostPeriods)
      throw InputError(fmt::format("it has more than {} periods", kMostPeriods));
    control.periods.push_back(read_period(period));
  }
  if (!control.is_timed()) throw InputError("it is empty");
  return control;
}

std::optional<system::Milliseconds> read_clock(std::string text) {
  std::ranges::replace(text, ',', '.');
  std::optional<double> seconds;
  for (const std::string_view part : split_words(text, ":")) {
    const double number = parse_decimal(trimmed(part)).value_or(-1);
    seconds = (60 * seconds.value_or(0)) + number;
    if (number < 0 || seconds > 1e9) return std::nullopt;
  }
  if (!seconds) return std::nullopt;
  return std::chrono::round<system::Milliseconds>(std::chrono::duration<double>(*seconds));
}

}  // namespace

TimeControl TimeControl::parse(std::string_view text) try {
  return read_control(lower_cased(trimmed(text)));
} catch (const InputError& error) {
  throw InputError(
      fmt::format("bad time control {}: {}; write it as in 300, 300+5, 40/7200:SD/1800, *180, blitz or inf",
                  quote(text), error.what()));
}

TimeControl TimeControl::sudden_death(system::Milliseconds time) {
  return time.count() > 0 ? TimeControl{{{0, time}}} : TimeControl{};
}

std::string TimeControl::text() const {
  if (!is_timed()) return "-";
  std::string text = hourglass ? "*" : "";
  for (const Period& period : periods) {
    if (&period != periods.data()) text += ':';
    if (period.moves > 0) text += fmt::format("{}/", period.moves);
    text += seconds_text(period.time);
    if (period.increment.count() > 0) text += '+' + seconds_text(period.increment);
  }
  return text;
}

Period TimeControl::period_after(int moves_made) const {
  for (Period period : periods) {
    if (period.moves == 0) return period;
    if (moves_made < period.moves) return {period.moves - moves_made, period.time, period.increment};
    moves_made -= period.moves;
  }
  if (!is_timed()) return {};
  const Period& last = periods.back();
  return {last.moves - (moves_made % last.moves), last.time, last.increment};
}

std::string seconds_text(system::Milliseconds time) {
  std::string text = fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string clock_text(system::Milliseconds time) {
  const std::int64_t minutes = time.count() / 60'000;
  const system::Milliseconds rest = time % 60'000;
  return fmt::format("{}:{:02}:{}{}", minutes / 60, minutes % 60, rest.count() < 10'000 ? "0" : "", seconds_text(rest));
}

std::string clock_command(system::Milliseconds time) { return "[%clk " + clock_text(time) + ']'; }

std::optional<system::Milliseconds> clock_in_comment(std::string_view comment) {
  constexpr std::string_view kCommand = "[%clk";
  std::optional<system::Milliseconds> clock;
  for (std::size_t start = 0; (start = comment.find(kCommand)) != std::string_view::npos;) {
    comment.remove_prefix(start + kCommand.size());
    if (const auto time = read_clock(std::string(comment.substr(0, comment.find_first_of("[]"))))) clock = time;
  }
  return clock;
}

}  // namespace antibase::game
