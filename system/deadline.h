// Deadlines, on a monotonic clock.
#pragma once

#include <chrono>

namespace antibase::system {

using Milliseconds = std::chrono::milliseconds;
using SteadyClock = std::chrono::steady_clock;
using Deadline = SteadyClock::time_point;

// Rounds up to a whole millisecond.
inline Milliseconds time_of(double seconds) {
  return std::chrono::ceil<Milliseconds>(std::chrono::duration<double>(seconds));
}

inline Deadline deadline_in(Milliseconds time) { return SteadyClock::now() + time; }

}  // namespace antibase::system
