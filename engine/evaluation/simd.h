// Chooses at run time between the portable, AVX2 and AVX-512 versions of a piece of code.
#pragma once

#include <cstdint>

namespace antibase::engine {

enum class SimdLevel : std::uint8_t { kPortable, kAvx2, kAvx512 };

inline SimdLevel best_simd_level() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512bw")) return SimdLevel::kAvx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return SimdLevel::kAvx2;
#endif
  return SimdLevel::kPortable;
}

template <class Work>
[[gnu::flatten, gnu::noinline]] auto run_portably(const Work& work) {
  return work.template operator()<16>();
}

#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,lzcnt,popcnt")]] auto run_with_avx2(const Work& work) {
  return work.template operator()<32>();
}

template <class Work>
[[gnu::flatten, gnu::target("avx512bw,avx512vl,avx512dq,avx512vpopcntdq,bmi,bmi2,lzcnt,popcnt")]] auto run_with_avx512(
    const Work& work) {
  return work.template operator()<64>();
}
#endif

// Calls `work`, a lambda whose template parameter is the size of a vector register in bytes. All that it calls is
// inlined, and so is compiled separately for each level. The processor must support the level.
template <class Work>
auto run_with_simd([[maybe_unused]] SimdLevel simd, const Work& work) {
#ifdef __x86_64__
  if (simd == SimdLevel::kAvx512) return run_with_avx512(work);
  if (simd == SimdLevel::kAvx2) return run_with_avx2(work);
#endif
  return run_portably(work);
}

}  // namespace antibase::engine
