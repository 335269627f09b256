// How many positions of a table have each value. Table files hold these.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "probe/format/numbering.h"

namespace antibase::probe {

// Distances are stored in this many bits, so the longest is 16,383 plies.
inline constexpr int kMostDistanceBits = 14;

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

inline int longest_plies(const Statistics& statistics) {
  return std::max(statistics[kWhite].longest_plies(), statistics[kBlack].longest_plies());
}

}  // namespace antibase::probe
