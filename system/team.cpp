#include "system/team.h"

#include <exception>
#include <thread>
#include <utility>

#include "system/thread.h"

namespace antibase {
namespace {

using Clock = std::chrono::steady_clock;

// Waking a thread takes about this long, and the next loop often comes sooner.
constexpr std::chrono::microseconds kWaitBeforeSleep{50};

// Stints with less than this between them are recorded as one.
constexpr std::chrono::milliseconds kLeastPause{1};

constexpr int kThreadsForAChoreThread = 4;

// A thread that a team starts works for that team alone. Any other is number 0.
thread_local int number_in_team = 0;

}  // namespace

struct Team::Loop {
  const Work& work;
  std::size_t size;
  const Loop* outer;
  bool is_published = false;
  std::atomic<std::size_t> next = 0;

  // Under the mutex, once the loop is published.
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
    : threads_(threads),
      chore_threads_(1 + (threads / kThreadsForAChoreThread)),
      is_metered_(metering == Metering::kOn),
      seats_(threads + chore_threads_) {}

int Team::thread() const { return threads_ == 1 && !has_chore_threads_ ? 0 : number_in_team; }

void Team::run(const std::function<Task()>& next_task) {
  std::vector<Thread> chore_threads = start_threads(threads_, threads_ + chore_threads_, [this](int number) {
    number_in_team = number;
    do_chores();
  });
  has_chore_threads_ = !chore_threads.empty();
  run_on_threads(threads_, [&](int number) {
    number_in_team = number;
    do_tasks(next_task);
  });
  chore_threads.clear();
  has_chore_threads_ = false;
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
  chore_doers_.notify_all();
}

void Team::add_chore(Task chore) {
  std::unique_lock lock(mutex_);
  if (!has_chore_threads_ || has_ended_) {
    lock.unlock();
    chore();
    return;
  }
  chores_.push_back(std::move(chore));
  chore_doers_.notify_one();
}

WorkMeasure Team::measure(const Task& work) {
  Seat& seat = seats_[thread()];
  WorkMeter meter;
  WorkMeter* const outer = std::exchange(seat.meter, &meter);
  try {
    work();
  } catch (...) {
    seat.meter = outer;
    throw;
  }
  seat.meter = outer;
  return meter.stop();
}

void Team::run_loop(std::size_t size, const Work& work, Grain grain) {
  if (size <= 1 || (threads_ == 1 && !is_metered_)) {
    for (std::size_t index = 0; index < size; ++index) work(index);
    return;
  }
  const Seat& seat = seats_[thread()];
  WorkMeter* const meter = is_metered_ ? seat.meter : nullptr;
  if (meter != nullptr) meter->pause();
  Loop loop{.work = work, .size = size, .outer = seat.inside};
  if (grain == Grain::kCoarse) publish(loop);
  take_items(loop, /*is_owner=*/true);
  if (loop.is_published) await_helpers(loop);
  ++loop.measure.loops;
  if (meter != nullptr) meter->resume(loop.measure);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void Team::take_items(Loop& loop, bool is_owner) {
  Seat& seat = seats_[thread()];
  const Loop* const was_inside = std::exchange(seat.inside, &loop);
  WorkMeasure done;
  std::exception_ptr failure;
  try {
    for (std::size_t index = loop.next++; index < loop.size; index = loop.next++) {
      if (is_owner && !loop.is_published && idle_threads_.load(std::memory_order_relaxed) > 0) publish(loop);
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
  seat.inside = was_inside;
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

// Meanwhile it helps only inside this loop, since other work might keep it long after the loop is done.
void Team::await_helpers(Loop& loop) {
  std::unique_lock lock(mutex_);
  std::erase(loops_, &loop);
  while (loop.helpers > 0) {
    if (!help(lock, &loop)) idle(lock, loop_owners_);
  }
}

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
  take_items(loop, /*is_owner=*/false);
  lock.lock();
  if (--loop.helpers == 0) {
    ++changes_;
    loop_owners_.notify_all();
  }
  return true;
}

// It yields while it looks out for a change, so on a busy machine it takes no time from other work.
void Team::idle(std::unique_lock<std::mutex>& lock, std::condition_variable& sleepers) {
  const std::uint64_t seen = changes_;
  ++idle_threads_;
  lock.unlock();
  const Clock::time_point until = Clock::now() + kWaitBeforeSleep;
  while (changes_.load(std::memory_order_relaxed) == seen && Clock::now() < until) std::this_thread::yield();
  lock.lock();
  if (changes_ == seen) sleepers.wait(lock);
  --idle_threads_;
}

void Team::do_tasks(const std::function<Task()>& next_task) {
  std::vector<Stint>& stints = seats_[thread()].stints;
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
      if (stints.empty() || start - stints.back().end > kLeastPause) stints.push_back({start, start});
      stints.back().end = Clock::now();
    }
  }
}

void Team::do_chores() {
  std::unique_lock lock(mutex_);
  while (true) {
    chore_doers_.wait(lock, [this] { return has_ended_ || !chores_.empty(); });
    if (chores_.empty()) return;
    Task chore = std::move(chores_.front());
    chores_.erase(chores_.begin());
    lock.unlock();
    std::exchange(chore, {})();
    lock.lock();
  }
}

}  // namespace antibase
