// Chooses the layout in which a table's values compress well, from a sample of its positions.
//
// Values compress best if they change little as the least significant digit counts up. So for each man the sample
// follows some "lines", which are the positions that differ only in his square, and counts the changes along them.
#pragma once

#include <vector>

#include "generator/syzygy/layout.h"
#include "generator/syzygy/listing_reader.h"
#include "generator/syzygy/stream_values.h"
#include "system/team.h"

namespace antibase::generator::syzygy {

// The lines through some listed positions of one side to move. It depends only on the table.
class LineSample {
 public:
  LineSample(const Listing& listing, Color turn, system::Team& team);

  Color turn() const { return turn_; }

  struct Choice {
    Layout layout;
    double changes;  // an estimate of how often the values change in that layout
  };
  Choice choose_layout(const ValueMap& values) const;

  static std::size_t most_bytes(int men);

 private:
  // For each square, a code or kAbsent.
  using Line = std::array<std::uint16_t, kSquares>;
  static constexpr std::uint16_t kAbsent = 0xFFFF;

  std::vector<probe::AxisSquares> draw_positions(system::Team& team);
  void read_lines(std::span<const probe::AxisSquares> positions, system::Team& team);
  double changes_along(int axis, const ValueMap& values) const;

  const Listing& listing_;
  Color turn_;
  std::uint64_t listed_ = 0;
  std::vector<Line> lines_;  // for each position drawn, one for each axis
};

}  // namespace antibase::generator::syzygy
