#include "generator/solver/solver.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <stdexcept>

#include "probe/format/omissions.h"

namespace antibase::generator {
namespace {

// The sets of squares that the stages give an inner man. A pawn has one for each rank, the most advanced first. Any
// other man has the whole board at once.
std::vector<Bitboard> bands_of(const probe::Numbering& numbering, int axis) {
  const Piece piece = numbering.piece(axis);
  if (piece.kind != kPawn) return {kAllSquares};
  std::vector<Bitboard> bands;
  for (int rank = 6; rank >= 1; --rank) {
    const Bitboard band = rank_squares(relative_rank(piece.color, rank)) & numbering.domain(axis);
    if (band != 0) bands.push_back(band);
  }
  return bands;
}

std::vector<Stage> stages_of(const probe::Numbering& numbering) {
  std::vector<Stage> stages;
  for (const Bitboard rows : bands_of(numbering, numbering.row_axis())) {
    for (const Bitboard lanes : bands_of(numbering, numbering.lane_axis())) stages.push_back({rows, lanes});
  }
  return stages;
}

// Whether a pawn of this colour stands on one of `squares` in any position of the slabs.
bool has_pawn_on(const SlabIndex& index, SlabRange slabs, Color color, Bitboard squares) {
  const probe::Numbering& numbering = index.numbering();
  for (int axis = 0; axis < numbering.table().material.pawns(); ++axis) {
    if (numbering.piece(axis).color != color) continue;
    if (axis >= numbering.outer_men()) return true;
    for (SlabId slab = slabs.begin; slab < slabs.end; slab = index.end_of_slice(slab, axis + 1)) {
      if (contains(squares, index.squares(slab)[axis])) return true;
    }
  }
  return false;
}

}  // namespace

struct SlabSolver::Slice {
  SlabRange slabs;
  WaveMemory& memory;
  Stage stage;
  std::array<SliceSide, 2> sides;
  double share_reported = 0;
};

SlabSolver::SlabSolver(ExitContext context, const Resources& resources, Progress progress)
    : context_(std::move(context)),
      resources_(resources),
      progress_(std::move(progress)),
      strips_(strips_of(*context_.index)),
      stages_(stages_of(context_.index->numbering())),
      sides_{SideValues(context_.index->size(), context_.metric), SideValues(context_.index->size(), context_.metric)},
      routes_(resources.team),
      tallies_(resources.team) {
  context_.own_values = {&sides_[kWhite].values, &sides_[kBlack].values};
}

void SlabSolver::solve_strip(const Strip& strip, const std::function<void(const Wave&)>& write) {
  std::deque<WaveMemory> live;
  for (const Wave& wave : strip) {
    live.push_back(solve_wave(wave));
    write(wave);
    if (!is_written_by_waves(context_.index->numbering())) continue;
    live.back().records.clear();
    // The next wave reaches the one before this by a double step, and none before that.
    while (live.front().advance > wave.advance + 1) live.pop_front();
  }
}

probe::Statistics SlabSolver::statistics() const {
  Tally sum;
  for (const std::unique_ptr<Tally>& tally : tallies_.all()) {
    if (tally) sum.add(*tally);
  }
  const probe::Numbering& numbering = context_.index->numbering();
  return sum.statistics(numbering, [&](SlabId slab, Square row, Square lane) {
    probe::AxisSquares squares = context_.index->squares(slab);
    squares[numbering.row_axis()] = row;
    squares[numbering.lane_axis()] = lane;
    return squares;
  });
}

Subtable SlabSolver::solve_whole(std::shared_ptr<const SlabIndex> index, Color turn) && {
  std::vector<Arena> arenas;
  for (const Strip& strip : strips_) {
    for (const Wave& wave : strip) {
      for (Arena& arena : solve_wave(wave).planes) {
        if (arena.bytes() > 0) arenas.push_back(std::move(arena));
      }
    }
  }
  return {std::move(index), std::move(arenas), std::move(sides_[turn].values)};
}

SlabSolver::WaveMemory SlabSolver::solve_wave(const Wave& wave) {
  WaveMemory memory{wave.advance, resources_.new_arenas(), resources_.new_arenas()};
  resources_.team.for_each(wave.slices.size(), [&](std::size_t slice) { solve_slice(wave.slices[slice], memory); });
  return memory;
}

void SlabSolver::solve_slice(SlabRange slabs, WaveMemory& memory) {
  Slice slice{slabs, memory, {}, {blank_side(slabs, kWhite), blank_side(slabs, kBlack)}};
  for (const Stage& stage : stages_) {
    slice.stage = stage;
    sweep(resources_.kernels.seed_stage, slice, 0);
    sweep(resources_.kernels.close_stage, slice, run_plies(slice));
  }
  if (progress_) progress_(slabs.size() * (1 - slice.share_reported));
}

SliceSide SlabSolver::blank_side(SlabRange slabs, Color turn) const {
  SliceSide side{system::PageArray<SlabAgenda>(slabs.size()),
                 system::PageArray<SlabStage>(slabs.size()),
                 {system::PageArray<FrontierLosses>(slabs.size()), system::PageArray<FrontierLosses>(slabs.size())}};
  side.keeps_open = keeps_open_sets(context_.index->numbering().table(), context_.metric);
  if (context_.metric == probe::Metric::kDtz) {
    side.first_listed_win = side.first_in_planes = kFiftyMovePlies + 1;
    if (context_.is_for_listing) side.first_listed_win = 1;
    return side;
  }
  const SlabIndex& index = *context_.index;
  const probe::TableId& table = index.numbering().table();
  const Color other = opponent(turn);
  if (table.finished() || has_pawn_on(index, slabs, other, ~rank_squares(relative_rank(other, 1))))
    side.first_listed_win = side.first_in_planes = 1;
  if (!probe::omits_win_distances(table) ||
      has_pawn_on(index, slabs, turn, probe::squares_before_promotion(table.board, turn)))
    side.first_listed_win = 1;
  return side;
}

// Each ply, the losses are the positions whose moves all reach a win, and the wins are those with a move to a loss of
// the ply before. Returns the last ply.
Ply SlabSolver::run_plies(Slice& slice) {
  for (Ply ply = 1;;) {
    if (ply >> probe::kMostDistanceBits != 0) throw std::range_error("a distance is beyond what a table file can hold");
    const SweepResult losses = sweep(resources_.kernels.settle_losses, slice, ply);
    const SweepResult wins = sweep(resources_.kernels.settle_wins, slice, ply);
    // For dtz, the captures of ply 1 are settled before the loop starts and are not reported here. So ply 1 never
    // counts as idle.
    const bool idle = ply > 1 && !losses.settled_any && !wins.settled_any;
    if (idle && wins.next_due_ply == kNever) return ply;
    ply = idle ? wins.next_due_ply : ply + 1;
    if (!progress_ || idle || slice.slabs.size() < 1024 || stages_.size() > 1) continue;
    // About half the work of a large slice is in its first ten plies.
    const double share = ply / (ply + 10.0);
    progress_(slice.slabs.size() * (share - std::exchange(slice.share_reported, share)));
  }
}

SweepResult SlabSolver::sweep(Kernels::Pass pass, Slice& slice, Ply ply) {
  std::atomic<bool> settled_any = false;
  std::atomic<Ply> next_due_ply = kNever;
  resources_.for_each_part(slice.slabs, [&](SlabRange slabs) {
    const int thread = resources_.team.thread();
    const SweepWorker worker{routes_.own(context_), tallies_.own(), slice.memory.planes[thread],
                             slice.memory.records[thread]};
    const SweepResult part = pass({context_, sides_, slice.sides, slice.slabs.begin, worker, slabs, slice.stage, ply});
    if (part.settled_any && !settled_any) settled_any = true;
    for (Ply least = next_due_ply; part.next_due_ply < least;)
      next_due_ply.compare_exchange_weak(least, part.next_due_ply);
  });
  return {settled_any, next_due_ply};
}

}  // namespace antibase::generator
