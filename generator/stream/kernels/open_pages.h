// Writes a side's open positions into its pages, either as they are found or as they arrive from another order of the
// men.
#pragma once

#include <vector>

#include "generator/solver/kernels/stored_positions.h"
#include "generator/stream/kernels/offers.h"
#include "generator/stream/kernels/packed_slabs.h"
#include "generator/stream/kernels/slab_records.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The state in which an open position enters the ply loop.
enum class InitialState : std::uint8_t {
  kHeld,
  kLosable,
  kWon,
  kWonOn,      // held until a given ply, and won by that ply at the latest
  kLosableOn,  // held until a given ply, and losable from then on
};

// Writes the states of some cubes of one page, and appends to that page's lists.
class OpenPageWriter {
 public:
  OpenPageWriter(const CubeIndex& index, OpenPositions& open, CubeRange cubes)
      : writer_(open.states, cubes),
        index_(index),
        open_(open),
        page_(open.states.grid.page_of(cubes.begin)),
        first_cube_(open.states.grid.cubes_of(page_).begin) {}

  void begin_slab(CubeId cube, Square middle) {
    cube_ = cube;
    middle_ = middle;
    fill(all_, 0);
    fill(second_, 0);
    has_won_ = false;
    had_ = 0;
  }

  void add(InitialState state, Ply ply, const Slab& found) {
    Slab positions;
    if (!assign_one_order(positions, found)) return;
    ANTIBASE_TARGET::add(all_, positions);
    if (state == InitialState::kWonOn || state == InitialState::kLosableOn)
      add_record(scheduled_, head(ply, state == InitialState::kWonOn ? kWinMark : kLostMarks), positions);
    if (state == InitialState::kLosable || state == InitialState::kWon) ANTIBASE_TARGET::add(second_, positions);
    if (state == InitialState::kLosable) open_.live[cube_].losable |= bit(middle_);
    if (state == InitialState::kWon) has_won_ = copy(won_, positions);
  }

  // These two only add records. They do not make the positions open.
  void add_passes(const Slab& found) {
    if (Slab positions; assign_one_order(positions, found)) add_record(passes_, head(0, 0), positions);
  }

  void add_to_history(Ply ply, std::uint16_t marks, const Slab& found) {
    if (Slab positions; assign_one_order(positions, found)) add_record(history_, head(ply, marks), positions);
  }

  void end_slab() {
    const std::uint64_t positions = count_positions(all_);
    if (positions == 0) return;
    added_ += (positions - had_) * index_.weight(cube_) * (index_.numbering().inner_pair() ? 2 : 1);
    const PackedPlanesOfSlab planes = add_to_page(writer_, middle_, all_, &second_);
    const bool has_unwon = !has_won_ || remove(all_, won_);
    if (has_won_) planes.write(all_, 0);
    if (has_unwon) open_.live[cube_].unwon |= bit(middle_);
  }

  // Writes a slab that has the positions from `old`, and new ones. `open_kinds` is a mask, and set_of(kind) gives the
  // new positions of each kind in it.
  template <class Sets>
  ANTIBASE_INLINE void add_slab(CubeId cube, Square middle, const CubeView& old, std::uint64_t open_kinds,
                                const Sets& set_of) {
    if (open_kinds == 0) {
      const PackedSlab& slab = old.slab(middle);
      std::copy_n(old.data(slab), slab.bytes, writer_.add_slab(middle, slab.rows, slab.bytes));
      return;
    }
    begin_slab(cube, middle);
    if (contains(old.slabs(), middle)) {
      const PackedPlanesOfSlab planes(old, middle);
      planes.read(all_, 0);
      planes.read(second_, 1);
      had_ = count_positions(all_);
    }
    for (const int open_kind : Bits(open_kinds)) add(static_cast<OpenKind>(open_kind), set_of(open_kind));
    end_slab();
  }

  void end_cube(CubeId cube) { writer_.end_cube(cube); }

  // Returns how many positions it has added, counting each order of like men.
  std::uint64_t finish() {
    writer_.finish();
    PageLists& lists = open_.lists[page_];
    lists.scheduled.append(open_.states.store, scheduled_);
    lists.passes.append(open_.states.store, passes_);
    lists.history.append(open_.states.store, history_);
    return added_;
  }

 private:
  RecordHead head(Ply ply, std::uint16_t marks) const {
    return {slab_in_page(cube_ - first_cube_, middle_), ply, marks};
  }

  ANTIBASE_INLINE bool assign_one_order(Slab& positions, const Slab& found) const {
    copy(positions, found);
    return keep_one_order(positions, index_.numbering());
  }

