// Bit-sliced arithmetic on the distances of a slab.
#pragma once

#include <stdexcept>

#include "generator/solver/kernels/fetch.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Adds one to the distances of the positions in `carry`, which it destroys. The addition starts at plane `first`, so
// the caller may have done the lower planes itself. Throws std::range_error on overflow.
inline void add_one_ply(Planes& planes, Slab& carry, int first = kDistancePlane) {
  bool carries = any(carry);
  for (int plane = first; carries; ++plane) {
    if (plane == kMostPlanes) throw std::range_error("a distance is beyond what a table file can hold");
    planes.grow(plane + 1);
    assign(planes[plane], [&](int k) { return at(planes[plane], k) ^ at(carry, k); });
    carries = remove(carry, planes[plane]);
  }
}

inline void drop_empty_planes(Planes& planes) {
  while (planes.used > kDistancePlane && !any(planes[planes.used - 1])) --planes.used;
}

// Calls visit(part, distance) for the positions of each distance, the greatest first. It may change `positions`.
template <class Visit>
void split_by_distance(Slab& positions, const Planes& values, int plane, unsigned higher_bits, const Visit& visit) {
  for (; plane >= kDistancePlane; --plane) {
    Slab farther;
    if (!assign(farther, [&](int k) { return at(positions, k) & at(values[plane], k); })) continue;
    const unsigned with_bit = higher_bits | (1U << (plane - kDistancePlane));
    if (remove(positions, farther)) {
      split_by_distance(farther, values, plane - 1, with_bit, visit);
    } else {
      copy(positions, farther);
      higher_bits = with_bit;
    }
  }
  visit(positions, higher_bits);
}

template <class Visit>
void split_by_distance(Slab& positions, const Planes& values, const Visit& visit) {
  if (any(positions)) split_by_distance(positions, values, values.used - 1, 0, visit);
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
