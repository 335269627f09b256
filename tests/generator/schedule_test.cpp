// How a table is cut into tasks, which one a free thread is given, and that a plan's memory is enough.
#include <algorithm>
#include <set>

#include "generator/plan/choice.h"
#include "generator/schedule/scheduler.h"
#include "generator/solver/waves.h"
#include "tests/support/folder.h"
#include "tests/support/random_tables.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

using Assignment = Scheduler::Assignment;

// Each solve takes 10 bytes for its table, and 10 more for each strip.
Plan plan_of_solves(const std::vector<std::vector<std::size_t>>& after, std::uint64_t room) {
  Plan plan{.request = {.folder = {}, .tables = {}, .threads = 64}, .jobs = {}, .room = {room, 0}};
  for (const std::vector<std::size_t>& earlier : after)
    plan.solves.push_back({0, probe::Metric::kDtz, earlier, {.loading = {}, .table = {10, 0}, .strip = {10, 0}}, 1});
  return plan;
}

TEST(Scheduler, SplitsATableOnlyWhenNoOtherIsReady) {
  const Plan plan = plan_of_solves({{}, {}, {0}}, 1000);
  Scheduler scheduler(plan);
  EXPECT_EQ(scheduler.assign(), (Assignment{0, std::nullopt}));
  scheduler.set_loaded(0, 2);
  EXPECT_EQ(scheduler.next_strip(0), 0U);
  EXPECT_EQ(scheduler.assign(), (Assignment{1, std::nullopt}));
  EXPECT_EQ(scheduler.assign(), (Assignment{0, 1}));
  EXPECT_EQ(scheduler.assign(), std::nullopt);

  EXPECT_FALSE(scheduler.leave(0));
  EXPECT_TRUE(scheduler.leave(0));
  scheduler.set_finished(0);
  EXPECT_EQ(scheduler.assign(), std::nullopt);
  scheduler.set_committed(0);
  EXPECT_EQ(scheduler.assign(), (Assignment{2, std::nullopt}));
  EXPECT_FALSE(scheduler.is_done());
}

TEST(Scheduler, StartsOnlyWhatFitsAndReusesMemoryBeforeTheCommit) {
  const Plan plan = plan_of_solves({{}, {}, {}}, 50);
  Scheduler scheduler(plan);
  EXPECT_EQ(scheduler.assign(), (Assignment{0, std::nullopt}));
  EXPECT_EQ(scheduler.assign(), (Assignment{1, std::nullopt}));
  EXPECT_EQ(scheduler.assign(), std::nullopt);
  scheduler.set_loaded(1, 4);
  EXPECT_EQ(scheduler.next_strip(1), 0U);
  EXPECT_EQ(scheduler.assign(), (Assignment{1, 1}));
  EXPECT_EQ(scheduler.assign(), std::nullopt);

  scheduler.set_loaded(0, 0);
  EXPECT_TRUE(scheduler.leave(0));
  scheduler.set_finished(0);
  EXPECT_EQ(scheduler.assign(), (Assignment{2, std::nullopt}));
}

TEST(Strips, AreOneForEachChoiceOfFilesAndHoldEverySlabOnce) {
  // A pawn has 4 files but for the mirror, two have 64 / 2, and two alike have (36 + 4) / 2.
  const std::map<std::string, std::size_t> counts{{"KRvBN", 1}, {"KRvNP", 4}, {"KNPvKP", 32}, {"KNPPvK", 20}};
  system::Team team;
  for (const auto& [material, expected] : counts) {
    const SlabIndex index(probe::Numbering(table_named(material)), team);
    const std::vector<Strip> strips = strips_of(index);
    EXPECT_EQ(strips.size(), expected) << material;
    std::vector<int> visits(index.size());
    for (const Strip& strip : strips) {
      EXPECT_TRUE(std::ranges::is_sorted(strip, std::greater(), &Wave::advance)) << material;
      for (const Wave& wave : strip) {
        for (const SlabRange slice : wave.slices)
          std::for_each(visits.begin() + slice.begin, visits.begin() + slice.end, [](int& times) { ++times; });
      }
    }
    EXPECT_EQ(visits, std::vector<int>(index.size(), 1)) << material;
  }
}

