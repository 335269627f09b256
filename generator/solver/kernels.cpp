#include "generator/solver/kernels.h"

#include "system/instruction_sets.h"

namespace antibase::generator {

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> kernels;
#ifdef __x86_64__
  if (system::has_avx512()) kernels.push_back(&avx512::kKernels);
  if (system::has_avx2()) kernels.push_back(&avx2::kKernels);
#endif
  kernels.push_back(&portable::kKernels);
  return kernels;
}

}  // namespace antibase::generator
