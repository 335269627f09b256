// Runs the plies of one wave, over its open positions.
#pragma once

#include "generator/solver/resources.h"
#include "generator/stream/stream_kernels.h"

namespace antibase {

class PlyLoop {
 public:
  PlyLoop(const PlyWork& work, const Resources& resources)
      : work_(work), resources_(resources), workers_(resources.team) {}

  // Moves `ply` on to the next that has work, which is kNever at the end. Returns what it has settled.
  Tally run_ply(Ply& ply);

 private:
  bool sweep(bool (PlyWorker::*pass)(const PlyStep&, PageId), const PlyStep& step);
  Ply next_due_ply() const;

  const PlyWork work_;
  const Resources& resources_;
  PerThread<PlyWorker> workers_;
};

}  // namespace antibase
