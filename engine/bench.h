// The benchmark: a search of fixed positions to a fixed depth. Its node count changes only when the search or the
// weights do, so it shows whether an edit has changed the engine's behaviour.
#pragma once

#include <cstdint>

#include "engine/search/search_report.h"

namespace antibase::engine {

inline constexpr int kBenchDepth = 9;

struct BenchResult {
  std::uint64_t nodes = 0;
  system::Milliseconds elapsed{0};
};

// Searches on an engine of its own, with one thread and no tables. If `may_go_on` returns false, the searches are cut
// short, and the count is too low.
BenchResult run_bench(int depth, const std::function<bool()>& may_go_on = {});

}  // namespace antibase::engine
