// A parallel loop, for a caller that has no Team of its own.
#pragma once

#include <algorithm>
#include <cstddef>

#include "system/team.h"

namespace antibase::system {

// Calls work(index, thread) for each index below `size`, starting them in rising order. `thread` is below `threads`,
// and no two calls that run at once have the same. If the system has fewer threads to give, those do all the work.
// Once a call has thrown no more start, and the first exception is thrown again here.
template <class Work>
void parallel_for(std::size_t size, int threads, const Work& work) {
  Team team(std::max(1, static_cast<int>(std::min<std::size_t>(threads, size))));
  team.run_one([&] { team.for_each(size, [&](std::size_t index) { work(index, team.thread()); }); });
}

}  // namespace antibase::system
