// Work that goes on after its request has been answered, while the page asks how it stands. All of it is thread-safe.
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

// A task's searches leave a core for the probes and the browser.
inline analysis::Analyst analyst_for(const Settings& settings) {
  return {settings.folders(), std::max(1, settings.threads() - 1)};
}

struct TaskLimits {
  system::Milliseconds longest;

  // It stops once nobody has asked after it for this long.
  system::Milliseconds longest_unwatched = longest;
};

class Task {
 public:
  explicit Task(TaskLimits limits) : limits_(limits) {}

  const std::string& id() const { return id_; }

  // False once it is stopped, or has passed a limit.
  bool may_go_on();
  analysis::StopCondition stop_condition() {
    return {.may_go_on = [this] { return may_go_on(); }, .flag = &stop_};
  }

  void stop() { stop_ = true; }

  // Replaces what it has found so far.
  void publish(Json findings);

  // The findings, with `id`, `seconds`, `error` and `phase`: running, done, stopped or failed.
  Json state();

 private:
  friend class TaskThread;

  void end(const std::string& phase, const std::string& error);

  const std::string id_ = random_id();
  const TaskLimits limits_;
  const system::SteadyClock::time_point start_ = system::SteadyClock::now();
  std::atomic<bool> stop_ = false;

  std::mutex mutex_;
  system::SteadyClock::time_point watched_at_ = start_;
  std::optional<system::SteadyClock::time_point> end_;
  std::string phase_ = "running";
  std::string error_;
  Json findings_ = Json::object();
};

// Does one task at a time. A new one stops the one before.
class TaskThread {
 public:
  explicit TaskThread(const Settings& settings) : settings_(settings) {}
  ~TaskThread() { stop(""); }
  TaskThread(const TaskThread&) = delete;
  TaskThread& operator=(const TaskThread&) = delete;

  // The work returns whether it is complete. What it throws fails the task.
  std::shared_ptr<Task> start(TaskLimits limits, Json first_findings, std::function<bool(Task&)> work);

  // Does the job once the tasks so far have ended.
  void afterwards(std::function<void()> job) { worker_.post(std::move(job)); }

  // The latest, if it has this id or none is given.
  void stop(const std::string& id);

  // Of the latest. Before the first, its phase is "none".
  Json state();

 private:
  const Settings& settings_;
  std::mutex mutex_;
  std::shared_ptr<Task> latest_;

  // Last, so that it ends before anything that it uses.
  system::WorkerThread worker_;
};

}  // namespace antibase::app
