// For kernels: code that is compiled once for each instruction set, in a namespace named after it.
//
// The instruction set is turned on by pragma, after a header's own includes, and not by a compiler flag. A flag would
// also apply to the inline functions that the rest of the program shares, and the linker might keep that copy.
#pragma once

#define ANTIBASE_PRAGMA_TEXT(text) _Pragma(#text)
#define ANTIBASE_PRAGMA(text) ANTIBASE_PRAGMA_TEXT(text)

#ifdef ANTIBASE_AVX512
#define ANTIBASE_TARGET avx512
#define ANTIBASE_TARGET_NAME "avx512"
#define ANTIBASE_FEATURES \
  "avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni"
#elif defined(ANTIBASE_AVX2)
#define ANTIBASE_TARGET avx2
#define ANTIBASE_TARGET_NAME "avx2"
#define ANTIBASE_FEATURES "avx2,bmi,bmi2,lzcnt,popcnt"
#else
#define ANTIBASE_TARGET portable
#define ANTIBASE_TARGET_NAME "portable"
#endif

#ifndef ANTIBASE_FEATURES
#define ANTIBASE_BEGIN_TARGET
#define ANTIBASE_END_TARGET
#elif defined(__clang__)
#include <immintrin.h>
#define ANTIBASE_BEGIN_TARGET \
  ANTIBASE_PRAGMA(clang attribute push(__attribute__((target(ANTIBASE_FEATURES))), apply_to = function))
#define ANTIBASE_END_TARGET ANTIBASE_PRAGMA(clang attribute pop)
#else
#include <immintrin.h>
#define ANTIBASE_BEGIN_TARGET ANTIBASE_PRAGMA(GCC push_options) ANTIBASE_PRAGMA(GCC target(ANTIBASE_FEATURES))
#define ANTIBASE_END_TARGET ANTIBASE_PRAGMA(GCC pop_options)
#endif

#define ANTIBASE_INLINE [[gnu::always_inline]] inline
#define ANTIBASE_UNROLL _Pragma("GCC unroll 8")
