// Measures how far a piece of work could be shared among threads.
#pragma once

#include <chrono>
#include <cstdint>

namespace antibase {

struct WorkMeasure {
  using Duration = std::chrono::steady_clock::duration;

  Duration work{};  // on all threads together
  Duration span{};  // of the longest chain of steps that had to follow one another

  // The parallel loops on that chain. Each would have to wait for its threads.
  std::uint64_t loops = 0;

  void add_after(const WorkMeasure& later) {
    work += later.work;
    span += later.span;
    loops += later.loops;
  }

  void add_beside(const WorkMeasure& other) {
    work += other.work;
    if (other.span <= span) return;
    span = other.span;
    loops = other.loops;
  }
};

// For one thread. It runs from when it is made.
class WorkMeter {
 public:
  // Leaves out the time until `resume`, which is told what was done meanwhile.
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

}  // namespace antibase
