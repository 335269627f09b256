// Threads that run tasks side by side. One that finds no task helps with the loops inside the others' tasks, so a task
// is split only where a core would idle.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "system/work_meter.h"

namespace antibase {

class Team {
 public:
  using Task = std::function<void()>;

  // A time in which a thread helped with others' loops.
  struct Stint {
    std::chrono::steady_clock::time_point start;
    std::chrono::steady_clock::time_point end;
  };

  enum class Metering : std::uint8_t { kOff, kOn };

  // A team of one thread runs loops without `run`.
  explicit Team(int threads = 1, Metering metering = Metering::kOff);

  int threads() const { return threads_; }

  // The caller's number. Those from threads() up are for the chores.
  int thread() const;

  // Starts the threads, and returns once `end` has been called and all tasks and chores are over. `next_task` gives a
  // task, or none until the next `announce_tasks`. It is called from any thread. No task or chore may throw.
  void run(const std::function<Task()>& next_task);
  void announce_tasks();
  void end();

  // For work that mostly waits, as for a disk. Further threads do it, so that the team's cores go on with tasks.
  void add_chore(Task chore);

  // Calls work(index) for each index below `size`, in rising order of starting. After an exception no more work starts,
  // and the first is thrown again. Loops may nest.
  template <class Work>
  void for_each(std::size_t size, const Work& work) {
    run_loop(size, std::cref(work), Grain::kCoarse);
  }

  // Calls work(begin, end) for parts that make up the numbers below `size`. Each should take microseconds, and have no
  // loop of the team's inside it.
  template <class Work>
  void for_each_part(std::size_t size, std::size_t part_size, const Work& work) {
    const auto do_part = [&](std::size_t part) { work(part * part_size, std::min((part + 1) * part_size, size)); };
    run_loop((size + part_size - 1) / part_size, std::cref(do_part), Grain::kFine);
  }

  // Runs the work on this thread. With metering off, its loops count as if no thread could share them.
  WorkMeasure measure(const Task& work);

  // Recorded while metering is on, and to be read after `run`.
  const std::vector<Stint>& stints(int thread) const { return seats_[thread].stints; }

 private:
  using Work = std::function<void(std::size_t)>;
  struct Loop;

  // A fine loop is shown to the others only while some are idle, so a busy team takes no lock for it.
  enum class Grain : std::uint8_t { kCoarse, kFine };

  struct alignas(64) Seat {
    const Loop* inside = nullptr;
    WorkMeter* meter = nullptr;
    std::vector<Stint> stints;
  };

  void run_loop(std::size_t size, const Work& work, Grain grain);
  void take_items(Loop& loop, bool is_owner);
  void publish(Loop& loop);
  void await_helpers(Loop& loop);
  bool help(std::unique_lock<std::mutex>& lock, const Loop* within);
  void idle(std::unique_lock<std::mutex>& lock, std::condition_variable& sleepers);
  void do_tasks(const std::function<Task()>& next_task);
  void do_chores();

  const int threads_;
  const int chore_threads_;
  const bool is_metered_;
  std::vector<Seat> seats_;

  // Both are changed under the mutex, and also read without it.
  alignas(64) std::atomic<int> idle_threads_ = 0;
  alignas(64) std::atomic<std::uint64_t> changes_ = 0;

  alignas(64) std::mutex mutex_;
  std::condition_variable free_threads_;
  std::condition_variable loop_owners_;
  std::condition_variable chore_doers_;
  std::vector<Loop*> loops_;  // the oldest first
  std::vector<Task> chores_;
  std::uint64_t announcements_ = 1;
  bool has_chore_threads_ = false;
  bool has_ended_ = false;
};

}  // namespace antibase
