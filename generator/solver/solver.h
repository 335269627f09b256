// The slab solver, which keeps a bit for every position of a slice. One solver serves every rule set, board, metric and
// material. Large tables go to the stream solver in stream/, which shares this folder's slabs, moves and packing.
// docs/solver.md explains the method.
//
// It is retrograde analysis on sets of positions, with no move counters and no un-move generator. For each slice (see
// waves.h) it first evaluates every exit, that is, every zeroing move, and schedules it for the ply on which it counts.
// Then each ply finds the positions whose quiet moves all lead to the other side's wins, and those with a quiet move to
// its newest losses. What is undecided at the end is drawn.
//
// A map of this folder, in an order for reading:
//   slab.h, slab_index.h     slabs and men, and how a table's slabs are numbered
//   slab_values.h            values, stored as planes; row_values.h has a compact form
//   slab_memory.h            the memory pool and its arenas; resources.h adds the threads
//   placement.h, routes.h    exits: playing one on a whole slab, and finding the table that it leads to
//   waves.h                  slices, and the order in which they are solved
//   solver_state.h, tally.h  the state of the ply loop, and its counts of results
//   kernels.h, block_work.h  the interface to the SIMD code
//   listing.h                the form in which a table is written for an export
//   kernels/                 that code: start with seeding.h, plies.h and closing.h
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "generator/solver/resources.h"
#include "generator/solver/routes.h"
#include "generator/solver/waves.h"

namespace antibase::generator {

// Whether the table has zeroing moves that are not captures.
inline bool has_quiet_exits(const probe::TableId& table) {
  return table.material.pawns() > 0 || table.board.all_power_ups() != 0;
}

// Whether the solver stores the set of open positions (see SliceSide::keeps_open). It does not for dtz without pawns:
// such a table is in memory all at once, and has too few plies for the set to save much time.
inline bool keeps_open_sets(const probe::TableId& table, probe::Metric metric) {
  return metric == probe::Metric::kDtw || table.material.pawns() > 0;
}

// Solves one table for dtz or dtw, as the context's metric says. The context's index must outlive the solver.
//
// Solving throws OutOfMemory if the pool runs out, and std::range_error if a distance is too long for a table file.
class SlabSolver {
 public:
  // Is told an estimate of how many more slabs are done. It is called from any thread, and may throw to stop the work.
  using Progress = std::function<void(double)>;

  SlabSolver(ExitContext context, const Resources& resources, Progress progress = {});
  SlabSolver(const SlabSolver&) = delete;
  SlabSolver& operator=(const SlabSolver&) = delete;
  ~SlabSolver() = default;

  const std::vector<Strip>& strips() const { return strips_; }
  int spawn_limit() const { return context_.spawn_limit; }
  const std::array<SideValues, 2>& sides() const { return sides_; }

  // Calls `write` as each wave is solved, and frees a wave once nothing needs it. Threads may solve different strips
  // at once.
  void solve_strip(const Strip& strip, const std::function<void(const Wave&)>& write);

  // Call this only after every strip is solved.
  probe::Statistics statistics() const;

  // Solves all the strips without freeing any, and returns one side's values. It is meant for a table whose material
  // has already ended the game, where there is almost nothing to solve.
  Subtable solve_whole(std::shared_ptr<const SlabIndex> index, Color turn) &&;

 private:
  struct WaveMemory {
    int advance;
    std::vector<Arena> planes;
    std::vector<Arena> records;
  };
  struct Slice;

  WaveMemory solve_wave(const Wave& wave);
  void solve_slice(SlabRange slabs, WaveMemory& memory);
  SliceSide blank_side(SlabRange slabs, Color turn) const;
  Ply run_plies(Slice& slice);
  SweepResult sweep(Kernels::Pass pass, Slice& slice, Ply ply);

  ExitContext context_;
  Resources resources_;
  Progress progress_;
  std::vector<Strip> strips_;
  std::vector<Stage> stages_;
  std::array<SideValues, 2> sides_;
  PerThread<Routes> routes_;
  PerThread<Tally> tallies_;
};

}  // namespace antibase::generator
