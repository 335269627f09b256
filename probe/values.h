// The values that the tables give a position. docs/rules.md defines them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/rules.h"
#include "probe/format/table_id.h"

namespace antibase::probe {

// For the side to move, under the fifty-move rule.
enum class Wdl : std::int8_t { kLoss = -2, kBlessedLoss = -1, kDraw = 0, kCursedWin = 1, kWin = 2 };

constexpr Wdl operator-(Wdl wdl) { return static_cast<Wdl>(-static_cast<int>(wdl)); }
constexpr Wdl wdl_of(Result result) { return static_cast<Wdl>(2 * static_cast<int>(result)); }
constexpr Result result_of(Wdl wdl) {
  if (wdl == Wdl::kDraw) return Result::kDraw;
  return wdl > Wdl::kDraw ? Result::kWin : Result::kLoss;
}

constexpr std::string_view wdl_name(Wdl wdl) {
  constexpr std::array<std::string_view, 5> kNames{"loss", "blessed-loss", "draw", "cursed-win", "win"};
  return kNames[static_cast<int>(wdl) + 2];
}

// A result and its distance by one metric. A draw and a finished game have no plies.
template <Metric Measure>
struct Distance {
  Result result = Result::kDraw;
  int plies = 0;

  // Positive for a win.
  constexpr int signed_plies() const { return static_cast<int>(result) * plies; }

  // The same value, as seen by the side whose move leads here.
  constexpr Distance one_ply_earlier() const { return {reversed(result), result == Result::kDraw ? 0 : plies + 1}; }

  // Greater is better: a quick win, a slow win, a draw, a slow loss, a quick loss.
  constexpr int merit() const { return static_cast<int>(result) * ((1 << 20) - plies); }

  // The starting value of a search for the best move, since no move is worse.
  static constexpr Distance worst() { return {Result::kLoss, 0}; }

  constexpr bool operator==(const Distance&) const = default;
};

// Dtz counts the plies to the next zeroing move, under the fifty-move rule. Dtw counts the plies to the end of the
// game, without that rule.
using Dtz = Distance<Metric::kDtz>;
using Dtw = Distance<Metric::kDtw>;

template <Metric Measure>
constexpr Distance<Measure> better(Distance<Measure> a, Distance<Measure> b) {
  return b.merit() > a.merit() ? b : a;
}

// The dtz of a zeroing move, for the side that makes it.
constexpr Dtz dtz_of_zeroing(Wdl after) {
  if (after == Wdl::kDraw) return {};
  return {result_of(-after), after == Wdl::kWin || after == Wdl::kLoss ? 1 : kFiftyMovePlies + 1};
}

// The result under the fifty-move rule, with this many plies already on the halfmove clock. A finished game keeps its
// result at any clock.
constexpr Wdl category(Dtz dtz, int halfmove_clock) {
  const bool in_time = dtz.plies == 0 || dtz.plies + halfmove_clock <= kFiftyMovePlies;
  return in_time ? wdl_of(dtz.result) : static_cast<Wdl>(dtz.result);
}

}  // namespace antibase::probe
