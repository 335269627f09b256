// Lists of positions of one page, which are added to bit by bit and read once.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "generator/stream/buckets.h"
#include "generator/stream/packed_set.h"

namespace antibase {

// A position. From the top: its cube's place in the page, six bits for each of the cube's men, and five for its
// kind.
using PositionEntry = std::uint32_t;
inline constexpr int kEntryKindBits = 5;
inline constexpr int kEntryCubeShift = 32 - PageGrid::kMostCubeBits;
inline constexpr int kEntrySlabShift = kEntryCubeShift - 6;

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
    const auto has_room = [](const SpillBuffer& last) {
      return last.is_small() || (last.size() < kFullSegmentBytes && last.is_in_memory());
    };
    if (segments_.empty() || !has_room(*segments_.back())) segments_.push_back(std::make_unique<SpillBuffer>(store));
    Pin(*segments_.back()).append(std::as_bytes(items));
    size_ += items.size();
  }
  void clear() { *this = {}; }

  // Calls visit(items) for runs that make up the list, in order.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for (const std::unique_ptr<SpillBuffer>& segment : segments_) Pin(*segment).for_each_chunk<Item>(visit);
  }

 private:
  std::vector<std::unique_ptr<SpillBuffer>> segments_;
  std::size_t size_ = 0;
};

// The items of a list, in the order of their cubes.
template <class Item>
class ItemsByCube {
 public:
  // Empties the list.
  void take(ItemList<Item>& list, CubeId cubes_in_page) {
    buckets_.clear();
    if (list.empty()) return;
    buckets_.fill(cubes_in_page, [&list](const auto& visit) {
      list.for_each_run([&](std::span<const Item> run) {
        for (const Item& item : run) visit(entry_of(item) >> kEntryCubeShift, item);
      });
    });
    list.clear();
  }

  std::span<const Item> of(CubeId place_in_page) const { return buckets_.of(place_in_page); }

 private:
  Buckets<Item> buckets_;
};

// Sorts items that have their whole cube's number, where an entry has its place in a page.
template <class Item>
class ItemsByPage {
 public:
  using Waiting = std::conditional_t<std::is_same_v<Item, PositionEntry>, std::uint64_t, Item>;

  // Calls deliver(page, items) for each page that has any.
  template <class Deliver>
  void deliver(std::span<const Waiting> waiting, PageGrid grid, const Deliver& deliver) {
    if (waiting.empty()) return;
    const int shift = kEntryCubeShift + grid.cube_bits();
    buckets_.fill(grid.pages(), [&](const auto& visit) {
      for (const Waiting& item : waiting) visit(entry_of(item) >> shift, within_page(item, bit_at(shift) - 1));
    });
    for (PageId page = 0; page < grid.pages(); ++page) {
      if (!buckets_.of(page).empty()) deliver(page, buckets_.of(page));
    }
  }

 private:
  static PositionEntry within_page(std::uint64_t entry, std::uint64_t mask) {
    return static_cast<PositionEntry>(entry & mask);
  }
  static LineEntry within_page(const LineEntry& line, std::uint64_t mask) { return {line.entry & mask, line.squares}; }

  Buckets<Item> buckets_;
};

}  // namespace antibase
