#include "system/team.h"

#include <atomic>
#include <latch>
#include <stdexcept>

#include "tests/support/testing.h"

namespace antibase {
namespace {

// Gives the team one task, so that its other threads are free to help.
void run_alone(Team& team, const Team::Task& task) {
  std::atomic<bool> is_given = false;
  team.run([&]() -> Team::Task {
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
  Team team(6);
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
  Team team(kTeamThreads);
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
  Team team(2);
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

TEST(Team, TasksGoOnWhileAChoreWaits) {
  Team team(1);
  std::latch task_done(1);
  bool chore_done = false;
  run_alone(team, [&] {
    team.add_chore([&] {
      task_done.wait();
      chore_done = true;
    });
    task_done.count_down();
  });
  EXPECT_TRUE(chore_done);
}

TEST(WorkMeasure, AddsTheWorkOfAllAndTheSpanOfTheLongest) {
  using std::chrono::seconds;
  WorkMeasure measure{seconds(4), seconds(2), 1};
  measure.add_beside({seconds(3), seconds(3), 5});
  measure.add_beside({seconds(1), seconds(1), 9});
  measure.add_after({seconds(2), seconds(1), 1});
  EXPECT_EQ(measure.work, seconds(10));
  EXPECT_EQ(measure.span, seconds(4));
  EXPECT_EQ(measure.loops, 6U);
}

}  // namespace
}  // namespace antibase
