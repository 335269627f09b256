// Background tasks, which keep running after their request has been answered, while the page polls their state. Task
// and TaskThread are thread-safe.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>

#include "analysis/analyst.h"
#include "app/server/api.h"
#include "app/settings.h"
#include "system/deadline.h"
#include "system/thread_pool.h"

namespace antibase::app {

// A search gets one thread fewer than the settings allow, to leave a core for probes and the browser.
inline int search_threads(const Settings& settings) { return std::max(1, settings.threads() - 1); }

inline analysis::Analyst analyst_for(const Settings& settings) {
  return {settings.folders(), search_threads(settings)};
}

struct TaskLimits {
  // The time that the task waits for its turn does not count.
  system::Milliseconds longest;

  // The task stops if nobody has polled its state for this long.
  system::Milliseconds longest_unwatched = longest;
};

class Task {
 public:
  explicit Task(TaskLimits limits) : limits_(limits) {}

  const std::string& id() const { return id_; }

  // Returns false once the task has ended, has been stopped, or has passed one of its limits.
  bool may_go_on();
  analysis::StopCondition stop_condition() {
    return {.may_go_on = [this] { return may_go_on(); }, .flag = &stop_};
  }

  // Does the work unless the task has been stopped, and then ends the task. `work` returns true if it finished, and
  // false if it was stopped. If it throws, the task fails with that message.
  void run(const Settings& settings, const std::function<bool(Task&)>& work);

  // Ends a task that will not be run.
  void end(const std::string& phase, const std::string& error);

  void stop() { stop_ = true; }

  // Replaces the findings that state() reports.
  void publish(Json findings);

  // Returns the findings, with `id`, `seconds`, `error` and `phase` (running, done, stopped or failed). Each call
  // counts as a poll for `longest_unwatched`.
  Json state();

 private:
  const std::string id_ = random_id();
  const TaskLimits limits_;
  const system::SteadyClock::time_point start_ = system::SteadyClock::now();
  std::atomic<bool> stop_ = false;

  std::mutex mutex_;
  system::SteadyClock::time_point watched_at_ = start_;
  system::Deadline deadline_ = system::Deadline::max();
  std::optional<system::SteadyClock::time_point> end_;
  std::string phase_ = "running";
  std::string error_;
  Json findings_ = Json::object();
};

// Runs one task at a time on its own thread. Starting a task stops the previous one.
class TaskThread {
 public:
  explicit TaskThread(const Settings& settings) : settings_(settings) {}
  ~TaskThread() { stop(""); }
  TaskThread(const TaskThread&) = delete;
  TaskThread& operator=(const TaskThread&) = delete;

  // Queues the work for Task::run, and returns at once.
  std::shared_ptr<Task> start(TaskLimits limits, Json first_findings, std::function<bool(Task&)> work);

  // Does the job once the tasks so far have ended.
  void afterwards(std::function<void()> job) { worker_.post(std::move(job)); }

  // Stops the latest task, if it has this id or if `id` is empty.
  void stop(const std::string& id);

  // Returns the state of the latest task. If there has been none, the phase is "none".
  Json state();

 private:
  const Settings& settings_;
  std::mutex mutex_;
  std::shared_ptr<Task> latest_;

  // Declared last, so that the thread is joined before the members that it uses are destroyed.
  system::WorkerThread worker_;
};

}  // namespace antibase::app
