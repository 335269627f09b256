// Carries out a plan: loads what each table leads to, solves it, and writes its files.
#pragma once

#include <cstddef>
#include <functional>

#include "generator/plan/plan.h"
#include "generator/solver/kernels.h"

namespace antibase {

struct BuildProgress {
  TableId table;  // one that is under way
  std::size_t tables_done = 0;
  double share_done = 0;
  bool waiting = false;  // for another process that is building the table
};

// Called often, from any thread but never from two at once. It may throw, to stop the work.
using ProgressObserver = std::function<void(const BuildProgress&)>;

// Whatever ends it early, the finished files stay and no other is left.
// Throws WriteError, FileError for a subtable, and OutOfMemory.
void build(const Plan& plan, const Kernels& kernels, const ProgressObserver& observer = {});

}  // namespace antibase
