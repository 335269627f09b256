// Moves open positions from the order in which they were found to the order of the ply loop. They go a line of 64 at a
// time if the two orders share an inner man, and otherwise one by one.
#pragma once

#include <numeric>
#include <type_traits>
#include <vector>

#include "generator/solver/kernels/stored_positions.h"
#include "generator/stream/kernels/open_pages.h"
#include "generator/stream/orders.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Buffers the open positions that one thread finds, and delivers them to their pages. `Arrival` is LineEntry or
// PositionEntry.
template <class Arrival>
class ArrivalSender {
 public:
  explicit ArrivalSender(const StreamWork& work)
      : from_(work.order.numbering()),
        to_(work.plies_order),
        open_(work.open()),
        grid_(work.open().states.grid),
        merger_(to_, open_, shared_inner_axis(from_, to_.numbering()) == from_.row_axis()) {
    for (AxisMap axes : axis_maps_into_cubes(from_, to_.numbering())) {
      // A line is always sent as a row. If it belongs in a column, its page transposes it.
      if (kByLines && axes[from_.row_axis()] == from_.lane_axis())
        std::swap(axes[from_.row_axis()], axes[from_.lane_axis()]);
      mappings_.push_back(mapping_of(axes));
    }
    for (const Square square : Squares(kAllSquares)) {
      for (const Square other : Squares(kAllSquares))
        no_earlier_[square] |= from_.least_image(other) >= from_.least_image(square) ? bit(other) : 0;
    }
    waiting_ = system::PageArray<Waiting>(kMostWaiting + probe::kSlabPositions);
  }

  void merge(PageId page) { merger_.merge(page); }

  std::uint64_t open_positions() const { return merger_.open_positions(); }

  // Keeps only one order of the like men, and returns whether any position is left. When lines are sent, the lane man
  // keeps all his squares.
  bool keep_one_order(Slab& positions, const probe::AxisSquares& squares, Square middle) const {
    const int row_axis = from_.row_axis();
    if (!contains(squares_in_order(squares, row_axis - 1), middle)) return false;
    const bool row_is_like_middle = from_.piece(row_axis) == from_.piece(row_axis - 1);
    const Bitboard rows = squares_in_order(squares, row_axis) & (row_is_like_middle ? -bit(middle) : kAllSquares);
    if (kByLines) return assign(positions, [&](int k) { return at(positions, k) & rows_on(rows, k); });
    const RankVector lanes = broadcast(squares_in_order(squares, from_.lane_axis()));
    const RankVector any_order = broadcast(from_.inner_pair() ? 0 : kAllSquares);
    return assign(positions,
                  [&](int k) { return at(positions, k) & rows_on(rows, k) & lanes & (rising_pairs(k) | any_order); });
  }

  void send(probe::AxisSquares squares, Square middle, const OpenSlab& slab) {
    squares[from_.men() - 3] = middle;
    for (const int open_kind : Bits(slab.open_kinds())) {
      for (const Mapping& mapping : mappings_) {
        send(mapping, squares, slab.of(open_kind), open_kind);
        if (size_ >= kMostWaiting) flush();
      }
    }
  }

  void flush() {
    sorter_.deliver(waiting_.items().first(std::exchange(size_, 0)), grid_,
                    [this](PageId page, std::span<const Arrival> more) { deliver(page, more); });
  }

 private:
  static constexpr bool kByLines = std::is_same_v<Arrival, LineEntry>;

  using Waiting = ItemsByPage<Arrival>::Waiting;
  static constexpr std::size_t kMostWaiting = kMostWaitingBytes / sizeof(Waiting);

  // What the square of one man adds to the key of the target cube, and to the cell within that cube.
  struct Term {
    std::uint32_t key;
    Cell cell;

    Term operator+(Term more) const { return {key + more.key, cell + more.cell}; }
  };
  using Mapping = std::array<std::array<Term, kSquares>, probe::kMostMen>;

  Mapping mapping_of(const AxisMap& axes) const {
    Mapping mapping{};
    for (int axis = 0; axis < from_.men(); ++axis) {
      for (const Square square : Squares(from_.domain(axes[axis]))) {
        mapping[axes[axis]][square] = axis < to_.middle_axis()
                                          ? Term{to_.key_term(axis, square), 0}
                                          : Term{0, Cell{square} << (6 * (from_.lane_axis() - axis))};
      }
    }
    return mapping;
  }

  // The squares that the cube's man on `axis` may be on, if he must not come before a like leading man. One order of
  // like men is enough, because the mappings produce all the others. Each choice of leading men is made canonical by a
  // different symmetry, so squares are compared by their least images, which no symmetry changes.
  Bitboard squares_in_order(const probe::AxisSquares& squares, int axis) const {
    Bitboard allowed = kAllSquares;
    for (int leading = 0; leading < from_.men() - 3; ++leading) {
      if (from_.piece(leading) == from_.piece(axis)) allowed &= no_earlier_[squares[leading]];
    }
    return allowed;
  }

  static std::uint64_t entry_at(CubeLink link, Cell cell, int open_kind) {
    return (std::uint64_t{link.cube()} << kEntryCubeShift) | (image_of_cell(cell, link.symmetry()) << kEntryKindBits) |
           open_kind;
  }

  void send(const Mapping& mapping, const probe::AxisSquares& squares, const Slab& positions, int open_kind) {
    Term outer{};
    for (int axis = 0; axis < from_.outer_men(); ++axis) outer = outer + mapping[axis][squares[axis]];
    std::size_t next = size_;
    const std::array<Term, kSquares>& rows = mapping[from_.row_axis()];
    const std::array<Term, kSquares>& lanes = mapping[from_.lane_axis()];
    for (const Square row : Squares(squares_used(positions, kOnRows))) {
      const Term line = outer + rows[row];
      if constexpr (kByLines) {
        const CubeLink link = to_.link(line.key);
        waiting_[next++] = {entry_at(link, line.cell, open_kind), image_of_set(positions.rows[row], link.symmetry())};
      } else {
        for (const Square lane : Squares(positions.rows[row]))
          waiting_[next++] = entry_at(to_.link(line.key + lanes[lane].key), line.cell + lanes[lane].cell, open_kind);
      }
    }
    size_ = next;
  }

  // A merge copies the whole page, so it is put off until the arrivals take at least half the page's size.
  void deliver(PageId page, std::span<const Arrival> more) {
    constexpr std::size_t kLeastBytesToMerge = std::size_t{128} << 10;
    const std::scoped_lock lock(open_.page_locks[page]);
    ItemList<Arrival>& arrivals = merger_.arrivals_of(page);
    arrivals.append(open_.states.store, more);
    const std::size_t page_bytes = open_.states.pages[page] ? open_.states.pages[page]->size() : 0;
    if (arrivals.size() * sizeof(Arrival) >= std::max(kLeastBytesToMerge, page_bytes / 2)) merger_.merge(page);
  }

  const probe::Numbering& from_;
  const CubeIndex& to_;
  OpenPositions& open_;
  PageGrid grid_;
  std::vector<Mapping> mappings_;
  // For each square, the squares whose least image is not below its own.
  std::array<Bitboard, kSquares> no_earlier_{};
  system::PageArray<Waiting> waiting_;
  std::size_t size_ = 0;
  ItemsByPage<Arrival> sorter_;
  ArrivalMerger<Arrival> merger_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
