// A record of a build's tasks, in the Trace Event format. docs/cluster.md lists its fields. Thread-safe.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "generator/plan/plan.h"
#include "system/team.h"

namespace antibase::generator {

class Trace {
 public:
  using Time = std::chrono::steady_clock::time_point;

  struct Task {
    std::string_view kind;  // load, solve, finish or commit
    std::size_t solve;      // an index into Plan::solves
    int thread;
    Time start;
    Time end;
    system::WorkMeasure measure;
  };

  void add(const Task& task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(task);
  }

  // Completes the record. Call it once, when no task is running, and before `json`.
  void end(const system::Team& team, std::uint64_t peak_slab_bytes);

  std::string json(const Plan& plan) const;

 private:
  const Time start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::vector<Task> tasks_;
  std::vector<std::vector<system::Team::HelpPeriod>> help_periods_;  // by thread
  std::uint64_t peak_slab_bytes_ = 0;
};

}  // namespace antibase::generator
