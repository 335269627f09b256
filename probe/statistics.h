// How many positions of a table have each value. Every table file's header holds these.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "probe/layout.h"

namespace antibase {

// Distances are stored in this many bits, so the longest is 16,383 plies.
inline constexpr int kMostDistanceBits = 14;

// The most plies between zeroing moves that the fifty-move rule allows.
inline constexpr int kFiftyMovePlies = 100;

// For one side to move. It counts every legal placement on the real board, with like men not told apart.
struct SideStatistics {
  std::uint64_t draws = 0;

  // By distance in plies. The last entry, if there is one, is not zero.
  std::vector<std::uint64_t> wins;
  std::vector<std::uint64_t> losses;

  // A position at the greatest distance, if there is any.
  AxisSquares longest_win{};
  AxisSquares longest_loss{};

  int longest_plies() const { return static_cast<int>(std::max({wins.size(), losses.size(), std::size_t{1}})) - 1; }
  bool operator==(const SideStatistics&) const = default;
};

using Statistics = std::array<SideStatistics, 2>;

}  // namespace antibase
