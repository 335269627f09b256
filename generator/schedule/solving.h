// One interface to both solvers. It connects a solver to the writer of the table's files.
#pragma once

#include <functional>
#include <memory>

#include "generator/plan/plan.h"
#include "generator/storage/subtables.h"
#include "generator/storage/table_writer.h"
#include "generator/stream/spill_store.h"

namespace antibase::generator {

// What all the solves of a plan share. It owns none of it.
struct BuildServices {
  const BuildRequest& request;
  Subtables& subtables;
  system::ScratchPool<BlockEncoder>& encoders;
  SpareMemory& spare;
};

struct SolvingWork {
  BuildServices means;
  const Job& job;
  const Solve& solve;
  Resources resources;
  std::function<void(double)> progress;  // is told each further fraction of the work that is done

  // The wdl file, and the dtz or dtw file. One that is not wanted is null. The caller owns them, and commits them.
  const system::AtomicFile* results;
  const system::AtomicFile* distances;
};

// Call solve_strip for each strip, and then `finish`. These and start_solving throw FileError for a subtable,
// WriteError and OutOfMemory.
class Solving {
 public:
  virtual ~Solving() = default;

  virtual std::size_t strips() const = 0;

  // Threads may solve different strips at once.
  virtual void solve_strip(std::size_t strip) = 0;

  // Writes the ends of the files.
  virtual void finish() = 0;
};

// Starts the solver that the plan has chosen. The slab solver loads its subtables in this call, and the stream solver
// in solve_strip.
std::unique_ptr<Solving> start_solving(SolvingWork work);

}  // namespace antibase::generator
