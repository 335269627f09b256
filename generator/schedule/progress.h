// Adds up how far a plan's solves have come, and reports it to an observer.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

#include "generator/plan/plan.h"

namespace antibase::generator {

struct BuildProgress {
  probe::TableId table;  // one of the tables that are being built
  std::size_t tables_done = 0;
  double share_done = 0;
  bool waiting = false;  // it is waiting for another process that is building the table
};

// Called often, from any thread but never from two at once. It may throw, to stop the work.
using ProgressObserver = std::function<void(const BuildProgress&)>;

// Thread-safe. The plan and the observer must outlive it. Whatever the observer throws passes to the caller.
class Progress {
 public:
  Progress(const Plan& plan, const ProgressObserver& observer)
      : plan_(plan), observer_(observer), shares_(plan.solves.size()), all_seconds_(plan.core_seconds()) {}

  // Adds a fraction of one solve's work. The observer is called only if kPause has passed since it was last called.
  void add(std::size_t solve, double share) {
    if (share > 0) shares_[solve].more.fetch_add(static_cast<std::uint32_t>(share * kWhole), std::memory_order_relaxed);
    if (Clock::now() >= next_report_.load(std::memory_order_relaxed)) report(solve, Event::kWorking);
  }

  enum class Event : std::uint8_t { kWorking, kWaiting, kCommitted };

  void report(std::size_t solve, Event event) {
    const std::scoped_lock lock(mutex_);
    next_report_ = Clock::now() + kPause;
    const Solve& planned = plan_.solves[solve];
    Share& share = shares_[solve];
    const std::uint32_t left = kWhole - share.counted;
    const std::uint32_t more = event == Event::kCommitted ? left : std::min(share.more.exchange(0), left);
    share.counted += more;
    seconds_done_ += planned.seconds * more / kWhole;
    const Job& job = plan_.jobs[planned.job];
    if (event == Event::kCommitted && (planned.metric == probe::Metric::kDtw || !job.needs(probe::Metric::kDtw)))
      ++tables_done_;
    if (observer_)
      observer_({job.table, tables_done_, std::min(seconds_done_ / all_seconds_, 1.0), event == Event::kWaiting});
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Fractions are counted in fixed point, in which this is 1.
  static constexpr std::uint32_t kWhole = 1 << 30;
  static constexpr std::chrono::milliseconds kPause{10};

  struct Share {
    std::atomic<std::uint32_t> more = 0;  // added since the last report
    std::uint32_t counted = 0;
  };

  const Plan& plan_;
  const ProgressObserver& observer_;
  std::vector<Share> shares_;
  std::atomic<Clock::time_point> next_report_{};
  std::mutex mutex_;
  const double all_seconds_;
  double seconds_done_ = 0;
  std::size_t tables_done_ = 0;
};

}  // namespace antibase::generator
