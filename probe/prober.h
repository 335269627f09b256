// The values of any position, from what the files store and a short search for what they leave out.
//
// Files leave out positions with a capture, since captures are compulsory and lead to smaller tables; positions in
// which the side not to move is in check; and the dtz of wins, which follows from that of losses.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/move.h"
#include "core/position.h"
#include "probe/table_store.h"

namespace antibase {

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

// A result and its distance. A draw and a finished game have no plies.
struct Distance {
  Result result = Result::kDraw;
  int plies = 0;

  // Positive for a win.
  constexpr int signed_plies() const { return static_cast<int>(result) * plies; }

  // For the side whose move leads here.
  constexpr Distance one_ply_earlier() const {
    return {static_cast<Result>(-static_cast<int>(result)), result == Result::kDraw ? 0 : plies + 1};
  }

  // Greater is better: a quick win, a slow win, a draw, a slow loss, a quick loss.
  constexpr int merit() const { return static_cast<int>(result) * ((1 << 20) - plies); }

  constexpr bool operator==(const Distance&) const = default;
};

constexpr Distance better(Distance a, Distance b) { return b.merit() > a.merit() ? b : a; }

// The dtz of a zeroing move, for the side that makes it.
constexpr Distance dtz_of_zeroing(Wdl after) {
  if (after == Wdl::kDraw) return {};
  return {result_of(-after), after == Wdl::kWin || after == Wdl::kLoss ? 1 : kFiftyMovePlies + 1};
}

// What a dtz comes to with this many plies on the halfmove clock. A finished game keeps its result at any clock.
constexpr Wdl category(Distance dtz, int halfmove_clock) {
  const bool in_time = dtz.plies == 0 || dtz.plies + halfmove_clock <= kFiftyMovePlies;
  return in_time ? wdl_of(dtz.result) : static_cast<Wdl>(dtz.result);
}

// For one thread, and cheap to make. After a fault every answer is arbitrary, so check `failure` before using one.
class Prober {
 public:
  explicit Prober(TableStore& store) : store_(store) {}

  // These ignore the position's halfmove clock.
  Wdl wdl(const Position& position);
  Distance dtz(const Position& position);
  Distance dtw(const Position& position);

  const Failure& failure() const { return failure_; }

 private:
  bool in_reach(const Position& position);
  Wdl search_wdl(const Position& position);
  Wdl wdl_of_unstored(const Position& position);
  Distance search_dtz(const Position& position, Wdl wdl);
  Distance dtz_of_move(const Position& position, Move move, Result expected);
  Distance search_dtw(const Position& position);
  int stored(const Position& position, Metric metric);

  TableStore& store_;
  Failure failure_;
};

}  // namespace antibase
