// A parallel loop that exceptions may leave.
#pragma once

#include <omp.h>

#include <atomic>
#include <cstddef>
#include <exception>

namespace antibase {

// Calls work(index, thread) for each index below `size`, in rising order of starting, with thread < `threads`.
// After an exception no more work starts, and the first is thrown again.
template <class Work>
void parallel_for(std::size_t size, int threads, const Work& work) {
  if (threads == 1 || size <= 1) {
    for (std::size_t index = 0; index < size; ++index) work(index, 0);
    return;
  }
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads) default(shared)
  try {
    for (std::size_t index = next++; index < size; index = next++) work(index, omp_get_thread_num());
  } catch (...) {
    next = size;
    if (!failed.test_and_set()) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace antibase