TEST(SlabIndex, LinksEveryPlacementToItsCanonicalOneAndCountsThem) {
  constexpr std::string_view kSmall = "********/********/**4**/**1**1**/**1**1**/**4**/********/********";
  system::Team team;
  for (const char* const material : {"KvR", "NNvB", "KKKKKvKK", "KKNNvRR", "PPPvKKN", "KPPvKPP"}) {
    const probe::Numbering numbering(table_named(material, "antichess", kSmall));
    const SlabIndex index(numbering, team);
    std::vector<std::uint32_t> placements(index.size());
    int wrong = 0;
    numbering.for_each_placement(numbering.outer_men(), [&](const probe::AxisSquares& squares) {
      probe::AxisSquares canonical = squares;
      const Symmetry symmetry = numbering.canonicalize(canonical);
      const SlabLink link = index.link(index.key(squares));
      wrong += index.squares(link.slab()) != canonical || link.symmetry() != symmetry ? 1 : 0;
      ++placements[link.slab()];
    });
    for (SlabId slab = 0; slab < index.size(); ++slab) wrong += index.weight(slab) != placements[slab] ? 1 : 0;
    EXPECT_EQ(wrong, 0) << material;
  }
}

TEST(Plan, AcceptsEveryTableOfFiveMenInAGibibyteAndOfSixInTen) {
  const Folder folder;
  BuildRequest five = folder.request(tables_up_to(5, kAntichess, {}));
  five.memory_bytes = std::uint64_t{1} << 30;
  EXPECT_NO_THROW(check_memory(make_plan(five)));
  BuildRequest six = folder.request(tables_up_to(6, kAntichess, {}));
  six.metrics = {probe::Metric::kDtz};
  six.memory_bytes = std::uint64_t{10} << 30;
  const Plan plan = make_plan(six);
  EXPECT_NO_THROW(check_memory(plan));
  EXPECT_LE(plan.peak_memory_bytes, six.memory_bytes);
}

void build_in_the_least_memory(const probe::TableId& table, int threads) {
  const Folder folder;
  BuildRequest request = folder.request({table});
  request.threads = threads;
  request.memory_bytes = make_plan(request).least_memory_bytes() - 1;
  if (threads == 1) {
    EXPECT_THROW(check_memory(make_plan(request)), ShortOfMemory);
  } else {
    EXPECT_LT(make_plan(request).request.threads, threads);
    EXPECT_NO_THROW(check_memory(make_plan(request)));
  }
  ++request.memory_bytes;
  const Plan plan = make_plan(request);
  EXPECT_EQ(plan.request.threads, threads);
  EXPECT_NO_THROW(check_memory(plan));
  EXPECT_NO_THROW(build(plan, *supported_kernels().front())) << table.description();
}

TEST(Build, ATableWaitsForThoseBelowItsFinishedSubtables) {
  const probe::TableId table =
      table_named("KRvKN", "antichess", "********/********/**4**/**4**/**4**/**4**/********/********");
  const Folder folder;
  folder.build({table});
  const auto whole = folder.contents();
  for (const Job& job : make_plan(folder.request({table})).jobs) {
    for (const probe::Metric metric : probe::kMetrics) {
      if (job.table.material.men() != 3) std::filesystem::remove(folder.file(job.table, metric));
    }
  }
  // The four tables of two men, and for dtw its own dtz too.
  const Plan plan = make_plan(folder.request({table}));
  ASSERT_EQ(plan.solves.size(), 10U);
  EXPECT_EQ(plan.solves[8].after, (std::vector<std::size_t>{0, 2, 4, 6}));
  EXPECT_TRUE(std::ranges::includes(plan.solves[9].after, std::vector<std::size_t>{1, 3, 5, 7, 8}));
  folder.build({table});
  EXPECT_TRUE(folder.contents() == whole);
}

// These two have the longest wins of four men, and so the most records.
TEST(TheLeastMemory, IsEnoughForOneThread) { build_in_the_least_memory(table_named("NNvNP"), 1); }

TEST(TheLeastMemory, IsEnoughForManyThreads) {
  build_in_the_least_memory(table_named("KBNvK", "antichess", "7*/3*4/8/8/1*6/8/1*4*1/*7"), 16);
}

TEST(TheLeastMemory, IsEnoughOnRandomBoardsAndRules) {
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 14));
  for (const Rules& rules : kRuleSets) build_in_the_least_memory(random_table(rules, random), 3);
}

}  // namespace
}  // namespace antibase::generator
