// A counting sort, which keeps its memory from one use to the next.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace antibase {

template <class Item>
class Buckets {
 public:
  // for_each(visit) must call visit(bucket, item) for the same items each time. Those of a bucket keep their order.
  template <class ForEach>
  void fill(std::size_t buckets, const ForEach& for_each) {
    // Each count goes two places on, so that filling moves each start into its own place.
    starts_.assign(buckets + 2, 0);
    for_each([this](std::size_t bucket, const Item& /*item*/) { ++starts_[bucket + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    if (items_.size() < starts_.back()) items_ = std::vector<Item>(starts_.back());
    for_each([this](std::size_t bucket, const Item& item) { items_[starts_[bucket + 1]++] = item; });
  }

  void clear() { starts_.clear(); }

  std::span<const Item> of(std::size_t first, std::size_t buckets = 1) const {
    if (starts_.empty()) return {};
    return std::span(items_).subspan(starts_[first], starts_[first + buckets] - starts_[first]);
  }

 private:
  std::vector<Item> items_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace antibase
