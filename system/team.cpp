#include "system/team.h"

#include <exception>
#include <thread>
#include <utility>

namespace antibase::system {
namespace {

using Clock = std::chrono::steady_clock;

// Waking a thread takes about this long, and the next loop often comes sooner.
constexpr std::chrono::microseconds kSpinBeforeSleep{50};

// Help periods with less than this between them are recorded as one.
constexpr std::chrono::milliseconds kLeastPause{1};

// Set in the threads that a team starts. Each of them works for that team alone.
thread_local const Team* own_team = nullptr;
thread_local int number_in_team = 0;

}  // namespace

struct Team::Loop {
  const Work& work;
  std::size_t size;
  const Loop* outer;
  bool is_published = false;
  std::atomic<std::size_t> next = 0;

  // These are guarded by the mutex, once the loop is published.
  int helpers = 0;
  std::exception_ptr failure{};
  WorkMeasure measure{};

  bool has_items() const { return next.load(std::memory_order_relaxed) < size; }

  bool is_inside(const Loop* other) const {
    const Loop* around = outer;
    while (around != nullptr && around != other) around = around->outer;
    return around == other;
  }
};

Team::Team(int threads, Metering metering)
    : threads_(threads), is_metered_(metering == Metering::kOn), workers_(threads) {}

int Team::thread() const { return own_team == this ? number_in_team : 0; }

std::vector<Thread> Team::start_helpers(const std::function<Task()>& next_task) {
  return start_threads(1, threads_, [this, next_task](int number) {
    own_team = this;
    number_in_team = number;
    do_tasks(next_task);
  });
}

void Team::run(const std::function<Task()>& next_task) {
  const std::vector<Thread> helpers = start_helpers(std::cref(next_task));
  do_tasks(next_task);
}

void Team::run_one(const Task& task) {
  const std::vector<Thread> helpers = start_helpers([] { return Task(); });
  try {
    task();
  } catch (...) {
    end();
    throw;
  }
  end();
}

void Team::announce_tasks() {
  const std::scoped_lock lock(mutex_);
  ++announcements_;
  ++changes_;
  free_threads_.notify_all();
}

void Team::end() {
  const std::scoped_lock lock(mutex_);
  has_ended_ = true;
  ++changes_;
  free_threads_.notify_all();
}

WorkMeasure Team::measure(const Task& work) {
  Worker& worker = workers_[thread()];
  WorkMeter meter;
  WorkMeter* const outer = std::exchange(worker.meter, &meter);
  try {
    work();
  } catch (...) {
    worker.meter = outer;
    throw;
  }
  worker.meter = outer;
  return meter.stop();
}

void Team::run_loop(std::size_t size, const Work& work, Grain grain) {
  if (size <= 1 || (threads_ == 1 && !is_metered_)) {
    for (std::size_t index = 0; index < size; ++index) work(index);
    return;
  }
  const Worker& worker = workers_[thread()];
  WorkMeter* const meter = is_metered_ ? worker.meter : nullptr;
  if (meter != nullptr) meter->pause();
  Loop loop{.work = work, .size = size, .outer = worker.current_loop};
  if (grain == Grain::kCoarse) publish(loop);
  take_items(loop, Role::kOwner);
  if (loop.is_published) await_helpers(loop);
  ++loop.measure.loops;
  if (meter != nullptr) meter->resume(loop.measure);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void Team::take_items(Loop& loop, Role role) {
  Worker& worker = workers_[thread()];
  const Loop* const outer_loop = std::exchange(worker.current_loop, &loop);
  WorkMeasure done;
  std::exception_ptr failure;
  try {
    for (std::size_t index = loop.next++; index < loop.size; index = loop.next++) {
      if (role == Role::kOwner && !loop.is_published && idle_threads_.load(std::memory_order_relaxed) > 0)
        publish(loop);
      if (is_metered_) {
        done.add_beside(measure([&] { loop.work(index); }));
      } else {
        loop.work(index);
      }
    }
  } catch (...) {
    loop.next = loop.size;
    failure = std::current_exception();
  }
  worker.current_loop = outer_loop;
  if (!failure && !is_metered_) return;
  const std::scoped_lock lock(mutex_);
  loop.measure.add_beside(done);
  if (!loop.failure) loop.failure = failure;
}

void Team::publish(Loop& loop) {
  const std::scoped_lock lock(mutex_);
  loops_.push_back(&loop);
  loop.is_published = true;
  ++changes_;
  free_threads_.notify_one();
  if (loop.outer != nullptr) loop_owners_.notify_all();
}

// While it waits, the owner helps only with loops nested in this one. Other work might keep it long after this is done.
void Team::await_helpers(Loop& loop) {
  std::unique_lock lock(mutex_);
  std::erase(loops_, &loop);
  while (loop.helpers > 0) {
    if (!help(lock, &loop)) idle(lock, loop_owners_);
  }
}

// Works on the oldest loop that has items left and is nested in `within`, or on any if that is null. Returns false if
// there is none.
bool Team::help(std::unique_lock<std::mutex>& lock, const Loop* within) {
  const auto found =
      std::ranges::find_if(loops_, [within](const Loop* loop) { return loop->has_items() && loop->is_inside(within); });
  if (found == loops_.end()) return false;
  Loop& loop = **found;
  ++loop.helpers;
  lock.unlock();
  // Each helper wakes two more, so that the owner does not spend its time on waking them all.
  free_threads_.notify_one();
  free_threads_.notify_one();
  take_items(loop, Role::kHelper);
  lock.lock();
  if (--loop.helpers == 0) {
    ++changes_;
    loop_owners_.notify_all();
  }
  return true;
}

// Spins until something changes, and sleeps if nothing soon does. It yields as it spins, in case the machine is busy.
void Team::idle(std::unique_lock<std::mutex>& lock, std::condition_variable& sleepers) {
  const std::uint64_t seen = changes_;
  ++idle_threads_;
  lock.unlock();
  const Clock::time_point until = Clock::now() + kSpinBeforeSleep;
  while (changes_.load(std::memory_order_relaxed) == seen && Clock::now() < until) std::this_thread::yield();
  lock.lock();
  if (changes_ == seen) sleepers.wait(lock);
  --idle_threads_;
}

void Team::do_tasks(const std::function<Task()>& next_task) {
  std::vector<HelpPeriod>& help_periods = workers_[thread()].help_periods;
  std::uint64_t last_without_task = 0;
  std::unique_lock lock(mutex_);
  while (!has_ended_) {
    if (const std::uint64_t announcement = announcements_; announcement != last_without_task) {
      lock.unlock();
      if (const Task task = next_task()) {
        task();
      } else {
        last_without_task = announcement;
      }
      lock.lock();
      continue;
    }
    const Clock::time_point start = Clock::now();
    if (!help(lock, nullptr)) {
      idle(lock, free_threads_);
    } else if (is_metered_) {
      if (help_periods.empty() || start - help_periods.back().end > kLeastPause) help_periods.push_back({start, start});
      help_periods.back().end = Clock::now();
    }
  }
}

}  // namespace antibase::system
