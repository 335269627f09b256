// Sets of a table's positions that keep only the bytes that are not zero. They are cut into pages of some cubes each,
// and a page is what one thread works on, and what goes to the scratch file at once.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "generator/stream/cube_index.h"
#include "generator/stream/spill_store.h"

namespace antibase {

using PageId = std::uint32_t;

class PageGrid {
 public:
  static constexpr int kMostCubeBits = 9;

  explicit PageGrid(CubeId cubes) : PageGrid(cubes, cube_bits_for(static_cast<int>(std::bit_width(cubes)))) {}
  PageGrid(CubeId cubes, int cube_bits) : cubes_(cubes), cube_bits_(cube_bits) {}

  CubeId cubes() const { return cubes_; }
  int cube_bits() const { return cube_bits_; }
  CubeId cubes_in_page() const { return CubeId{1} << cube_bits_; }
  PageId pages() const { return (cubes_ + cubes_in_page() - 1) >> cube_bits_; }
  PageId page_of(CubeId cube) const { return cube >> cube_bits_; }
  CubeRange cubes_of(PageId page) const { return {page << cube_bits_, std::min((page + 1) << cube_bits_, cubes_)}; }

 private:
  // The pages of a large table are both more and larger. Each is a thread's task, so they stay small up to 1,024.
  static int cube_bits_for(int bits) {
    return std::clamp(std::min((bits - 4) / 2, std::max(bits - 10, 3)), 0, kMostCubeBits);
  }

  CubeId cubes_;
  int cube_bits_;
};

// Vector code may read this far past the data of a slab.
inline constexpr std::size_t kVectorSlack = 64;

// The offsets are in the cube's page.
struct PackedSlab {
  Bitboard rows;
  std::uint32_t offset;  // of its data: the mask of the bytes of each row, and then those bytes of each plane
  std::uint32_t bytes;
};

struct PackedCube {
  Bitboard slabs = 0;        // by the square of the middle man
  std::uint32_t offset = 0;  // of a PackedSlab for each
};

struct PackedSet {
  PackedSet(PageGrid page_grid, SpillStore& spill_store)
      : grid(page_grid), store(spill_store), cubes(grid.cubes()), pages(grid.pages()) {}

  bool empty() const { return std::count(pages.begin(), pages.end(), nullptr) == std::ssize(pages); }
  void clear(PageId page);
  void clear() {
    for (PageId page = 0; page < grid.pages(); ++page) clear(page);
  }

  PageGrid grid;
  SpillStore& store;
  PageArray<PackedCube> cubes;
  std::vector<std::unique_ptr<SpillBuffer>> pages;  // null where empty
};

// One cube of a page that is pinned.
class CubeView {
 public:
  CubeView() = default;
  CubeView(const Pin& page, PackedCube cube)
      : page_(&page), slabs_(cube.slabs), entries_(page.at<PackedSlab>(cube.offset)) {}

  Bitboard slabs() const { return slabs_; }
  const PackedSlab& slab(Square middle) const { return entries_[count(slabs_ & (bit(middle) - 1))]; }
  std::uint8_t* data(const PackedSlab& slab) const { return page_->at<std::uint8_t>(slab.offset); }
  const Pin& page() const { return *page_; }

 private:
  const Pin* page_ = nullptr;
  Bitboard slabs_ = 0;
  const PackedSlab* entries_ = nullptr;
};

// Pins the pages of one set as they are read. For one thread, and for as long as no page of the set is replaced.
class PageReader {
 public:
  explicit PageReader(const PackedSet& set) : set_(set) {}

  const PackedSet& set() const { return set_; }

  // The view holds until the next call for a cube of another page.
  CubeView view(CubeId cube) {
    const PackedCube packed = set_.cubes[cube];
    return packed.slabs == 0 ? CubeView() : CubeView(pin(set_.grid.page_of(cube)), packed);
  }

  Pin& pin(PageId page) {
    Slot& slot = slots_[(page * 0x9E3779B1U) >> (32 - kSlotBits)];
    return slot.pin && slot.page == page ? *slot.pin : pin_anew(slot, page);
  }

  // It lets go of all its pages rather than hold more than this many of the largest that there can be.
  static constexpr int kMostFullPages = 4;

 private:
  static constexpr int kSlotBits = 8;

  struct Slot {
    std::optional<Pin> pin;
    PageId page = 0;
  };

  Pin& pin_anew(Slot& slot, PageId page);

  const PackedSet& set_;
  std::array<Slot, 1 << kSlotBits> slots_;
  std::size_t pinned_bytes_ = 0;
};

// With two planes.
constexpr std::size_t most_page_bytes(CubeId cubes_in_page) {
  return (cubes_in_page * std::size_t{kSquares} * 9 * ((2 * sizeof(Slab)) + kSquares + sizeof(PackedSlab)) / 8) +
         Pin::kChunkBytes;
}

// Makes one page anew, a cube at a time and in rising order. The old page lasts until `finish`, and each old cube until
// its `end_cube`. A cube that is not ended must have been empty.
class PageWriter {
 public:
  // If these are not the page's first cubes, it adds them to those before.
  PageWriter(PackedSet& set, CubeRange cubes);

  // If it was not finished, the page is left empty, since some cubes may already point into the new one.
  ~PageWriter();
  PageWriter(const PageWriter&) = delete;
  PageWriter& operator=(const PageWriter&) = delete;

  // Returns room for the slab's data.
  std::uint8_t* add_slab(Square middle, Bitboard rows, std::size_t bytes) {
    const std::size_t offset = pin().grow_within_chunk(bytes, kVectorSlack);
    add_slab_at(middle, {rows, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)});
    return pin().at<std::uint8_t>(offset);
  }

  // For a set whose slabs are records, which may span pieces. With none, it adds no slab.
  void add_records(Square middle, std::span<const std::uint8_t> records);

  void end_cube(CubeId cube);
  void finish();

 private:
  void add_slab_at(Square middle, const PackedSlab& slab) {
    slabs_[count(middles_)] = slab;
    middles_ |= bit(middle);
  }
  Pin& pin() { return pin_ ? *pin_ : start_page(); }
  Pin& start_page();

  PackedSet& set_;
  PageId page_;
  std::unique_ptr<SpillBuffer> buffer_;
  std::optional<Pin> pin_;
  Bitboard middles_ = 0;
  std::array<PackedSlab, kSquares> slabs_;
};

}  // namespace antibase
