// The solver that keeps only the open positions. It gives wdl and dtz. docs/solver.md has the method.
#pragma once

#include <functional>
#include <memory>

#include "generator/plan/memory.h"
#include "generator/storage/subtables.h"
#include "generator/stream/checkpoint.h"
#include "generator/stream/stream_kernels.h"

namespace antibase {

// All of it throws FileError, WriteError and OutOfMemory.
class StreamSolver {
 public:
  // Told each further share of the work that is done, from any thread. It may throw, to stop the work.
  using Progress = std::function<void(double)>;

  StreamSolver(const TableId& table, Resources resources, SpillStore& store, Progress progress);

  // Goes on from the checkpoint if there is a sound one, and saves to it as it falls due.
  void solve(Subtables& subtables, PageBudget budget, Checkpoint& checkpoint);

  // The rest is for a table that is solved.
  const Statistics& statistics() const { return state_->statistics; }

  // For one thread, and to be destroyed before the solver.
  std::unique_ptr<BlockPacker> new_packer() const;

 private:
  using Workers = std::vector<std::unique_ptr<PlyWorker>>;

  void run_ply(Workers& workers);
  bool sweep(Workers& workers, bool (PlyWorker::*pass)(const PlyStep&, PageId), Color turn);
  bool awaits_cursed_ply() const;

  template <class Work>
  void for_each_page(const Work& work) const;

  Resources resources_;
  SpillStore& store_;
  Progress progress_;
  Numbering files_;
  CubeIndex index_;
  PageGrid grid_;
  std::unique_ptr<StreamState> state_;
};

}  // namespace antibase
