// The solvers' SIMD code, as tables of function pointers. Each solver's kernels/ folder is compiled three times, for
// AVX-512, for AVX2 and for any processor, and one version is chosen at run time. All give the same results, bit for
// bit.
//
// The tables are constants that last for the whole program. A kernel that allocates slabs may throw OutOfMemory.
#pragma once

#include <string_view>
#include <vector>

#include "generator/solver/block_work.h"
#include "generator/solver/solver_state.h"

namespace antibase::generator {

struct ExportKernels;
struct StreamKernels;

struct Kernels {
  using Pass = SweepResult (*)(const Sweep&);

  std::string_view name;

  // The passes of the slab solver. Threads may run one pass on different slabs at once, but it must be finished for the
  // whole slice before the next pass starts.
  Pass seed_stage;
  Pass settle_losses;
  Pass settle_wins;
  Pass close_stage;

  void (*pack_results)(const PackWork&, PackedResults&);
  void (*pack_distances)(const PackWork&, PackedDistances&);
  void (*pack_listing)(const PackWork&, PackedResults&, PackedDistances&);

  // The steps of loading a table. Each must be finished for the whole table before the next starts.
  void (*load_captures)(const LoadWork&);
  void (*load_results)(const LoadWork&, const StoredBlock&);
  void (*load_distances)(const LoadWork&, const StoredBlock&);
  void (*measure_wins)(const LoadWork&);
  void (*transpose_values)(const LoadWork&);
  void (*reorder_values)(const ReorderWork&);

  // These two replace load_results and load_distances when only the positions just after a promotion are loaded.
  void (*keep_stored)(StoredPlanes&, const StoredBlock&, SlabRange, Arena&);
  void (*gather_stored)(const LoadWork&, const StoredPlanes& results, const StoredPlanes* distances);

  // Merges the loaded values into the second argument, starting at its slab `first`. Each position keeps the value that
  // is worse for the side to move, since the other side chooses the promotion.
  void (*keep_worse)(const LoadWork&, SlabValues&, SlabId first, Arena&);

  const StreamKernels* stream;
  const ExportKernels* exporting;
};

// The versions of the kernels that this processor can run, the fastest first. The list is never empty.
std::vector<const Kernels*> supported_kernels();

namespace portable {
extern const Kernels kKernels;
extern const StreamKernels kStreamKernels;
extern const ExportKernels kExportKernels;
}  // namespace portable
namespace avx2 {
extern const Kernels kKernels;
extern const StreamKernels kStreamKernels;
extern const ExportKernels kExportKernels;
}  // namespace avx2
namespace avx512 {
extern const Kernels kKernels;
extern const StreamKernels kStreamKernels;
extern const ExportKernels kExportKernels;
}  // namespace avx512

}  // namespace antibase::generator
