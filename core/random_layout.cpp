#include "core/random_layout.h"

#include <string>

#include "core/input_error.h"
#include "core/random_position.h"

namespace antibase::inline core {

Board random_layout(Board board, const LayoutPairs& pairs, std::uint64_t seed) {
  constexpr Symmetry kHalfTurn = kMirrorFiles | kMirrorRanks;
  Bitboard free = (rank_squares(2) | rank_squares(3)) & board.floor() & image_of_set(board.floor(), kHalfTurn);
  const int wanted = pairs.holes + pairs.power_ups[kUpgrade] + pairs.power_ups[kDestroy] + pairs.power_ups[kSpawn];
  if (wanted > count(free)) {
    throw InputError(std::to_string(wanted) + " pairs do not fit: the middle ranks have room for " +
                     std::to_string(count(free)));
  }
  Random random(seed);
  const auto add_pairs = [&](Bitboard& set, int number) {
    for (; number > 0 && free != 0; --number) {
      const Square square = nth_square(free, random_between(random, 0, count(free) - 1));
      free ^= bit(square);
      set |= bit(square) | bit(image(square, kHalfTurn));
    }
  };
  add_pairs(board.holes, pairs.holes);
  for (const PowerUp power_up : kPowerUps) add_pairs(board.power_ups[power_up], pairs.power_ups[power_up]);
  return board;
}

}  // namespace antibase::inline core
