// The solver that keeps only the open positions. docs/solver.md has the method.
#pragma once

#include <functional>
#include <memory>

#include "generator/plan/memory.h"
#include "generator/stream/checkpoint.h"
#include "generator/stream/slice_loader.h"

namespace antibase {

struct StreamJob {
  FileId solved;  // for dtz or dtw. The second reads the table's own wdl file
  int spawn_limit = kNoSpawnLimit;
  PageBudget budget{};
  double least_cubes_of_strip = kLeastCubesOfStrip;

  // Told each further share of the work that is done, from any thread. It may throw, to stop the work.
  std::function<void(double)> progress = [](double /*share*/) {};

  NewWriter new_writer{};  // with none, nothing is written
};

// Goes on from the checkpoint if there is a sound one, and saves to it as it falls due. It ends the files, but does not
// commit them. Throws FileError, WriteError and OutOfMemory.
Statistics solve_by_streaming(const StreamJob& job, Subtables& subtables, const Resources& resources, SpillStore& store,
                              Checkpoint& checkpoint);

}  // namespace antibase
