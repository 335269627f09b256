// Measures the work and the span (the critical path) of a computation. Their ratio is the most that threads could speed
// it up.
#pragma once

#include <chrono>
#include <cstdint>

namespace antibase::system {

struct WorkMeasure {
  using Duration = std::chrono::steady_clock::duration;

  Duration work{};  // on all threads together
  Duration span{};  // of the longest chain of steps that had to follow one another

  // The number of parallel loops on the critical path. Each costs a wait for its threads.
  std::uint64_t loops = 0;

  // Adds work that ran after this.
  void add_after(const WorkMeasure& later) {
    work += later.work;
    span += later.span;
    loops += later.loops;
  }

  // Adds work that could run in parallel with this.
  void add_beside(const WorkMeasure& other) {
    work += other.work;
    if (other.span <= span) return;
    span = other.span;
    loops = other.loops;
  }
};

// A stopwatch for one thread, which starts when it is made.
class WorkMeter {
 public:
  // The time from `pause` to `resume` is not counted. The measure that `resume` is given is added in its place.
  void pause() {
    const WorkMeasure::Duration elapsed = std::chrono::steady_clock::now() - resumed_;
    measure_.add_after({elapsed, elapsed});
  }

  void resume(const WorkMeasure& meanwhile) {
    measure_.add_after(meanwhile);
    resumed_ = std::chrono::steady_clock::now();
  }

  WorkMeasure stop() {
    pause();
    return measure_;
  }

 private:
  WorkMeasure measure_;
  std::chrono::steady_clock::time_point resumed_ = std::chrono::steady_clock::now();
};

}  // namespace antibase::system
