#include "system/thread.h"

#include <algorithm>
#include <system_error>

#include "system/machine.h"

namespace antibase::system {

std::vector<Thread> start_threads(int first, int end, const std::function<void(int)>& work) {
  std::vector<Thread> threads;
  if (first >= end) return threads;
  end = std::min(end, first + most_threads());
  try {
    for (int number = first; number < end; ++number) threads.emplace_back([work, number] { work(number); });
  } catch (const std::system_error&) {
    return threads;
  }
  return threads;
}

}  // namespace antibase::system
