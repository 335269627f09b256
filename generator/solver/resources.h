// The means for one piece of work.
#pragma once

#include <vector>

#include "generator/solver/kernels.h"
#include "generator/solver/slab_memory.h"
#include "generator/solver/solver_state.h"

namespace antibase {

struct Resources {
  const Kernels& kernels;
  MemoryPool& memory;
  int threads = 1;

  // One for each thread. The context must outlive them.
  std::vector<Worker> make_workers(const ExitContext& context) const {
    std::vector<Worker> workers;
    workers.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) workers.push_back({Arena(memory), Routes(context)});
    return workers;
  }
};

// Takes the memory that the workers' results lie in.
inline std::vector<Arena> arenas_of(std::vector<Worker>& workers) {
  std::vector<Arena> arenas;
  arenas.reserve(workers.size());
  for (Worker& worker : workers) arenas.push_back(std::move(worker.arena));
  return arenas;
}

}  // namespace antibase
