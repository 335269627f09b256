// A search of some positions to a fixed depth, whose count of nodes changes only when the search does.
#pragma once

#include <cstdint>

#include "engine/search/search_report.h"

namespace antibase {

inline constexpr int kBenchDepth = 9;

struct BenchResult {
  std::uint64_t nodes = 0;
  Milliseconds elapsed{0};
};

// With one thread and no tables, whatever any other engine's options are.
BenchResult run_bench(int depth);

}  // namespace antibase
