#include "generator/solver/kernels.h"

namespace antibase::generator {

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> kernels;
#ifdef __x86_64__
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("lzcnt") &&
                        __builtin_cpu_supports("popcnt");
  if (has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
      __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("gfni")) {
    kernels.push_back(&avx512::kKernels);
  }
  if (has_avx2) kernels.push_back(&avx2::kKernels);
#endif
  kernels.push_back(&portable::kKernels);
  return kernels;
}

}  // namespace antibase::generator
