// Planning, and the promise that the same tables always have the same bytes.
#include <algorithm>

#include "core/fen.h"
#include "generator/plan/choice.h"
#include "generator/solver/slab_memory.h"
#include "system/atomic_file.h"
#include "tests/support/folder.h"
#include "tests/support/test_disks.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

std::vector<std::string> materials_of(const Plan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.jobs.size());
  for (const Job& job : plan.jobs) names.push_back(job.table.material.name());
  std::ranges::sort(names);
  return names;
}

// Between them they take every path of the kernels: symmetry, like men, pawns, check, passes and each power-up.
std::vector<probe::TableId> varied_tables() {
  return {table_named("KBNvK"),
          table_named("NNvRR"),
          table_named("PPvP", "suicide"),
          table_named("KRvKP", "mit2007", "**4**/**4**/**1U2**/**4**/**2D1**/**4**/**4**/**4**"),
          table_named("KRPvKN", "mit2002", "3*****/3*****/3*****/3*****/********/********/********/********"),
          table_named("BvP", "antichess", "8/8/8/2*5/4S3/8/8/8")};
}

TEST(Plan, CountsTheStandardTables) {
  EXPECT_EQ(tables_up_to(2, kAntichess, {}).size(), 21U);
  EXPECT_EQ(tables_up_to(3, kAntichess, {}).size(), 147U);
  EXPECT_EQ(tables_up_to(4, kAntichess, {}).size(), 714U);
}

TEST(Plan, FollowsCapturesAndPromotions) {
  const Folder folder;
  EXPECT_EQ(materials_of(make_plan(folder.request({table_named("KvP")}))),
            (std::vector<std::string>{"KvB", "KvK", "KvN", "KvP", "KvQ", "KvR"}));
  EXPECT_EQ(materials_of(make_plan(folder.request({table_named("NvKR")}))),
            (std::vector<std::string>{"KRvN", "KvN", "RvN"}));
}

TEST(Plan, FollowsASpawnToMoreMen) {
  const Folder folder;
  const Plan plan = make_plan(folder.request({table_named("KvN", "antichess", "8/8/8/8/4S3/8/8/8")}));
  EXPECT_EQ(materials_of(plan), (std::vector<std::string>{"KvN", "KvN", "NNvK"}));
}

TEST(Plan, NeedsBothColouringsWhereTheBoardHasNoColourSwap) {
  constexpr std::string_view kLopsided = "*7/8/8/8/8/8/8/8";
  EXPECT_TRUE(table_named("KvP") == table_named("PvK"));
  EXPECT_FALSE(table_named("KvP", "antichess", kLopsided) == table_named("PvK", "antichess", kLopsided));
  EXPECT_TRUE(table_named("KvR", "antichess", kLopsided) == table_named("RvK", "antichess", kLopsided));
}

TEST(Plan, RefusesWhatCannotFitWithItsSizeAndCause) {
  const Folder folder;
  const auto refusal = [&](const probe::TableId& table) {
    return message_of<probe::OutOfReach>([&] { check_fit(make_plan(folder.request({table}))); });
  };
  EXPECT_TRUE(mentions(refusal(table_named("KRBNvKRN")), "GiB of memory, and the limit is 4.0 GiB"));
  // A power-up leads to a table that is loaded whole.
  EXPECT_TRUE(mentions(refusal(table_named("KRBvQRP", "antichess", "8/8/8/1S6/8/8/8/8")), "too many positions"));
  EXPECT_TRUE(mentions(refusal(table_named("RNvBQ", "antichess", "8/8/8/1S2S3/3S2S1/8/8/8")), "at most 7 men"));
  EXPECT_TRUE(mentions(refusal(table_named("RvN", "antichess", "8/8/UUUUUUUU/DDDDDDDD/UUUU4/8/8/8")), "20 power-ups"));
  EXPECT_TRUE(folder.contents().empty());
}

class EveryInstructionSet : public testing::TestWithParam<const char*> {};

TEST_P(EveryInstructionSet, WritesTheSameBytes) {
  const std::vector<const Kernels*> supported = supported_kernels();
  const auto kernels = std::ranges::find(supported, std::string_view(GetParam()), &Kernels::name);
  if (kernels == supported.end()) GTEST_SKIP() << "this processor has no " << GetParam();
  const Folder reference;
  reference.build(varied_tables());
  ASSERT_GT(reference.contents().size(), 100U);
  const Folder folder;
  // One thread as well, so that the fastest set is also held against another way of running it.
  BuildRequest request = folder.request(varied_tables());
  request.threads = 1;
  build(make_plan(request), **kernels);
  EXPECT_TRUE(folder.contents() == reference.contents());
}

