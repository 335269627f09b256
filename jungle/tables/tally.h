// The counts of a table, for one side to move.
#pragma once

#include <algorithm>
#include <cstdint>

#include "jungle/tables/stand_in.h"

namespace antibase::jungle {

// Results are for the side to move. A position and its mirror image count as two.
struct Counts {
  std::uint64_t win = 0;
  std::uint64_t loss = 0;
  std::uint64_t draw = 0;
  std::uint64_t no_move = 0;  // these are draws too, but are not counted in `draw`
  int longest = 0;            // the most plies of any win or loss

  std::uint64_t positions() const { return win + loss + draw + no_move; }

  void add(const Counts& more) {
    win += more.win;
    loss += more.loss;
    draw += more.draw;
    no_move += more.no_move;
    longest = std::max(longest, more.longest);
  }

  bool operator==(const Counts&) const = default;
};

struct Tally {
  Counts counts;
  TableSquares longest_position{};
};

// By the side to move.
using Tallies = std::array<Tally, 2>;

}  // namespace antibase::jungle