  void add(OpenKind open_kind, const Slab& positions) {
    constexpr Ply kFirstCursedPly = kFiftyMovePlies + 1;
    switch (open_kind) {
      case OpenKind::kOfferAndMate: add_to_history(1, kOfferMark, positions); [[fallthrough]];
      case OpenKind::kHeld: add(InitialState::kHeld, 0, positions); break;
      case OpenKind::kPasses: add_passes(positions); [[fallthrough]];
      case OpenKind::kLosable: add(InitialState::kLosable, 0, positions); break;
      case OpenKind::kLostAtOnce: add(InitialState::kLosableOn, 0, positions); break;
      case OpenKind::kWonAtOnce: add(InitialState::kWonOn, 0, positions); break;
      case OpenKind::kLostInTwo: add(InitialState::kLosableOn, 2, positions); break;
      case OpenKind::kWonInTwo: add(InitialState::kWonOn, 2, positions); break;
      case OpenKind::kCursedWin: add(InitialState::kWonOn, kFirstCursedPly + 1, positions); break;
      case OpenKind::kLosableBlessed: add(InitialState::kLosableOn, kFirstCursedPly + 1, positions); break;
      case OpenKind::kWonByExit: add(InitialState::kWon, 1, positions); break;
      case OpenKind::kLostByExit: add(InitialState::kLosableOn, 1, positions); break;
      case OpenKind::kCursedWinByExit: add(InitialState::kWonOn, kFirstCursedPly, positions); break;
      case OpenKind::kLosableBlessedByExit: add(InitialState::kLosableOn, kFirstCursedPly, positions); break;
    }
  }

  // The current slab, between begin_slab and end_slab.
  Slab all_;
  Slab second_;
  Slab won_;
  bool has_won_ = false;
  CubeId cube_ = 0;
  Square middle_{};
  std::uint64_t had_ = 0;  // how many positions the slab had before

  PageWriter writer_;
  const CubeIndex& index_;
  OpenPositions& open_;
  PageId page_;
  CubeId first_cube_;
  std::uint64_t added_ = 0;
  system::Bytes scheduled_;
  system::Bytes passes_;
  system::Bytes history_;
};

// A position within a cube: the squares of its three men, six bits each, with the middle man's the highest.
using Cell = std::uint32_t;

ANTIBASE_INLINE Cell image_of_cell(Cell cell, Symmetry symmetry) {
  constexpr Cell kFiles = 0070707;
  cell ^= ((symmetry & kMirrorFiles) * kFiles) | ((symmetry & kMirrorRanks) * (kFiles << 2));
  return (symmetry & kSwapAxes) != 0 ? ((cell & kFiles) << 3) | ((cell >> 3) & kFiles) : cell;
}

// Merges a page's arrivals into its states. `Arrival` is PositionEntry or LineEntry. The caller must have the page to
// itself.
template <class Arrival>
class ArrivalMerger {
 public:
  // `by_columns` is set if it is the row man who varies along a line, so that the slabs must be transposed.
  ArrivalMerger(const CubeIndex& index, OpenPositions& open, bool by_columns)
      : index_(index), open_(open), by_columns_(by_columns) {}

  ItemList<Arrival>& arrivals_of(PageId page) const { return std::get<ItemList<Arrival>>(open_.lists[page].arrivals); }

  std::uint64_t open_positions() const { return open_positions_; }

  void merge(PageId page) {
    if (arrivals_of(page).empty()) return;
    const CubeRange cubes = open_.states.grid.cubes_of(page);
    arrivals_.take(arrivals_of(page), cubes.size());
    OpenPageWriter writer(index_, open_, cubes);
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
  static Bitboard squares_of(PositionEntry /*entry*/, Cell cell, Symmetry /*symmetry*/) {
    return bit_at(static_cast<int>(cell));
  }
  static Bitboard squares_of(const LineEntry& line, Cell /*cell*/, Symmetry symmetry) {
    return image_of_set(line.squares, symmetry);
  }

  // Adds the arrivals to `sets_`, with their images under the cube's own symmetries. Returns the slabs that have any.
  Bitboard mark(CubeId cube, std::span<const Arrival> arrivals) {
    if (arrivals.empty()) return 0;
    Bitboard middles = 0;
    const auto mark_images = [&](Symmetry symmetry) {
      for (const Arrival& arrival : arrivals) {
        const Cell cell = image_of_cell((entry_of(arrival) >> kEntryKindBits) & 0777777, symmetry);
        const auto open_kind = static_cast<int>(entry_of(arrival) % (1U << kEntryKindBits));
        sets_[open_kind][cell >> 12].rows[(cell >> 6) & 63] |= squares_of(arrival, cell, symmetry);
        open_kinds_[cell >> 12] |= 1U << open_kind;
        middles |= bit_at(static_cast<int>(cell >> 12));
      }
    };
    mark_images(kIdentity);
    for (const Symmetry symmetry : Symmetries(index_.own_symmetries(cube) & ~(1U << kIdentity))) mark_images(symmetry);
    return middles;
  }

  void write_cube(OpenPageWriter& writer, CubeId cube, Bitboard marked, const CubeView& old) {
    for (const Square middle : Squares(marked | old.slabs())) {
      const unsigned open_kinds = std::exchange(open_kinds_[middle], 0);
      writer.add_slab(cube, middle, old, open_kinds, [&](int open_kind) -> const Slab& {
        if (by_columns_) transpose(sets_[open_kind][middle]);
        return sets_[open_kind][middle];
      });
      for (const int open_kind : Bits(open_kinds)) fill(sets_[open_kind][middle], 0);
    }
    writer.end_cube(cube);
  }

  // Empty between cubes.
  std::array<std::array<Slab, kSquares>, kOpenKinds> sets_{};
  std::array<unsigned, kSquares> open_kinds_{};

  const CubeIndex& index_;
  OpenPositions& open_;
  bool by_columns_;
  std::uint64_t open_positions_ = 0;
  ItemsByCube<Arrival> arrivals_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
