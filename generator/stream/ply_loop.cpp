#include "generator/stream/ply_loop.h"

#include "generator/stream/passes.h"

namespace antibase::generator {

// The losses of a ply follow from the wins of the ply before, and the wins from the losses.
Tally PlyLoop::run_ply(Ply& ply) {
  if (ply >> probe::kMostDistanceBits != 0) throw std::range_error("a distance is beyond what a table file can hold");
  bool settled_any = false;
  for (const Color turn : kColors) settled_any |= sweep(&PlyWorker::settle_losses, {turn, ply});
  for (const Color turn : kColors) settled_any |= sweep(&PlyWorker::settle_wins, {turn, ply});

  // For dtz, positions that are not open are won as late as ply 2, which can make open ones lose on ply 3. So the loop
  // always runs that far.
  ply = settled_any || ply < 3 ? ply + 1 : next_due_ply();

  Tally sum;
  for (const std::unique_ptr<PlyWorker>& worker : workers_.all()) {
    if (worker) sum.add(std::exchange(worker->tally, {}));
  }
  return sum;
}

bool PlyLoop::sweep(bool (PlyWorker::*pass)(const PlyStep&, PageId), const PlyStep& step) {
  std::atomic<bool> settled_any = false;
  const PageGrid grid = work_.sides[step.turn].states.grid;
  for_each_page_of({0, grid.cubes()}, grid, resources_, [&](CubeRange cubes) {
    PlyWorker& worker = workers_.own_from([this] { return resources_.kernels.stream->new_ply_worker(work_); });
    if ((worker.*pass)(step, grid.page_of(cubes.begin)) && !settled_any) settled_any = true;
  });
  return settled_any;
}

Ply PlyLoop::next_due_ply() const {
  Ply next = kNever;
  for (const OpenPositions& side : work_.sides) {
    for (const PageLists& lists : side.lists) next = std::min(next, lists.agenda.next_ply());
  }
  return next;
}

}  // namespace antibase::generator
