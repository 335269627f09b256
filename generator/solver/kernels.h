// The vector code, which exists once for each instruction set. All give the same results, bit for bit.
#pragma once

#include <string_view>
#include <vector>

#include "generator/solver/block_work.h"
#include "generator/solver/solver_state.h"

namespace antibase {

struct StreamKernels;

struct Kernels {
  using Pass = SweepResult (*)(const Sweep&);

  std::string_view name;

  // Each must be finished for the whole slice before the next starts.
  Pass seed_stage;
  Pass settle_losses;
  Pass settle_wins;
  Pass close_stage;

  void (*pack_results)(const PackWork&, PackedResults&);
  void (*pack_distances)(const PackWork&, PackedDistances&);

  // The steps of loading a table. Each must be finished for the whole table before the next starts.
  void (*load_captures)(const LoadWork&);
  void (*load_results)(const LoadWork&, const StoredBlock&);
  void (*load_distances)(const LoadWork&, const StoredBlock&);
  void (*measure_wins)(const LoadWork&);
  void (*transpose_values)(const LoadWork&);
  void (*reorder_values)(const ReorderWork&);

  // For the positions just after a promotion, these two take the place of the two that read blocks.
  void (*keep_stored)(StoredPlanes&, const StoredBlock&, SlabRange, Arena&);
  void (*gather_stored)(const LoadWork&, const StoredPlanes& results, const StoredPlanes* distances);

  // Leaves in the second argument, from its slab `first` on, whichever values are worse for the side to move.
  void (*keep_worse)(const LoadWork&, SlabValues&, SlabId first, Arena&);

  const StreamKernels* stream;
};

// Those that this processor can run, the fastest first.
std::vector<const Kernels*> supported_kernels();

namespace portable {
extern const Kernels kKernels;
extern const StreamKernels kStreamKernels;
}  // namespace portable
namespace avx2 {
extern const Kernels kKernels;
extern const StreamKernels kStreamKernels;
}  // namespace avx2
namespace avx512 {
extern const Kernels kKernels;
extern const StreamKernels kStreamKernels;
}  // namespace avx512

}  // namespace antibase
