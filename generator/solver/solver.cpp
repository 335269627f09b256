#include "generator/solver/solver.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>

#include "system/parallel.h"

namespace antibase {
namespace {

// Slices by how far their pawns have come, the farthest first. A pawn's step leads only to an earlier wave, so the
// slices of one wave do not depend on each other.
using Waves = std::map<int, std::vector<SlabRange>, std::greater<>>;

Waves waves_of(const SlabIndex& index) {
  const Numbering& numbering = index.numbering();
  const int pawns = std::min(numbering.table().material.pawns(), numbering.outer_men());
  Waves waves;
  for (SlabRange slice; slice.begin < index.size(); slice.begin = slice.end) {
    const AxisSquares& squares = index.squares(slice.begin);
    while (slice.end < index.size() &&
           std::equal(squares.begin(), squares.begin() + pawns, index.squares(slice.end).begin())) {
      ++slice.end;
    }
    waves[index.advance(slice.begin, pawns)].push_back(slice);
  }
  return waves;
}

// An inner pawn's ranks, the farthest first; for any other man, the whole board at once.
std::vector<Bitboard> bands_of(const Numbering& numbering, int axis) {
  const Piece piece = numbering.piece(axis);
  if (piece.kind != kPawn) return {kAllSquares};
  std::vector<Bitboard> bands;
  for (int rank = 6; rank >= 1; --rank) {
    const Bitboard band = rank_squares(relative_rank(piece.color, rank)) & numbering.domain(axis);
    if (band != 0) bands.push_back(band);
  }
  return bands;
}

std::vector<Stage> stages_of(const Numbering& numbering) {
  std::vector<Stage> stages;
  for (const Bitboard rows : bands_of(numbering, numbering.row_axis())) {
    for (const Bitboard lanes : bands_of(numbering, numbering.lane_axis())) stages.push_back({rows, lanes});
  }
  return stages;
}

// Calls work(part, thread) for parts that together make up `slabs`. Each thread starts on the same stretch in every
// pass, so that it finds neighbouring slabs in its own cache, and then helps with the others.
template <class Work>
void parallel_for_slabs(SlabRange slabs, int threads, const Work& work) {
  constexpr SlabId kPartsPerThread = 64;
  const SlabId step = std::clamp<SlabId>(slabs.size() / (threads * kPartsPerThread), 16, 1024);
  const auto start_of = [&](std::size_t stretch) {
    return slabs.begin + static_cast<SlabId>(slabs.size() * stretch / threads);
  };
  struct alignas(64) Stretch {
    std::atomic<SlabId> taken = 0;
  };
  std::vector<Stretch> stretches(threads);
  parallel_for(threads, threads, [&](std::size_t /*any*/, int thread) {
    for (int visited = 0; visited < threads; ++visited) {
      const std::size_t stretch = (thread + visited) % threads;
      const SlabId end = start_of(stretch + 1);
      const auto take = [&] {
        return start_of(stretch) + stretches[stretch].taken.fetch_add(step, std::memory_order_relaxed);
      };
      for (SlabId begin = take(); begin < end; begin = take())
        work(SlabRange{begin, std::min(begin + step, end)}, thread);
    }
  });
}

SideState blank_side(const ExitContext& context, Arena& arena) {
  const SlabId slabs = context.index->size();
  SideState side{SlabValues(slabs, context.metric, arena), std::vector<SlabSets>(slabs),
                 std::vector<SlabAgenda>(slabs)};
  for (SlabSets& sets : side.sets) sets.forced = arena.new_slab();
  return side;
}

std::array<SideState, 2> blank_sides(const ExitContext& context, std::span<Worker> workers) {
  std::array<std::optional<SideState>, 2> sides;
  parallel_for(sides.size(), static_cast<int>(workers.size()),
               [&](std::size_t side, int thread) { sides[side] = blank_side(context, workers[thread].arena); });
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the loop has set both, or thrown
  return {std::move(*sides[kWhite]), std::move(*sides[kBlack])};
}

class Solver {
 public:
  Solver(ExitContext context, const Resources& resources, const ShareDone& report)
      : context_(std::move(context)),
        kernels_(resources.kernels),
        report_(report),
        stages_(stages_of(context_.index->numbering())),
        workers_(resources.make_workers(context_)),
        sides_(blank_sides(context_, workers_)) {
    context_.own_values = {&sides_[kWhite].values, &sides_[kBlack].values};
  }

