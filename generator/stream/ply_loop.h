// The stream solver's ply loop, which runs over the open positions of one wave. A move to a position that is not open
// was accounted for when the open positions were found.
#pragma once

#include "generator/solver/resources.h"
#include "generator/stream/stream_kernels.h"

namespace antibase::generator {

// It is called from one thread, and spreads each pass over the team. `resources` must outlive it.
class PlyLoop {
 public:
  PlyLoop(const PlyWork& work, const Resources& resources)
      : work_(work), resources_(resources), workers_(resources.team) {}

  // Runs one ply, and returns the counts of what it settled. It advances `ply` to the next one that has work, or to
  // kNever at the end. Throws std::range_error if the ply is too high for a table file.
  Tally run_ply(Ply& ply);

 private:
  bool sweep(bool (PlyWorker::*pass)(const PlyStep&, PageId), const PlyStep& step);
  Ply next_due_ply() const;

  const PlyWork work_;
  const Resources& resources_;
  PerThread<PlyWorker> workers_;
};

}  // namespace antibase::generator
