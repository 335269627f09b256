#include "system/team.h"

#include <atomic>
#include <latch>
#include <stdexcept>

#include "system/parallel.h"
#include "system/thread_pool.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

// Gives the team one task, so that its other threads are free to help.
void run_alone(system::Team& team, const system::Team::Task& task) {
  std::atomic<bool> is_given = false;
  team.run([&]() -> system::Team::Task {
    if (is_given.exchange(true)) return {};
    return [&] {
      task();
      team.end();
    };
  });
}

TEST(Team, DoesEachItemOfNestedLoopsOnce) {
  constexpr std::size_t kOuter = 20;
  constexpr std::size_t kInner = 1000;
  system::Team team(6);
  std::vector<int> visits(kOuter * kInner);
  run_alone(team, [&] {
    team.for_each(kOuter, [&](std::size_t outer) {
      team.for_each_part(kInner, 7, [&](std::size_t begin, std::size_t end) {
        for (std::size_t inner = begin; inner < end; ++inner) ++visits[(outer * kInner) + inner];
      });
    });
  });
  EXPECT_EQ(visits, std::vector<int>(visits.size(), 1));
}

TEST(Team, EveryFreeThreadJoinsALoop) {
  constexpr int kTeamThreads = 9;
  system::Team team(kTeamThreads);
  std::latch all_inside(kTeamThreads);
  std::vector<int> items_of_thread(kTeamThreads);
  run_alone(team, [&] {
    team.for_each(kTeamThreads, [&](std::size_t /*item*/) {
      ++items_of_thread[team.thread()];
      all_inside.arrive_and_wait();
    });
  });
  EXPECT_EQ(items_of_thread, std::vector<int>(kTeamThreads, 1));
}

TEST(Team, AHelpersExceptionReachesTheLoopsOwner) {
  system::Team team(2);
  std::latch both_inside(2);
  std::string caught;
  run_alone(team, [&] {
    const int owner = team.thread();
    caught = message_of<std::runtime_error>([&] {
      team.for_each(2, [&](std::size_t /*item*/) {
        both_inside.arrive_and_wait();
        if (team.thread() != owner) throw std::runtime_error("from the helper");
      });
    });
  });
  EXPECT_EQ(caught, "from the helper");
}

TEST(ParallelFor, ANestedLoopNumbersItsOwnThreads) {
  constexpr int kOuterThreads = 4;
  std::latch all_inside(kOuterThreads);
  std::vector<int> inner_numbers(kOuterThreads, -1);
  system::parallel_for(kOuterThreads, kOuterThreads, [&](std::size_t /*item*/, int outer) {
    all_inside.arrive_and_wait();
    system::parallel_for(1, 2, [&](std::size_t /*item*/, int inner) { inner_numbers[outer] = inner; });
  });
  EXPECT_EQ(inner_numbers, std::vector<int>(kOuterThreads, 0));
}

TEST(ThreadPool, ThePosterGoesOnWhileAJobWaits) {
  system::ThreadPool pool(1);
  std::latch posted(1);
  bool job_done = false;
  pool.post([&] {
    posted.wait();
    job_done = true;
  });
  posted.count_down();
  pool.finish();
  EXPECT_TRUE(job_done);
}

TEST(ThreadPool, StartsAThreadForEachWaitingJobUpToItsLimit) {
  constexpr int kPoolThreads = 5;
  system::ThreadPool pool(kPoolThreads);
  std::latch all_inside(kPoolThreads);
  std::vector<int> jobs_of_thread(kPoolThreads);
  for (int job = 0; job < kPoolThreads; ++job) {
    pool.post([&] {
      ++jobs_of_thread[pool.thread()];
      all_inside.arrive_and_wait();
    });
  }
  EXPECT_LT(pool.post_and_wait([&] { return pool.thread(); }), kPoolThreads);
  pool.finish();
  EXPECT_EQ(jobs_of_thread, std::vector<int>(kPoolThreads, 1));
}

TEST(ThreadPool, HasRoomOnlyOnceAJobHasEnded) {
  system::ThreadPool pool(1);
  bool job_done = false;
  pool.post([&] { job_done = true; });
  pool.wait_for_room();
  EXPECT_TRUE(job_done);
}

TEST(WorkerThread, RunsJobsInOrderAndPassesOnAnException) {
  std::string order;
  system::WorkerThread worker;
  for (const char letter : {'a', 'b', 'c'}) worker.post([&order, letter] { order += letter; });
  std::string caught;
  try {
    worker.post_and_wait([&] { throw std::runtime_error(order); });
  } catch (const std::runtime_error& error) {
    // ThreadSanitizer cannot see libstdc++ count an exception's owners, so the worker must not be the last of them.
    worker.finish();
    caught = error.what();
  }
  EXPECT_EQ(caught, "abc");
}

TEST(WorkMeasure, AddsTheWorkOfAllAndTheSpanOfTheLongest) {
  using std::chrono::seconds;
  system::WorkMeasure measure{seconds(4), seconds(2), 1};
  measure.add_beside({seconds(3), seconds(3), 5});
  measure.add_beside({seconds(1), seconds(1), 9});
  measure.add_after({seconds(2), seconds(1), 1});
  EXPECT_EQ(measure.work, seconds(10));
  EXPECT_EQ(measure.span, seconds(4));
  EXPECT_EQ(measure.loops, 6U);
}

}  // namespace
}  // namespace antibase
