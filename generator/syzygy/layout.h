// How a Syzygy file orders a table's men. An index is a number with one digit for each group of men, and the file says
// which men form the groups, and which digit is the most significant.
#pragma once

#include <vector>

#include "probe/format/numbering.h"

namespace antibase::generator::syzygy {

// The men of the first group. They have the digit in which the board's symmetries are divided out.
enum class Leaders : std::uint8_t {
  kPawns,      // all the pawns of one colour: that which has fewer, if it has any
  kSingleMen,  // three men who have no like man, or two if there are only two
  kLikeMen,    // the smallest set of like men
};

struct Layout {
  // The leaders come first, then the other colour's pawns, and then the other men with like men together. Each set of
  // like men after the leaders is one group.
  probe::AxisPieces men{};
  int size = 0;
  Leaders leaders = Leaders::kPawns;
  int leading_men = 0;
  // The places of the leaders' digit and of the other colour's pawns' digit, counted from the least significant. The
  // other groups fill the remaining places in the order of `men`.
  int leaders_place = 0;
  std::optional<int> pawns_place{};

  struct Group {
    int first;  // in `men`
    int size;
  };
  // In the order of `men`.
  std::vector<Group> groups() const;
  // From the least significant digit up.
  std::vector<Group> groups_by_place() const;
};

// Every layout that a file of this material may have.
std::vector<Layout> layouts_of(Material material);

// A table with pawns has a part for each file of the foremost leader, from a to d.
inline int parts_of(Material material) { return material.pawns() > 0 ? 4 : 1; }

}  // namespace antibase::generator::syzygy
