// What a proof says of one position. docs/proofs.md explains why claims that each follow from the next are a proof.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>

#include "core/position.h"

namespace antibase::probe {

// The result for the side to move lies from `least` to `most`. A draw's bounds hold without the fifty-move rule.
struct Claim {
  static constexpr double kSizesInADoubling = 4;

  Result least = Result::kLoss;
  Result most = Result::kWin;

  // For a win or a loss, an upper bound on the plies to the next zeroing move or to the end of the game.
  std::uint8_t dtz = 0;

  // The size of the position's proof, on a logarithmic scale: it rises by kSizesInADoubling each time the number of
  // positions doubles. Positions are counted as in a tree, once for each path to them.
  std::uint8_t size = 0;

  // A move that achieves `least`. There is none if that is a loss.
  Move move = Move::of_code(0);

  // These convert between `size` and a number of positions.
  double positions() const { return std::exp2(size / kSizesInADoubling); }
  static std::uint8_t size_of(double positions) {
    return static_cast<std::uint8_t>(std::min<long>(UINT8_MAX, std::lround(kSizesInADoubling * std::log2(positions))));
  }

  constexpr bool is_decisive() const { return least == most && least != Result::kDraw; }
  constexpr bool has_move() const { return least != Result::kLoss; }

  constexpr std::optional<Result> result_at(int halfmove_clock) const {
    return least == most && (least == Result::kDraw || dtz + halfmove_clock <= kFiftyMovePlies) ? std::optional(least)
                                                                                                : std::nullopt;
  }

  constexpr bool operator==(const Claim&) const = default;
};

// Combines two claims about one position. It keeps the lesser dtz, so that play by the claims makes progress.
constexpr Claim joined(const Claim& a, const Claim& b) {
  if (a.is_decisive() && b.is_decisive()) return b.dtz < a.dtz ? b : a;
  if (a.is_decisive() || b.is_decisive()) return a.is_decisive() ? a : b;
  Claim both = a.has_move() ? a : b;
  both.most = std::min(a.most, b.most);
  return both;
}

using ClaimFinder = std::function<std::optional<Claim>(const Position&)>;

}  // namespace antibase::probe
