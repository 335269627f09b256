// Draws an even sample of the positions that meet some conditions.
//
// The seed shuffles all the positions of the tables, and the sample is the first of them that match. There are two ways
// to find those. Trying positions in the shuffled order is quick if matches are common. Otherwise a scan finds every
// match, and the earliest are kept. Both give the same sample, so the choice between them affects only the time.
#pragma once

#include <span>

#include "analysis/find/sample_space.h"
#include "analysis/find/shuffle.h"
#include "generator/folder/scope.h"

namespace antibase::analysis {

inline constexpr std::uint64_t kLargestSample = 1'000'000'000;

struct SampleRequest {
  std::uint64_t size = 0;  // at most kLargestSample
  std::uint64_t seed = 0;

  // The memory that the caller will keep for each position.
  std::size_t bytes_kept_of_each = 0;
};

struct SampleTooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Every function but the constructor may throw MissingAnswer.
class Sampler {
 public:
  // Every argument but the request must outlive this object. Throws SampleTooLarge if
  // the sample might not fit in memory.
  Sampler(probe::TableStore& store, std::span<const TableView> views, const Conditions& conditions,
          const SampleRequest& request, const generator::JobContext& job);

  // Tries positions in the shuffled order, and returns true once it has the sample. It returns false as soon as a scan
  // of so many placements looks quicker. The caller must then pass all that the scan finds to `add_scanned`.
  bool draw(double placements_of_a_scan);
  void add_scanned(const TableView& view, const std::vector<Position>& found);

  // Calls `take` with batches of the sample, in the shuffled order. Returns the number of positions.
  std::uint64_t give(const std::function<void(std::span<const Position>)>& take);

 private:
  bool matches(const Position& position) const;
  std::uint64_t try_places(std::uint64_t first, std::size_t tasks);
  void keep_the_earliest();

  probe::TableStore& store_;
  const Conditions& conditions_;
  const generator::JobContext& job_;
  const std::uint64_t size_;
  const SampleSpace space_;
  const Shuffle shuffle_;

  // The places in the shuffled order of the matches so far. None from `too_late_` on can be in the sample.
  std::vector<std::uint64_t> places_;
  std::uint64_t too_late_ = shuffle_.size();
};

}  // namespace antibase::analysis
