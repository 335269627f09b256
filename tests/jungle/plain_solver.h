// A textbook retrograde solver for Dou Shou Qi: one position at a time, with a count of its moves that are not yet
// known to lose. It has its own rules, uses no symmetry, and shares no code with jungle/.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace antibase {

class PlainJungleSolver {
 public:
  static constexpr std::uint8_t kNoPosition = 255;

  // An index is the side to move, plus twice the squares as digits of base 63. The piece with the lowest number has the
  // lowest digit. An entry is the plies to the end, or 0 for a draw, or kNoPosition.
  using Table = std::vector<std::uint8_t>;

  // `material` has a bit for each piece, from White's rat to Black's elephant. It first solves what captures lead to.
  const Table& solve(unsigned material);

  // The wins, the losses and the rest, with White to move.
  using WhiteCounts = std::array<std::uint64_t, 3>;
  static WhiteCounts count(const Table& table);

 private:
  std::map<unsigned, Table> tables_;
};

}  // namespace antibase
