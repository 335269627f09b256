// Writes a side's open positions into its pages: as they are found, or as they arrive from another order of the men.
#pragma once

#include <vector>

#include "generator/solver/kernels/stored_positions.h"
#include "generator/stream/kernels/offers.h"
#include "generator/stream/kernels/packed_slabs.h"
#include "generator/stream/kernels/slab_records.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// The states and the lists of one page.
class OpenPageWriter {
 public:
  OpenPageWriter(const CubeIndex& index, OpenPositions& open, PageId page)
      : writer_(open.states, page),
        index_(index),
        open_(open),
        page_(page),
        first_cube_(open.states.grid.cubes_of(page).begin),
        any_order_(index.numbering().inner_pair() ? 0 : kAllSquares) {}

  // The slab keeps what `old` has of it. set_of(opening) gives the new positions for each of `openings`.
  template <class Sets>
  ANTIBASE_INLINE void add_slab(CubeId cube, Square middle, const CubeView& old, std::uint64_t openings,
                                const Sets& set_of) {
    LiveSlabs& live = open_.live[cube];
    Slab all;
    Slab losable;
    if (contains(old.slabs(), middle)) {
      const PackedSlab& slab = old.slab(middle);
      if (openings == 0) {
        std::copy_n(old.data(slab), slab.bytes, writer_.add_slab(middle, slab.rows, slab.bytes));
        return;
      }
      const PackedPlanesOfSlab planes(old, middle);
      planes.read(all, 0);
      planes.read(losable, 1);
    } else {
      fill(all, 0);
      fill(losable, 0);
    }
    const std::uint64_t before = count_positions(all);
    for (const int opening : Bits(openings)) {
      const Slab& found = set_of(opening);
      Slab positions;
      if (!assign(positions, [&](int k) { return at(found, k) & (rising_pairs(k) | repeated(any_order_)); })) continue;
      add(all, positions);
      // Only the mates' records keep their ply.
      if (opening >= kFirstListedOpening)
        add_record(listed_[opening - kFirstListedOpening], cube - first_cube_, middle, 1, positions);
      if (!is_losable(static_cast<Opening>(opening))) continue;
      add(losable, positions);
      live.losable |= bit(middle);
    }
    const std::uint64_t after = count_positions(all);
    if (after == 0) return;
    added_ += (after - before) * index_.weight(cube) * (any_order_ == 0 ? 2 : 1);
    live.unwon |= bit(middle);
    add_to_page(writer_, middle, all, &losable);
  }

  void end_cube(CubeId cube) { writer_.end_cube(cube); }

  // Returns how many positions it has added, with like men told apart.
  std::uint64_t finish() {
    writer_.finish();
    for (std::size_t kind = 0; kind < listed_.size(); ++kind)
      open_.lists[page_].listed[kind].append(open_.states.store, listed_[kind]);
    return added_;
  }

 private:
  PageWriter writer_;
  const CubeIndex& index_;
  OpenPositions& open_;
  PageId page_;
  CubeId first_cube_;
  Bitboard any_order_;
  std::uint64_t added_ = 0;
  std::array<Bytes, kOpenings - kFirstListedOpening> listed_;
};

// The squares of a cube's three men, six bits each, with the middle man's highest.
using Cell = std::uint32_t;

ANTIBASE_INLINE Cell image_of_cell(Cell cell, Symmetry symmetry) {
  constexpr Cell kFiles = 0070707;
  cell ^= ((symmetry & kMirrorFiles) * kFiles) | ((symmetry & kMirrorRanks) * (kFiles << 2));
  return (symmetry & kSwapAxes) != 0 ? ((cell & kFiles) << 3) | ((cell >> 3) & kFiles) : cell;
}

inline constexpr int kOpeningBits = 5;

// Puts a page's arrivals among its states. They are entries or line entries.
template <class Arrival>
class ArrivalMerger {
 public:
  // `by_columns` is for lines along which the row man moves.
  ArrivalMerger(const CubeIndex& index, OpenPositions& open, bool by_columns)
      : index_(index), open_(open), by_columns_(by_columns) {}

  ItemList<Arrival>& arrivals_of(PageId page) const { return std::get<ItemList<Arrival>>(open_.lists[page].arrivals); }

  std::uint64_t open_positions() const { return open_positions_; }

  void merge(PageId page) {
    if (arrivals_of(page).empty()) return;
    const CubeRange cubes = open_.states.grid.cubes_of(page);
    arrivals_.take(arrivals_of(page), cubes.size());
    OpenPageWriter writer(index_, open_, page);
    {
      std::optional<Pin> old;
      if (open_.states.pages[page]) old.emplace(*open_.states.pages[page]);
      for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
        const Bitboard middles = mark(cube, arrivals_.of(cube - cubes.begin));
        write_cube(writer, cube, middles,
                   old && open_.states.cubes[cube].slabs != 0 ? CubeView(*old, open_.states.cubes[cube]) : CubeView());
      }
    }
    open_positions_ += writer.finish();
  }

 private:
  static Bitboard squares_of(Entry /*entry*/, Cell cell, Symmetry /*symmetry*/) {
    return bit_at(static_cast<int>(cell));
  }
  static Bitboard squares_of(const LineEntry& line, Cell /*cell*/, Symmetry symmetry) {
    return image_of_set(line.squares, symmetry);
  }

  // Returns the slabs that have any.
  Bitboard mark(CubeId cube, std::span<const Arrival> arrivals) {
    if (arrivals.empty()) return 0;
    Bitboard middles = 0;
    const auto mark_images = [&](Symmetry symmetry) {
      for (const Arrival& arrival : arrivals) {
        const Cell cell = image_of_cell((entry_of(arrival) >> kOpeningBits) & 0777777, symmetry);
        const auto opening = static_cast<int>(entry_of(arrival) % (1U << kOpeningBits));
        sets_[opening][cell >> 12].rows[(cell >> 6) & 63] |= squares_of(arrival, cell, symmetry);
        openings_[cell >> 12] |= 1U << opening;
        middles |= bit_at(static_cast<int>(cell >> 12));
      }
    };
    mark_images(kIdentity);
    for (const Symmetry symmetry : Symmetries(index_.own_symmetries(cube) & ~(1U << kIdentity))) mark_images(symmetry);
    return middles;
  }

  void write_cube(OpenPageWriter& writer, CubeId cube, Bitboard marked, const CubeView& old) {
    for (const Square middle : Squares(marked | old.slabs())) {
      const unsigned openings = std::exchange(openings_[middle], 0);
      writer.add_slab(cube, middle, old, openings, [&](int opening) -> const Slab& {
        if (by_columns_) transpose(sets_[opening][middle]);
        return sets_[opening][middle];
      });
      for (const int opening : Bits(openings)) fill(sets_[opening][middle], 0);
    }
    writer.end_cube(cube);
  }

  // Empty between cubes.
  std::array<std::array<Slab, kSquares>, kOpenings> sets_{};
  std::array<unsigned, kSquares> openings_{};

  const CubeIndex& index_;
  OpenPositions& open_;
  bool by_columns_;
  std::uint64_t open_positions_ = 0;
  ItemsByCube<Arrival> arrivals_;
};

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
