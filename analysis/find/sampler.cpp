#include "analysis/find/sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "system/machine.h"
#include "system/parallel.h"

namespace antibase::analysis {
namespace {

// It divides the size of any Shuffle.
constexpr std::uint64_t kPlacesInATask = 1024;
constexpr double kMostTasksAtOnce = 1024;
constexpr std::size_t kPositionsInABatch = 4096;

// Rough costs, in units of one placement of a scan. A scan decodes each block of a table once, while a random probe
// decodes a block for itself, unless the cache holds the tables.
constexpr double kCostOfAPlace = 1.0 / 16;
constexpr double kCostOfACachedProbe = 1;
constexpr double kCostOfAnUncachedProbe = 8;
constexpr double kPlacementsInAByteOfCache = 8;

// The matches that are assumed beyond those found, so that their rate is never 0. If nothing matches, drawing costs at
// most this share of a scan.
constexpr double kMatchesAssumed = 0.25;

}  // namespace

Sampler::Sampler(probe::TableStore& store, std::span<const TableView> views, const Conditions& conditions,
                 const SampleRequest& request, const generator::JobContext& job)
    : store_(store),
      conditions_(conditions),
      job_(job),
      size_(request.size),
      space_(views, conditions),
      shuffle_(space_.size(), request.seed) {
  // A scan keeps up to twice as many places as it needs.
  const std::uint64_t most = system::usable_memory_bytes() / ((2 * sizeof(std::uint64_t)) + request.bytes_kept_of_each);
  if (std::min(size_, space_.size()) > most)
    throw SampleTooLarge(fmt::format("the free memory holds a sample of at most {} positions, not {}", most, size_));
}

bool Sampler::matches(const Position& position) const {
  if (position.in_check(opponent(position.turn()))) return false;
  if (conditions_.zugzwang && !is_wanted_zugzwang(store_, position, conditions_)) return false;
  return meets(store_, position, conditions_);
}

bool Sampler::draw(double placements_of_a_scan) {
  const bool is_cached = placements_of_a_scan <= kPlacementsInAByteOfCache * static_cast<double>(job_.cache_bytes);
  const double cost_of_a_probe = is_cached ? kCostOfACachedProbe : kCostOfAnUncachedProbe;
  const std::uint64_t all_tasks = shuffle_.size() / kPlacesInATask;
  std::uint64_t done = 0;
  double cost = 0;
  for (std::uint64_t tasks = 1; tasks > 0 && places_.size() < size_;) {
    const std::uint64_t probed = try_places(done * kPlacesInATask, tasks);
    done += tasks;
    cost +=
        (static_cast<double>(probed) * cost_of_a_probe) + (static_cast<double>(tasks * kPlacesInATask) * kCostOfAPlace);

    // The work that is left, as a multiple of the work done.
    const auto found = static_cast<double>(places_.size());
    const double left = (static_cast<double>(size_) - found) / (found + kMatchesAssumed);
    if (left * cost > placements_of_a_scan) {
      places_.clear();
      return false;
    }
    const double wanted = std::clamp(std::min(left, 1.0) * static_cast<double>(done), 1.0, kMostTasksAtOnce);
    tasks = std::min(static_cast<std::uint64_t>(wanted), all_tasks - done);
  }
  return true;
}

// Returns the number of positions that it probed.
std::uint64_t Sampler::try_places(std::uint64_t first, std::size_t tasks) {
  const double share_done = static_cast<double>(places_.size()) / static_cast<double>(size_);
  std::vector<std::vector<std::uint64_t>> found(tasks);
  std::vector<std::uint64_t> probed(tasks);
  system::parallel_for(tasks, job_.threads, [&](std::size_t task, int /*thread*/) {
    job_.on_progress({generator::JobProgress::Stage::kDrawing, share_done});
    const std::uint64_t start = first + (task * kPlacesInATask);
    std::uint64_t own = 0;
    for (std::uint64_t place = start; place < start + kPlacesInATask; ++place) {
      const std::optional<Position> position = space_.position(shuffle_.number_at(place));
      if (!position) continue;
      ++own;
      if (matches(*position)) found[task].push_back(place);
    }
    probed[task] = own;
  });
  for (const std::vector<std::uint64_t>& some : found) places_.insert(places_.end(), some.begin(), some.end());
  return std::reduce(probed.begin(), probed.end());
}

void Sampler::add_scanned(const TableView& view, const std::vector<Position>& found) {
  std::vector<std::uint64_t> numbers;
  for (const Position& position : found) {
    numbers.clear();
    space_.add_numbers_of_images(view, position, numbers);
    if (conditions_.zugzwang) {
      // A scan gives a zugzwang with only one of its sides to move.
      const Position passed = with_turn(position, opponent(position.turn()));
      if (meets(store_, passed, conditions_)) space_.add_numbers_of_images(view, passed, numbers);
    }
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    for (const std::uint64_t number : numbers) {
      if (const std::uint64_t place = shuffle_.place_of(number); place < too_late_) places_.push_back(place);
    }
    if (places_.size() >= 2 * size_) keep_the_earliest();
  }
}

void Sampler::keep_the_earliest() {
  if (places_.size() <= size_) return;
  std::ranges::nth_element(places_, places_.begin() + static_cast<std::ptrdiff_t>(size_));
  too_late_ = places_[size_];
  places_.resize(size_);
}

std::uint64_t Sampler::give(const std::function<void(std::span<const Position>)>& take) {
  keep_the_earliest();
  std::ranges::sort(places_);
  std::vector<Position> batch;
  for (const std::uint64_t place : places_) {
    if (const std::optional<Position> position = space_.position(shuffle_.number_at(place))) batch.push_back(*position);
    if (batch.size() < kPositionsInABatch && place != places_.back()) continue;
    take(batch);
    batch.clear();
  }
  return places_.size();
}

}  // namespace antibase::analysis