  Solution solve() && {
    for (const auto& [advance, slices] : waves_of(*context_.index)) solve_wave(slices);
    Tally tally;
    for (const Worker& worker : workers_) tally.add(worker.tally);
    return {arenas_of(workers_), std::move(sides_), tally.statistics(*context_.index)};
  }

 private:
  // The slabs of a slice, and the workers that share them.
  struct Slice {
    SlabRange slabs;
    std::span<Worker> workers;
  };

  void solve_wave(const std::vector<SlabRange>& slices) {
    // Below this many slabs for each thread, waiting at the end of every pass costs more than sharing gains.
    constexpr SlabId kSlabsWorthSharing = 128;
    const auto threads = static_cast<int>(workers_.size());
    const bool share_each = slices.size() == 1 || slices[0].size() >= kSlabsWorthSharing * threads;
    if (share_each && slices[0].size() >= kSlabsWorthSharing) {
      for (const SlabRange slabs : slices) solve_slice({slabs, workers_});
    } else {
      parallel_for(slices.size(), threads, [&](std::size_t slice, int thread) {
        solve_slice({slices[slice], std::span(workers_).subspan(thread, 1)});
      });
    }
  }

  void solve_slice(const Slice& slice) {
    sweep(kernels_.settle_captures, slice, {}, 0);
    for (const Stage& stage : stages_) {
      sweep(kernels_.open_stage, slice, stage, 0);
      sweep(kernels_.find_stuck, slice, stage, 0);
      sweep(kernels_.settle_stuck, slice, stage, 0);
      run_plies(slice, stage);
      sweep(kernels_.close_stage, slice, stage, 0);
    }
    slabs_done_ += slice.slabs.size();
    report(0);
  }

  // Each ply, the losses are the positions whose moves all reach a win, and the wins are those with a move to a loss.
  // A ply's losses are held back until its wins are found, so that both see only the plies before.
  void run_plies(const Slice& slice, const Stage& stage) {
    for (Ply ply = 1; ply != kNever;) {
      if (ply >> kMostDistanceBits != 0) throw std::range_error("a distance is beyond what a table file can hold");
      const SweepResult losses = sweep(kernels_.settle_losses, slice, stage, ply);
      const SweepResult wins = sweep(kernels_.settle_wins, slice, stage, ply);
      // The captures of ply 1 are settled before the loop starts, so that ply is never idle.
      const bool idle = ply > 1 && !losses.settled_any && !wins.settled_any;
      ply = idle ? wins.next_stamp : ply + 1;
      // About half the work of a large slice is in its first ten plies.
      if (slice.slabs.size() >= 1024 && !idle) report(slice.slabs.size() * ply / (ply + 10.0));
    }
  }

  SweepResult sweep(Kernels::Pass pass, const Slice& slice, const Stage& stage, Ply ply) {
    if (slice.workers.size() == 1) return pass({context_, sides_, slice.workers[0], slice.slabs, stage, ply});
    std::vector<SweepResult> results(slice.workers.size());
    const auto merge = [](SweepResult& sum, SweepResult part) {
      sum = {sum.settled_any || part.settled_any, std::min(sum.next_stamp, part.next_stamp)};
    };
    parallel_for_slabs(slice.slabs, static_cast<int>(slice.workers.size()), [&](SlabRange slabs, int thread) {
      merge(results[thread], pass({context_, sides_, slice.workers[thread], slabs, stage, ply}));
    });
    SweepResult sum;
    for (const SweepResult part : results) merge(sum, part);
    return sum;
  }

  void report(double slabs_under_way) const {
    if (report_) report_((slabs_done_ + slabs_under_way) / context_.index->size());
  }

  ExitContext context_;
  const Kernels& kernels_;
  const ShareDone& report_;
  std::vector<Stage> stages_;
  std::vector<Worker> workers_;
  std::array<SideState, 2> sides_;
  std::atomic<SlabId> slabs_done_ = 0;
};

}  // namespace

Solution solve(ExitContext context, const Resources& resources, const ShareDone& report) {
  return Solver(std::move(context), resources, report).solve();
}

}  // namespace antibase
