// A parallel loop that exceptions may leave.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

#include "system/thread.h"

namespace antibase {

// Calls work(index, thread) for each index below `size`, in rising order of starting, with thread < `threads`.
// After an exception no more work starts, and the first is thrown again.
template <class Work>
void parallel_for(std::size_t size, int threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  run_on_threads(static_cast<int>(std::min<std::size_t>(threads, size)), [&](int thread) {
    try {
      for (std::size_t index = next++; index < size; index = next++) work(index, thread);
    } catch (...) {
      next = size;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace antibase
