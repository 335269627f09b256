// Counts positions by value as the solver settles them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "generator/solver/slab_index.h"
#include "probe/format/statistics.h"

namespace antibase::generator {

// Not thread-safe, so each thread has its own. Their sum does not depend on how the work was divided. Counts are
// weighted: each position counts as many times as the weight of its slab (see SlabIndex::weight).
class Tally {
 public:
  void add_legal(Color turn, std::uint64_t weighted_positions) { legal_[turn] += weighted_positions; }

  // `positions` must not be empty, and `result` must not be a draw. The first of the positions may be kept as the
  // example of the longest win or loss.
  void add(Color turn, Result result, int plies, SlabId slab, const Slab& positions, std::uint64_t weighted_positions) {
    Histogram& histogram = histograms_[turn][result == Result::kWin ? 0 : 1];
    const int longest = static_cast<int>(histogram.counts.size()) - 1;
    if (plies > longest || (plies == longest && slab <= histogram.longest >> 12))
      histogram.consider_example(plies, first_of(slab, positions));
    histogram.counts[plies] += weighted_positions;
  }

  // Counts wins without looking for an example. `add` must already have been called with a win at that distance.
  void add_more_wins(Color turn, int plies, std::uint64_t weighted_positions) {
    histograms_[turn][0].counts.at(plies) += weighted_positions;
  }

  void add(const Tally& other);

  // Given a position's slab and the squares of its inner men, returns the squares of all its men in the order of the
  // table's files.
  using Locator = std::function<probe::AxisSquares(SlabId slab, Square row, Square lane)>;
  probe::Statistics statistics(const probe::Numbering& files, const Locator& squares_of) const;

 private:
  // A position, packed so that numeric order is by slab, then row, then lane.
  using Example = std::uint64_t;

  struct Histogram {
    std::vector<std::uint64_t> counts;
    Example longest = 0;

    // Keeps the first position at the greatest distance, and makes room to count that distance.
    void consider_example(int plies, Example example);
  };

  static Example first_of(SlabId slab, const Slab& positions);

  std::array<std::uint64_t, 2> legal_{};
  std::array<std::array<Histogram, 2>, 2> histograms_;  // by the side to move; wins, then losses
};

// Adds the statistics of one part of a table to `sum`. If both have the same longest distance, `sum` keeps its own
// example.
void add_statistics(probe::Statistics& sum, const probe::Statistics& part);

}  // namespace antibase::generator
