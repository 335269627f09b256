// Lists of positions that are on their way to a page (see packed_set.h). A list is appended to in many small steps, and
// is then read once. Nothing here is thread-safe.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "generator/stream/buckets.h"
#include "generator/stream/packed_set.h"

namespace antibase::generator {

// One position in a page. From the highest bit down, it has the cube's place in the page, six bits for the square of
// each of the cube's three men, and five bits for a kind, whose meaning is up to the user.
using PositionEntry = std::uint32_t;
inline constexpr int kEntryKindBits = 5;
inline constexpr int kEntryCubeShift = 32 - PageGrid::kMostCubeBits;
inline constexpr int kEntrySlabShift = kEntryCubeShift - 6;

// A line is up to 64 positions that differ only in the square of one man, who is on one of `squares`. The entry has the
// cube's other two men in the places of the middle man and the row man.
struct LineEntry {
  std::uint64_t entry;
  Bitboard squares;
};

constexpr std::uint64_t entry_of(std::uint64_t entry) { return entry; }
constexpr std::uint64_t entry_of(const LineEntry& line) { return line.entry; }

// An append-only list whose segments may be spilled to the scratch file. It throws as SpillStore does.
template <class Item>
class ItemList {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // A large segment that has been spilled is not read back just to append to it. A new segment is started instead.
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

  // Calls visit(items) for each contiguous part of the list, in order.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for (const std::unique_ptr<SpillBuffer>& segment : segments_) Pin(*segment).for_each_chunk<Item>(visit);
  }

 private:
  std::vector<std::unique_ptr<SpillBuffer>> segments_;
  std::size_t size_ = 0;
};

// The items of one page's list, sorted by cube.
template <class Item>
class ItemsByCube {
 public:
  // Moves the items out of `list`, which is left empty.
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

// Distributes items among pages. A waiting item has the full number of its cube. On delivery that is cut down to the
// cube's place in its page.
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

}  // namespace antibase::generator
