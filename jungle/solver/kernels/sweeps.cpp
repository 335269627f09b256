// The kernels of one instruction set.
#include "jungle/solver/kernels/reach.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::jungle::ANTIBASE_TARGET {
namespace {

constexpr Slab kNoPositions;

// Some rows of the placements, less those that use the square of an outer piece.
ANTIBASE_INLINE Lanes clear_of(Squares occupied, const Slab& placements, int row) {
  return keep(~occupied >> row, load(&placements.rows[row]) & ~occupied);
}

// The placements in which the game goes on.
ANTIBASE_INLINE const Slab& live_placements(const InnerPieces& inner, const SlabLinks& own) {
  if (!own.is_live()) return kNoPositions;
  return own.state == SlabLinks::State::kGoingOn ? inner.going_on : inner.one_left;
}

ANTIBASE_INLINE const Slab& stuck_positions(const Sweep& sweep, std::size_t slab) {
  return !sweep.own.is_winner && sweep.has_stuck[slab] != 0 ? sweep.stuck[slab] : kNoPositions;
}

// Whoever makes the move that ends the game wins it. So every finished position is a target for both sides.
void start(const Sweep& sweep, std::size_t begin, std::size_t end) {
  for (std::size_t slab = begin; slab < end; ++slab) {
    const SlabLinks& own = (*sweep.own.links)[slab];
    const Slab& left_out = sweep.own.is_winner ? kNoPositions : live_placements(sweep.inner, own);
    for (int row = 0; row < kRows; row += kWidth) {
      store(&sweep.own.targets[slab].rows[row],
            clear_of(own.occupied, sweep.inner.placed, row) & ~load(&left_out.rows[row]));
    }
    sweep.own.is_stale[slab].store(sweep.own.is_winner && own.is_live(), std::memory_order_relaxed);
    sweep.own.latest[slab] = {};
  }
}

void find_stuck(const Sweep& sweep, std::size_t begin, std::size_t end) {
  for (std::size_t slab = begin; slab < end; ++slab) {
    const SlabLinks& own = (*sweep.own.links)[slab];
    sweep.has_stuck[slab] = 0;
    if (!own.is_live()) continue;
    SlabLanes stuck = reach(sweep, slab);
    Lanes any{};
    ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
      Lanes& lanes = stuck.lanes[row / kWidth];
      any |= lanes = ~lanes & clear_of(own.occupied, live_placements(sweep.inner, own), row);
    }
    if (filled(any) == 0) continue;
    sweep.has_stuck[slab] = 1;
    ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth)
        store(&sweep.stuck[slab].rows[row], stuck.lanes[row / kWidth]);
  }
}

ANTIBASE_INLINE void record(const Sweep& sweep, std::size_t slab, std::size_t stored, const SlabLanes& decided) {
  Slab fresh;
  Squares rows = 0;
  ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
    const Lanes lanes = decided.lanes[row / kWidth] & load(&sweep.inner.stored.rows[row]);
    store(&fresh.rows[row], lanes);
    rows |= filled(lanes) << row;
  }
  if (rows == 0) return;
  const int ply = sweep.ply;
  const Square first = *EachSquare(rows);
  sweep.own.latest[slab] = {static_cast<std::uint8_t>(ply), first, *EachSquare(fresh.rows[first])};
  if (sweep.own.turn == kWhite) return;
  std::uint8_t* const plies = sweep.plies + (stored * sweep.layout.slab_cells());
  for (const Square row : EachSquare(rows)) set_values(plies + sweep.layout.row_start(row), fresh.rows[row], ply);
}

// The winner's position is won once it has a move into the loser's targets. The loser's is lost once it has none into
// the winner's.
ANTIBASE_INLINE bool advance_slab(const Sweep& sweep, std::size_t slab) {
  const SlabLinks& own = (*sweep.own.links)[slab];
  const Slab& live = live_placements(sweep.inner, own);
  const Slab& stuck = stuck_positions(sweep, slab);
  const Squares negation = sweep.own.is_winner ? 0 : ~Squares{0};
  Squares* const targets = sweep.own.targets[slab].rows.data();
  SlabLanes decided = reach(sweep, slab);
  Lanes any{};
  ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth) {
    Lanes& lanes = decided.lanes[row / kWidth];
    const Lanes open = (load(targets + row) ^ negation) & clear_of(own.occupied, live, row) & ~load(&stuck.rows[row]);
    any |= lanes = (lanes ^ negation) & open;
  }
  if (filled(any) == 0) return false;
  ANTIBASE_UNROLL for (int row = 0; row < kRows; row += kWidth)
      store(targets + row, load(targets + row) ^ decided.lanes[row / kWidth]);
  if (own.stored != SlabLinks::kNotStored) record(sweep, slab, own.stored, decided);
  return true;
}

bool advance(const Sweep& sweep, std::size_t begin, std::size_t end) {
  std::atomic<bool>* const is_stale = sweep.own.is_stale;
  std::atomic<bool>* const is_next_stale = sweep.next.is_stale;
  bool has_found = false;
  for (std::size_t slab = begin; slab < end; ++slab) {
    if (!is_stale[slab].load(std::memory_order_relaxed)) continue;
    is_stale[slab].store(false, std::memory_order_relaxed);
    if (!advance_slab(sweep, slab)) continue;
    has_found = true;
    for (const std::uint32_t source : sweep.next.links->sources(slab))
      is_next_stale[source].store(true, std::memory_order_relaxed);
  }
  return has_found;
}

SlabCounts count_slab(const Sweep& sweep, std::size_t slab) {
  const Squares occupied = (*sweep.own.links)[slab].occupied;
  const Slab& stuck = stuck_positions(sweep, slab);
  const Squares negation = sweep.own.is_winner ? ~Squares{0} : 0;
  Slab stored;
  for (int row = 0; row < kRows; row += kWidth) store(&stored.rows[row], clear_of(occupied, sweep.inner.stored, row));
  SlabCounts counts;
  for (int row = 0; row < kRows; ++row) {
    counts.positions += std::popcount(stored.rows[row]);
    counts.decided += std::popcount(stored.rows[row] & (sweep.own.targets[slab].rows[row] ^ negation));
    counts.stuck += std::popcount(stored.rows[row] & stuck.rows[row]);
  }
  return counts;
}

void fill_gaps(const InnerPieces& inner, Squares occupied, std::uint8_t* plies) {
  for (const Square row : EachSquare(inner.rows & (inner.rows - 1))) {
    plies += kRowCells;
    repeat_values(plies, has_bit(occupied, row) ? ~Squares{0} : occupied | ~inner.stored.rows[row]);
  }
}

}  // namespace

const Kernels kKernels{ANTIBASE_TARGET_NAME, start, find_stuck, advance, count_slab, fill_gaps};

}  // namespace antibase::jungle::ANTIBASE_TARGET
ANTIBASE_END_TARGET
