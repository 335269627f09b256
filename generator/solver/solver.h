// The slab solver: one for every rule set, board, metric and material. docs/solver.md gives the method.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "generator/solver/resources.h"
#include "generator/solver/routes.h"
#include "generator/solver/waves.h"

namespace antibase {

// Whether it has zeroing moves that are not captures.
inline bool has_quiet_exits(const TableId& table) {
  return table.material.pawns() > 0 || table.board.all_power_ups() != 0;
}

// A table without pawns is in memory all at once, and dtz has few plies to gain in.
inline bool keeps_open_sets(const TableId& table, Metric metric) {
  return metric == Metric::kDtw || table.material.pawns() > 0;
}

// Solves for dtz or dtw, as `context` says. All of it throws OutOfMemory.
class Solver {
 public:
  // Told how many more slabs are roughly done, from any thread. It may throw, to stop the work.
  using Progress = std::function<void(double)>;

  Solver(ExitContext context, const Resources& resources, Progress progress = {});
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver() = default;

  const std::vector<Strip>& strips() const { return strips_; }
  int spawn_limit() const { return context_.spawn_limit; }
  const std::array<SideValues, 2>& sides() const { return sides_; }

  // Calls `write` as each wave is solved, and frees a wave once nothing needs it. Threads may solve different strips
  // at once.
  void solve_strip(const Strip& strip, const std::function<void(const Wave&)>& write);

  // Once every strip is solved.
  Statistics statistics() const;

  // Solves all the strips, and keeps them. For a finished game, where there is next to nothing to solve.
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

}  // namespace antibase
