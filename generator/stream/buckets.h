// A counting sort into numbered buckets. It reuses its memory from one sort to the next, and is not thread-safe.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace antibase::generator {

template <class Item>
class Buckets {
 public:
  // Sorts the items. for_each(visit) is called twice, and must call visit(bucket, item) for the same items both times.
  // The sort is stable.
  template <class ForEach>
  void fill(std::size_t buckets, const ForEach& for_each) {
    // Bucket b is counted at index b + 2. The second pass then advances index b + 1 from the bucket's start to its end,
    // which leaves each start at index b.
    starts_.assign(buckets + 2, 0);
    for_each([this](std::size_t bucket, const Item& /*item*/) { ++starts_[bucket + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    if (items_.size() < starts_.back()) items_ = std::vector<Item>(starts_.back());
    for_each([this](std::size_t bucket, const Item& item) { items_[starts_[bucket + 1]++] = item; });
  }

  void clear() { starts_.clear(); }

  // The items of `buckets` consecutive buckets, starting at `first`. They stay valid until the next `fill`.
  std::span<const Item> of(std::size_t first, std::size_t buckets = 1) const {
    if (starts_.empty()) return {};
    return std::span(items_).subspan(starts_[first], starts_[first + buckets] - starts_[first]);
  }

 private:
  std::vector<Item> items_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace antibase::generator