INSTANTIATE_TEST_SUITE_P(Build, EveryInstructionSet, testing::Values("avx512", "avx2", "portable"),
                         [](const auto& test) { return test.param; });

void build_on(const system::Disk& disk, const Folder& folder, std::string_view material) {
  BuildRequest request = folder.request({table_named(material)});
  request.disk = &disk;
  build(make_plan(request), *supported_kernels().front());
}

TEST(Build, APowerCutLeavesNoNameWithoutItsBytes) {
  const Folder reference;
  reference.build("KRvN");
  const Folder folder;
  const ForgetfulDisk disk;
  build_on(disk, folder, "KRvN");
  ASSERT_EQ(disk.at_worst().size(), 9U);
  for (const auto& [path, bytes] : disk.at_worst()) {
    EXPECT_TRUE(bytes == read_file(reference.path() / path.lexically_relative(folder.path()))) << path;
  }
  EXPECT_TRUE(disk.unsure_names().empty());
}

TEST(Build, AFailedWriteSyncOrRenameLeavesOnlyWholeFiles) {
  const Folder reference;
  reference.build("KRvN");
  const auto whole = reference.contents();
  // Each of nine files takes two writes, a sync and a rename.
  for (int step = 0; step < 9 * 4; ++step) {
    const Folder folder;
    EXPECT_THROW(build_on(FailingDisk(step), folder, "KRvN"), system::WriteError) << step;
    EXPECT_TRUE(std::ranges::includes(whole, folder.contents())) << step;
    folder.build("KRvN");
    EXPECT_TRUE(folder.contents() == whole) << step;
  }
}

TEST(Build, TheBytesDoNotDependOnThreadsMemoryOrOrder) {
  const std::vector<probe::TableId> tables{table_named("KRvBN"), table_named("KvPP"), table_named("KNvKP", "mit2002")};
  const Folder reference;
  reference.build(tables);
  const Folder folder;
  for (const probe::MetricSet metrics : {probe::MetricSet{probe::Metric::kWdl}, probe::MetricSet{probe::Metric::kDtw},
                                         probe::MetricSet{probe::Metric::kDtz}}) {
    for (const Job& job : make_plan(folder.request(tables)).jobs) {
      // A table alone is split among the threads.
      BuildRequest request = folder.request({job.table});
      request.metrics = metrics;
      request.threads = 3;
      request.memory_bytes = 48 * kMebibyte;
      build(make_plan(request), *supported_kernels().front());
    }
  }
  EXPECT_TRUE(folder.contents() == reference.contents());
}

TEST(Build, SkipsWhatExists) {
  const Folder folder;
  folder.build("KRvN");
  std::filesystem::remove(folder.file("RvN", probe::Metric::kDtz));
  const Plan plan = make_plan(folder.request({table_named("KRvN")}));
  EXPECT_EQ(plan.tables_to_build(), 1U);
  EXPECT_EQ(std::ranges::find(plan.jobs, table_named("RvN"), &Job::table)->missing,
            (probe::MetricSet{probe::Metric::kDtz}));
}

TEST(Build, StopsCleanlyIfATableOutgrowsItsEstimate) {
  const Folder folder;
  folder.build({table_named("KRvB"), table_named("KRvN"), table_named("BNvK"), table_named("BNvR")});
  const auto before = folder.contents();
  Plan plan = make_plan(folder.request({table_named("KRvBN")}));
  plan.pool_limit_bytes = kMebibyte;
  EXPECT_TRUE(mentions(message_of<OutOfMemory>([&] { build(plan, *supported_kernels().front()); }),
                       "not enough memory for KRvBN"));
  EXPECT_TRUE(folder.contents() == before);
}

TEST(Build, NamesADamagedSubtable) {
  const Folder folder;
  folder.build("KvR");
  std::string bytes = read_file(folder.file("KvR", probe::Metric::kWdl));
  bytes[probe::kHeaderBytes + 8] ^= 1;
  write_file(folder.file("KvR", probe::Metric::kWdl), bytes);
  EXPECT_TRUE(mentions(message_of<probe::FileError>([&] { folder.build("KvP"); }), "KvR.wdl is damaged"));
  EXPECT_FALSE(std::filesystem::exists(folder.file("KvP", probe::Metric::kWdl)));
}

}  // namespace
}  // namespace antibase::generator
