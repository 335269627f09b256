// A helper for choosing the order of the men in a numbering.
#pragma once

#include <algorithm>
#include <span>

#include "core/position.h"

namespace antibase::generator {

// A stable partition that allocates nothing: moves the chosen men to the end, and returns that part.
template <class Chosen>
std::span<Piece> move_to_end(std::span<Piece> men, const Chosen& is_chosen) {
  auto first = men.end();
  for (auto man = men.end(); man != men.begin();) {
    if (is_chosen(*--man)) std::rotate(man, man + 1, first--);
  }
  return {first, men.end()};
}

}  // namespace antibase::generator
