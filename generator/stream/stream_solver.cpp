#include "generator/stream/stream_solver.h"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "generator/stream/orders.h"
#include "generator/stream/side_stream.h"

namespace antibase {
namespace {

constexpr double kShareOfASide = 0.35;

// About half the work of the ply loop is in its first ten plies.
double share_before(Ply ply) { return 0.2 * ply / (ply + 10.0); }

}  // namespace

StreamSolver::StreamSolver(const TableId& table, Resources resources, SpillStore& store, Progress progress)
    : resources_(std::move(resources)),
      store_(store),
      progress_(std::move(progress)),
      files_(table),
      index_(order_for_plies(table), resources_.team),
      grid_(index_.size()),
      state_(std::make_unique<StreamState>(grid_, store)) {}

template <class Work>
void StreamSolver::for_each_page(const Work& work) const {
  resources_.team.for_each_part(grid_.pages(), 1, [&](std::size_t page, std::size_t /*end*/) {
    if (page % 64 == 0) progress_(0);
    work(static_cast<PageId>(page));
  });
}

void StreamSolver::solve(Subtables& subtables, PageBudget budget, Checkpoint& checkpoint) {
  store_.set_budget(budget.afterwards);
  if (checkpoint.exists() && !checkpoint.load(*state_)) {
    state_.reset();
    state_ = std::make_unique<StreamState>(grid_, store_);
  }
  StreamState::Counters& counters = state_->counters;
  progress_((counters.sides_streamed * kShareOfASide) + share_before(counters.next_ply));
  while (counters.sides_streamed < 2) {
    store_.set_budget(budget.while_streaming);
    const Color mover = kColors[counters.sides_streamed++];
    add_statistics(state_->statistics, stream_side(index_, mover, state_->sides[mover], subtables, resources_,
                                                   [this](double share) { progress_(share * kShareOfASide); }));
    checkpoint.save_if_due(*state_);
  }
  store_.set_budget(budget.afterwards);
  for (Workers workers(resources_.team.threads()); !counters.has_ended;) {
    run_ply(workers);
    checkpoint.save_if_due(*state_);
  }
  for (OpenPositions& side : state_->sides) for_each_page([&](PageId page) { close_page(side, page); });
}

// The losses of a ply follow from the wins of the ply before, and the wins from the losses.
void StreamSolver::run_ply(Workers& workers) {
  StreamState::Counters& counters = state_->counters;
  const Ply ply = counters.next_ply;
  if (ply >> kMostDistanceBits != 0) throw std::range_error("a distance is beyond what a table file can hold");
  bool settled_any = false;
  for (const Color turn : kColors) settled_any |= sweep(workers, &PlyWorker::settle_losses, turn);
  for (const Color turn : kColors) {
    const bool wins_any = sweep(workers, &PlyWorker::settle_wins, turn);
    counters.wins_early[turn] |= wins_any && ply < 2;
    settled_any |= wins_any;
  }

  Tally sum;
  for (const std::unique_ptr<PlyWorker>& worker : workers) {
    if (worker) sum.add(std::exchange(worker->tally, {}));
  }
  add_statistics(state_->statistics, statistics_of_cubes(sum, index_));

  // The positions that are not open are settled by ply 2, which may lose others on ply 3.
  const bool is_idle = !settled_any && ply >= 3;
  counters.has_ended = is_idle && !awaits_cursed_ply();
  counters.next_ply = is_idle && !counters.has_ended ? kCursedPly : ply + 1;
  progress_(share_before(counters.next_ply) - share_before(ply));
}

bool StreamSolver::sweep(Workers& workers, bool (PlyWorker::*pass)(const PlyStep&, PageId), Color turn) {
  const PlyStep step{turn, state_->counters.next_ply, state_->counters.wins_early[opponent(turn)]};
  std::atomic<bool> settled_any = false;
  for_each_page([&](PageId page) {
    std::unique_ptr<PlyWorker>& worker = workers[resources_.team.thread()];
    if (!worker) worker = resources_.kernels.stream->new_ply_worker(index_, state_->sides);
    if (((*worker).*pass)(step, page) && !settled_any) settled_any = true;
  });
  return settled_any;
}

bool StreamSolver::awaits_cursed_ply() const {
  return std::ranges::any_of(state_->sides, [](OpenPositions& side) {
    return std::ranges::any_of(side.lists, [](PageLists& lists) {
      return !lists.of(Opening::kWonLate).empty() || !lists.of(Opening::kLosableLate).empty();
    });
  });
}

std::unique_ptr<BlockPacker> StreamSolver::new_packer() const {
  return resources_.kernels.stream->new_block_packer(index_, state_->sides, files_);
}

}  // namespace antibase
