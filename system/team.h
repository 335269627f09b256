// A fixed number of threads that share computation: tasks, and parallel loops within the tasks. A thread that finds no
// task helps with the loops of the others, so a task is split only when a core would otherwise be idle.
//
// It is apart from ThreadPool because the two need opposite things. A team has one thread for each core, and a thread
// that waits for its loop works on it, so that loops can nest. A pool's jobs may block, so it adds a thread for each.
// Keep work that blocks off a team: it would leave a core idle.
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

#include "system/thread.h"
#include "system/work_meter.h"

namespace antibase::system {

class Team {
 public:
  using Task = std::function<void()>;

  // A stretch of time that a thread spent on the loops of other threads' tasks.
  struct HelpPeriod {
    std::chrono::steady_clock::time_point start;
    std::chrono::steady_clock::time_point end;
  };

  // Whether loops are timed for `measure`, and help periods are recorded.
  enum class Metering : std::uint8_t { kOff, kOn };

  // No thread starts until `run` or `run_one`. Only one of those may be called, once. Without them, the caller of a
  // loop does all of it.
  explicit Team(int threads = 1, Metering metering = Metering::kOff);

  int threads() const { return threads_; }

  // The calling thread's number, which is below threads(). The thread that calls `run` or `run_one` is number 0.
  int thread() const;

  // Runs tasks on the calling thread and the others, and returns once `end` has been called and the running tasks are
  // over. If the system has fewer threads to give, those do all the work. Several threads may call `next_task` at once.
  // One that is given an empty task does not ask again until `announce_tasks`. Neither it nor a task may throw.
  void run(const std::function<Task()>& next_task);

  // Any thread may call these two, whether it is the team's or not.
  void announce_tasks();
  void end();

  // Runs one task on the calling thread, while the others help with its loops. Throws what the task throws.
  void run_one(const Task& task);

  // Calls work(index) for each index below `size`, starting them in rising order. Once a call has thrown no more start,
  // and the first exception is thrown again here. Loops may nest. Only the team's own threads may call it.
  template <class Work>
  void for_each(std::size_t size, const Work& work) {
    run_loop(size, std::cref(work), Grain::kCoarse);
  }

  // Like for_each, but it calls work(begin, end) for ranges of `part_size` that together cover the numbers below
  // `size`. A range should take some microseconds, and must not run a loop of this team.
  template <class Work>
  void for_each_part(std::size_t size, std::size_t part_size, const Work& work) {
    const auto do_part = [&](std::size_t part) { work(part * part_size, std::min((part + 1) * part_size, size)); };
    run_loop((size + part_size - 1) / part_size, std::cref(do_part), Grain::kFine);
  }

  // Runs the work on the calling thread, and times it. With metering off, its loops count as sequential work.
  WorkMeasure measure(const Task& work);

  // Empty unless metering is on. Read it only after `run` has returned.
  const std::vector<HelpPeriod>& help_periods(int thread) const { return workers_[thread].help_periods; }

 private:
  using Work = std::function<void(std::size_t)>;
  struct Loop;

  // A coarse loop is published to the other threads at once. A fine one is published only when some thread is idle.
  enum class Grain : std::uint8_t { kCoarse, kFine };

  // A loop's owner is the thread that called it.
  enum class Role : std::uint8_t { kOwner, kHelper };

  // The state of one thread, which no other touches while the team runs.
  struct alignas(64) Worker {
    const Loop* current_loop = nullptr;
    WorkMeter* meter = nullptr;
    std::vector<HelpPeriod> help_periods;
  };

  std::vector<Thread> start_helpers(const std::function<Task()>& next_task);
  void run_loop(std::size_t size, const Work& work, Grain grain);
  void take_items(Loop& loop, Role role);
  void publish(Loop& loop);
  void await_helpers(Loop& loop);
  bool help(std::unique_lock<std::mutex>& lock, const Loop* within);
  void idle(std::unique_lock<std::mutex>& lock, std::condition_variable& sleepers);
  void do_tasks(const std::function<Task()>& next_task);

  const int threads_;
  const bool is_metered_;
  std::vector<Worker> workers_;

  // Both are changed under the mutex, and also read without it. A spinning thread watches `changes_` for new work.
  alignas(64) std::atomic<int> idle_threads_ = 0;
  alignas(64) std::atomic<std::uint64_t> changes_ = 0;

  alignas(64) std::mutex mutex_;
  std::condition_variable free_threads_;
  std::condition_variable loop_owners_;
  std::vector<Loop*> loops_;  // the published ones, oldest first
  std::uint64_t announcements_ = 1;
  bool has_ended_ = false;
};

}  // namespace antibase::system
