#include "generator/solver/tally.h"

#include <algorithm>

namespace antibase::generator {

Tally::Example Tally::first_of(SlabId slab, const Slab& positions) {
  int row = 0;
  while (positions.rows[row] == 0) ++row;
  return (Example{slab} << 12) | (row << 6) | first_square(positions.rows[row]);
}

void Tally::Histogram::consider_example(int plies, Example example) {
  const std::size_t size = plies + 1;
  if (size > counts.size()) {
    counts.resize(size);
    longest = example;
  } else if (size == counts.size()) {
    longest = std::min(longest, example);
  }
}

void Tally::add(const Tally& other) {
  for (const Color turn : kColors) {
    legal_[turn] += other.legal_[turn];
    for (const int result : {0, 1}) {
      const Histogram& theirs = other.histograms_[turn][result];
      Histogram& ours = histograms_[turn][result];
      if (theirs.counts.empty()) continue;
      ours.consider_example(static_cast<int>(theirs.counts.size()) - 1, theirs.longest);
      for (std::size_t plies = 0; plies < theirs.counts.size(); ++plies) ours.counts[plies] += theirs.counts[plies];
    }
  }
}

probe::Statistics Tally::statistics(const probe::Numbering& files, const Locator& squares_of) const {
  // The slabs count each position once for every order of its like men.
  const std::uint64_t orders = files.like_orders();

  probe::Statistics statistics;
  for (const Color turn : kColors) {
    probe::SideStatistics& side = statistics[turn];
    side.draws = legal_[turn] / orders;
    const auto fill = [&](const Histogram& histogram, std::vector<std::uint64_t>& counts, probe::AxisSquares& example) {
      if (histogram.counts.empty()) return;
      for (const std::uint64_t weighted : histogram.counts) side.draws -= counts.emplace_back(weighted / orders);
      example =
          squares_of(static_cast<SlabId>(histogram.longest >> 12), static_cast<Square>((histogram.longest >> 6) & 63),
                     static_cast<Square>(histogram.longest & 63));
    };
    fill(histograms_[turn][0], side.wins, side.longest_win);
    fill(histograms_[turn][1], side.losses, side.longest_loss);
  }
  return statistics;
}

// A part's draws are the legal positions that it has counted, less those that it has decided. That may wrap around
// below zero, but the unsigned sum over all the parts is right.
void add_statistics(probe::Statistics& sum, const probe::Statistics& part) {
  const auto add = [](std::vector<std::uint64_t>& counts, probe::AxisSquares& example,
                      const std::vector<std::uint64_t>& more, const probe::AxisSquares& their_example) {
    if (more.size() > counts.size()) {
      counts.resize(more.size());
      example = their_example;
    }
    for (std::size_t plies = 0; plies < more.size(); ++plies) counts[plies] += more[plies];
  };
  for (const Color turn : kColors) {
    sum[turn].draws += part[turn].draws;
    add(sum[turn].wins, sum[turn].longest_win, part[turn].wins, part[turn].longest_win);
    add(sum[turn].losses, sum[turn].longest_loss, part[turn].losses, part[turn].longest_loss);
  }
}

}  // namespace antibase::generator
