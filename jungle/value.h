// What best play makes of a position, repetition aside.
#pragma once

#include <cstdint>

namespace antibase::jungle {

// For the side to move.
struct Value {
  enum Result : std::uint8_t { kLoss, kDraw, kWin };

  Result result = kDraw;
  int plies = 0;  // to the end of the game; 0 for a draw

  // The winner makes the last move, so a game that goes on needs only its plies: 0 is a draw, and a win's are odd.
  static constexpr Value of_plies(int plies) {
    if (plies == 0) return {};
    return {plies % 2 == 1 ? kWin : kLoss, plies};
  }

  // The value of a move that leads to this position, for the side that makes it.
  constexpr Value of_move() const { return result == kDraw ? Value{} : of_plies(plies + 1); }

  // Greater is better: a quick win, a slow win, a draw, a slow loss, a quick loss.
  constexpr int rank() const { return (result - kDraw) * (1000 - plies); }

  bool operator==(const Value&) const = default;
};

}  // namespace antibase::jungle
