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
// It is cut short once `may_go_on` says no.
BenchResult run_bench(int depth, const std::function<bool()>& may_go_on = {});

}  // namespace antibase
