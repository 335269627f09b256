// Sparse sets of a table's positions, which store only the bytes that are not zero.
//
// A set is divided into pages of up to 512 cubes. A page is the unit of work for one thread, and the unit that is
// spilled to the scratch file. Threads may write different pages of a set at once. Reading and writing throw as
// SpillStore does.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "generator/stream/cube_index.h"
#include "generator/stream/spill_store.h"

namespace antibase::generator {

using PageId = std::uint32_t;

// How the cubes of an index are divided into pages.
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
  // A larger table has both more pages and larger ones. Each page is one thread's task, so pages stay at 8 cubes or
  // fewer until there are about 1,024 of them.
  static int cube_bits_for(int bits) {
    return std::clamp(std::min((bits - 4) / 2, std::max(bits - 10, 3)), 0, kMostCubeBits);
  }

  CubeId cubes_;
  int cube_bits_;
};

// Vector code may read this far past the data of a slab.
inline constexpr std::size_t kVectorSlack = 64;

// The directory entry of one slab. Offsets here and in PackedCube are from the start of the page.
struct PackedSlab {
  Bitboard rows;
  // The slab's data is a mask of the stored bytes for each of `rows`, followed by those bytes of each plane.
  std::uint32_t offset;
  std::uint32_t bytes;
};

struct PackedCube {
  Bitboard slabs = 0;        // by the square of the middle man
  std::uint32_t offset = 0;  // of an array with one PackedSlab for each of `slabs`
};

// It owns its pages. The store must outlive it.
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
  system::PageArray<PackedCube> cubes;
  std::vector<std::unique_ptr<SpillBuffer>> pages;  // null where empty
};

// One cube of a pinned page. It is valid only as long as the pin.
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

// Reads a set, and keeps the pages that it has used pinned. It is for one thread, and must not be used after any page
// of the set has been replaced.
class PageReader {
 public:
  explicit PageReader(const PackedSet& set) : set_(set) {}

  const PackedSet& set() const { return set_; }

  // The view stays valid until the next call for a cube of another page.
  CubeView view(CubeId cube) {
    const PackedCube packed = set_.cubes[cube];
    return packed.slabs == 0 ? CubeView() : CubeView(pin(set_.grid.page_of(cube)), packed);
  }

  Pin& pin(PageId page) {
    Slot& slot = slots_[(page * 0x9E3779B1U) >> (32 - kSlotBits)];
    return slot.pin && slot.page == page ? *slot.pin : pin_anew(slot, page);
  }

  // It unpins all its pages when their total size would exceed that of this many full pages.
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

// An upper bound on the size of a page whose slabs have two planes.
constexpr std::size_t most_page_bytes(CubeId cubes_in_page) {
  return (cubes_in_page * std::size_t{kSquares} * 9 * ((2 * sizeof(Slab)) + kSquares + sizeof(PackedSlab)) / 8) +
         Pin::kChunkBytes;
}

// Writes a new version of one page, a cube at a time and in rising order. The old page can still be read until
// `finish`, and each old cube until `end_cube` is called for it. A cube for which that is never called must have been
// empty.
class PageWriter {
 public:
  // If `cubes` do not start at the page's first cube, they are appended to the page instead of replacing it.
  PageWriter(PackedSet& set, CubeRange cubes);

  // If `finish` was not called, the page is left empty, since some cubes may already point into the unfinished version.
  ~PageWriter();
  PageWriter(const PageWriter&) = delete;
  PageWriter& operator=(const PageWriter&) = delete;

  // Returns room for the slab's data.
  std::uint8_t* add_slab(Square middle, Bitboard rows, std::size_t bytes) {
    const std::size_t offset = pin().grow_within_chunk(bytes, kVectorSlack);
    add_slab_at(middle, {rows, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)});
    return pin().at<std::uint8_t>(offset);
  }

  // For a set whose slabs hold records. Unlike the data of add_slab, they may span chunks. If `records` is empty, no
  // slab is added.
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

}  // namespace antibase::generator
