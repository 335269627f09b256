// Lists of positions of one page, which are added to bit by bit and read once.
#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "generator/stream/packed_set.h"

namespace antibase {

// A position. From the top: its cube's place in the page, six bits for each of the cube's men, and five for its
// Opening.
using Entry = std::uint32_t;
inline constexpr int kEntryCubeShift = 32 - PageGrid::kMostCubeBits;

// Up to 64 positions, which differ only in the square of one inner man. The entry has the other man as its row man.
struct LineEntry {
  std::uint64_t entry;
  Bitboard squares;
};

constexpr std::uint64_t entry_of(std::uint64_t entry) { return entry; }
constexpr std::uint64_t entry_of(const LineEntry& line) { return line.entry; }

template <class Item>
class ItemList {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // A large segment that has gone to the scratch file stays there until the list is read.
  void append(SpillStore& store, std::span<const Item> items) {
    constexpr std::size_t kFullSegmentBytes = std::size_t{1} << 20;
    if (items.empty()) return;
    const auto has_room = [](const Spillable& last) {
      return last.is_small() || (last.size() < kFullSegmentBytes && last.is_in_memory());
    };
    if (segments_.empty() || !has_room(*segments_.back())) segments_.push_back(std::make_unique<Spillable>(store));
    Pin(*segments_.back()).append(std::as_bytes(items));
    size_ += items.size();
  }
  void clear() { *this = {}; }

  // Calls visit(items) for runs that make up the list, in order.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for (const std::unique_ptr<Spillable>& segment : segments_) Pin(*segment).for_each_piece<Item>(visit);
  }

 private:
  std::vector<std::unique_ptr<Spillable>> segments_;
  std::size_t size_ = 0;
};

// The items of a list, in the order of their cubes.
template <class Item>
class ItemsByCube {
 public:
  // Empties the list.
  void take(ItemList<Item>& list, CubeId cubes_in_page) {
    is_empty_ = list.empty();
    if (is_empty_) return;
    if (items_.size() < list.size()) items_.resize(list.size());
    // Each cube's count goes two places on, so that filling moves each start into its own place.
    starts_.assign(cubes_in_page + 2, 0);
    list.for_each_run([&](std::span<const Item> run) {
      for (const Item& item : run) ++starts_[(entry_of(item) >> kEntryCubeShift) + 2];
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    list.for_each_run([&](std::span<const Item> run) {
      for (const Item& item : run) items_[starts_[(entry_of(item) >> kEntryCubeShift) + 1]++] = item;
    });
    list.clear();
  }

  std::span<const Item> of(CubeId place_in_page) const {
    if (is_empty_) return {};
    return std::span(items_).subspan(starts_[place_in_page], starts_[place_in_page + 1] - starts_[place_in_page]);
  }

 private:
  bool is_empty_ = true;
  std::vector<Item> items_;
  std::vector<std::size_t> starts_;
};

}  // namespace antibase
