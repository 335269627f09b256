// One solver at work on a table, joined to the writer of its files.
#pragma once

#include <functional>
#include <memory>

#include "generator/plan/plan.h"
#include "generator/storage/subtables.h"
#include "generator/storage/table_writer.h"
#include "generator/stream/spill_store.h"

namespace antibase {

// What all the builds of a plan share.
struct BuildMeans {
  const BuildRequest& request;
  Subtables& subtables;
  ScratchPool<BlockEncoder>& encoders;
  SpareMemory& spare;
};

struct SolvingWork {
  BuildMeans means;
  const Job& job;
  const Solve& solve;
  Resources resources;
  std::function<void(double)> progress;  // told each further share of the work that is done

  // A file that is not wanted is null.
  const AtomicFile* results;
  const AtomicFile* distances;
};

class Solving {
 public:
  virtual ~Solving() = default;

  virtual std::size_t strips() const = 0;

  // Threads may solve different strips at once.
  virtual void solve_strip(std::size_t strip) = 0;

  // Ends the files.
  virtual void finish() = 0;
};

// With the solver that the plan has chosen. The slab solver loads what the table leads to here.
std::unique_ptr<Solving> start_solving(SolvingWork work);

}  // namespace antibase
