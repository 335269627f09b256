// The stream solver: it agrees with the slab solver, and its bytes do not depend on how it is run or stopped.
#include <atomic>

#include "generator/plan/choice.h"
#include "generator/stream/checkpoint.h"
#include "generator/stream/orders.h"
#include "generator/verify/table_check.h"
#include "probe/folder.h"
#include "system/atomic_file.h"
#include "tests/support/random_tables.h"
#include "tests/support/test_disks.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

constexpr std::string_view kCentre = "********/********/**4**/**4**/**4**/**4**/********/********";
constexpr std::string_view kRing = "********/********/**4**/**1**1**/**1**1**/**4**/********/********";

BuildRequest without_dtw(const Folder& folder, std::vector<TableId> tables) {
  BuildRequest request = folder.request(std::move(tables));
  request.metrics = {Metric::kDtz};
  return request;
}

BuildRequest streamed(const Folder& folder, std::vector<TableId> tables, double least_slabs = 0) {
  BuildRequest request = without_dtw(folder, std::move(tables));
  request.least_slabs_to_stream = least_slabs;
  return request;
}

void build_now(const BuildRequest& request) { build(make_plan(request), *supported_kernels().front()); }

// The two may choose different examples of the longest distances.
void expect_the_solvers_to_agree(const TableId& table) {
  SCOPED_TRACE(table.description());
  const Folder by_stream;
  const Folder by_slabs;
  const Plan plan = make_plan(streamed(by_stream, {table}));
  ASSERT_TRUE(plan.solves.back().streams);
  build(plan, *supported_kernels().front());
  build_now(streamed(by_slabs, {table}, SlabLink::kMostSlabs));
  TableStore ours = by_stream.open();
  TableStore theirs = by_slabs.open();
  for (const Job& job : plan.jobs) {
    for (const Metric metric : {Metric::kWdl, Metric::kDtz}) {
      const TableFile& found = *ours.require(ours.file_of({job.table, metric}));
      const TableFile& expected = *theirs.require(theirs.file_of({job.table, metric}));
      EXPECT_EQ(found.header().values_checksum, expected.header().values_checksum) << found.path();
      for (const Color turn : kColors) {
        const auto counts = [turn](const TableFile& file) {
          const SideStatistics& side = file.statistics()[turn];
          return std::tie(side.wins, side.draws, side.losses);
        };
        EXPECT_EQ(counts(found), counts(expected)) << found.path();
      }
    }
  }
  // This proves the examples too.
  if (memory_to_check(table) < 4'000'000) check_table(ours, table, 2);
}

TEST(Stream, AgreesWithTheSlabSolverOnRandomBoardsRulesAndMaterials) {
  const std::uint64_t first = setting("ANTIBASE_FIRST_SEED", 0);
  for (std::uint64_t seed = first; seed < first + setting("ANTIBASE_GAMES", 56); ++seed) {
    std::mt19937_64 random(seed);
    expect_the_solvers_to_agree(
        random_table_to_stream(kRuleSets[seed % kRuleSets.size()], 4 + static_cast<int>(seed % 4), random));
  }
}

// Its captures lead to KBNvK, which has wins beyond the fifty-move rule.
TEST(Stream, AgreesWithTheSlabSolverOnCursedResults) { expect_the_solvers_to_agree(table_named("KBNvKK")); }

TEST(Stream, AgreesWithTheSlabSolverUnderEverySymmetry) {
  for (const char* const material : {"KBNvRN", "KNNNvRB", "KBBBNvN", "KKKKvNN"})
    expect_the_solvers_to_agree(table_named(material, "antichess", kRing));
}

std::vector<TableId> tables_of_every_order() {
  return {table_named("KNNvRB", "suicide", kCentre), table_named("KRNvKQB", "mit2007", kRing),
          table_named("KKRvQQN", "antichess", kRing)};
}

std::string way_to_the_plies(const TableId& table, Color mover) {
  if (streams_in_place(table)) return "in place";
  const Numbering plies = order_for_plies(table);
  const std::optional<int> shared = shared_inner_axis(order_for_stream(table, mover), plies);
  if (!shared) return "singly";
  return shared == plies.lane_axis() ? "by rows" : "by columns";
}

TEST(Stream, WritesTheSameBytesWithEveryInstructionSet) {
  std::set<std::string> ways;
  for (const TableId& table : tables_of_every_order()) {
    for (const Color mover : kColors) ways.insert(way_to_the_plies(table, mover));
  }
  ASSERT_EQ(ways, (std::set<std::string>{"in place", "singly", "by rows", "by columns"}));
  const Folder reference;
  build_now(streamed(reference, tables_of_every_order()));
  for (const Kernels* const kernels : supported_kernels()) {
    const Folder folder;
    BuildRequest request = streamed(folder, tables_of_every_order());
    request.threads = 1;
    build(make_plan(request), *kernels);
    EXPECT_TRUE(folder.contents() == reference.contents()) << kernels->name;
  }
}

class CountingDisk : public Disk {
 public:
  mutable std::atomic<std::uint64_t> bytes_written = 0;

  void write_at(const File& file, std::uint64_t offset, ByteSpan bytes) const override {
    bytes_written += bytes.size();
    Disk::write_at(file, offset, bytes);
  }
};

// One table is yet to be built, on those below it.
class OneStreamedTable : public testing::Test {
 protected:
  void SetUp() override {
    request.scratch = scratch.path();
    build_now(request);
    whole = folder.contents();
    remove_files_of(table);
  }

  void remove_files_of(const TableId& id) const {
    for (const Metric metric : kMetrics) std::filesystem::remove(folder.file(id, metric));
  }

  Plan plan_with_no_room_for_pages(const Disk& disk) const {
    Plan plan = make_plan(request);
    plan.request.disk = &disk;
    plan.spare_bytes = 0;
    plan.solves.at(0).memory.pages = {};
    return plan;
  }

  // Runs with a checkpoint after every step, until so many have been saved.
  void stop_after(int checkpoints) {
    // Each takes a write, a sync and a rename.
    const FailingDisk disk(3 * checkpoints);
    BuildRequest failing = request;
    failing.disk = &disk;
    failing.checkpoint_pause = {};
    EXPECT_THROW(build_now(failing), WriteError);
    EXPECT_EQ(scratch.contents().size(), 1U);
  }

  void expect_it_whole() const {
    EXPECT_TRUE(folder.contents() == whole);
    EXPECT_TRUE(scratch.contents().empty());
  }

  Folder folder;
  Folder scratch;
  TableId table = table_named("KNNvRB", "suicide", kRing);
  BuildRequest request = streamed(folder, {table});
  std::map<std::string, std::uint64_t> whole;
};

TEST_F(OneStreamedTable, HasTheSameBytesWhenAllItsPagesGoToScratch) {
  table = table_named("KNNvRBB", "suicide", kRing);
  request.tables = {table};
  SetUp();
  for (const int threads : {1, 3}) {
    remove_files_of(table);
    request.threads = threads;
    const CountingDisk disk;
    build(plan_with_no_room_for_pages(disk), *supported_kernels().front());
    expect_it_whole();
    EXPECT_GT(disk.bytes_written,
              4 * (file_size(folder.file(table, Metric::kWdl)) + file_size(folder.file(table, Metric::kDtz))));
  }
}

TEST_F(OneStreamedTable, AFailedWriteToScratchLeavesNothing) {
  const auto before = folder.contents();
  for (const int step : {0, 1, 7}) {
    EXPECT_THROW(build(plan_with_no_room_for_pages(FailingDisk(step)), *supported_kernels().front()), WriteError);
    EXPECT_TRUE(folder.contents() == before);
    EXPECT_TRUE(scratch.contents().empty());
  }
}

class DiskWithNoRoomForCheckpoints : public Disk {
 public:
  void rename(const std::filesystem::path& from, const std::filesystem::path& to) const override {
    if (to.extension() == ".antibase-resume")
      throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
    Disk::rename(from, to);
  }
};

TEST_F(OneStreamedTable, DoesWithoutCheckpointsThatDoNotFit) {
  const DiskWithNoRoomForCheckpoints disk;
  request.disk = &disk;
  request.checkpoint_pause = {};
  build_now(request);
  expect_it_whole();
}

TEST_F(OneStreamedTable, GoesOnFromAnyStep) {
  for (const int checkpoints : {1, 2, 3, 5}) {
    remove_files_of(table);
    stop_after(checkpoints);
    stop_after(1);
    build_now(request);
    expect_it_whole();
  }
}

TEST_F(OneStreamedTable, NeedsNoTableBelowOnceBothSidesAreSaved) {
  stop_after(2);
  const Plan plan = make_plan(request);
  for (const TableId& below : dependencies(table)) remove_files_of(below);
  build(plan, *supported_kernels().front());
  build_now(request);
  expect_it_whole();
}

TEST_F(OneStreamedTable, StartsAfreshIfItsCheckpointIsDamaged) {
  const std::filesystem::path path = request.checkpoint_of(table).path();
  for (const bool is_cut : {false, true}) {
    remove_files_of(table);
    stop_after(3);
    std::string bytes = read_file(path);
    bytes[bytes.size() / 2] ^= is_cut ? 0 : 1;
    write_file(path, bytes.substr(0, bytes.size() - (is_cut ? 100 : 0)));
    build_now(request);
    expect_it_whole();
  }
}

TEST_F(OneStreamedTable, ARunWithNothingToBuildClearsWhatAKillLeft) {
  build_now(request);
  write_file(request.checkpoint_of(table).path(), "saved just before the table's files");
  write_file(scratch.path() / "pages.antibase-part", "of a process that has ended");
  build_now(request);
  expect_it_whole();
}

std::vector<TableId> without_pawns(int men) {
  std::vector<TableId> tables = tables_up_to(men, kAntichess, {});
  std::erase_if(tables, [](const TableId& table) { return table.material.pawns() > 0; });
  return tables;
}

TEST(StreamPlan, AcceptsEveryTableOfSixMenInAGibibyteAndOfSevenInTwenty) {
  const Folder folder;
  for (const auto& [men, gibibytes] : {std::pair(6, 1), {7, 20}}) {
    BuildRequest request = without_dtw(folder, without_pawns(men));
    request.threads = 1;
    request.memory_bytes = std::uint64_t{1 << 30} * gibibytes;
    const Plan plan = make_plan(request);
    EXPECT_NO_THROW(check_memory(plan));
    EXPECT_LE(plan.peak_memory_bytes, request.memory_bytes);
  }
}

TEST(StreamPlan, WhatFitsDoesNotDependOnTheThreadsAskedFor) {
  const Folder folder;
  BuildRequest request = without_dtw(folder, {table_named("KQRBvQRN"), table_named("KQRvQRN")});
  request.memory_bytes = std::uint64_t{1} << 30;
  request.threads = 64;
  const BuildRequest fitting = what_fits(make_plan(request));
  EXPECT_EQ(fitting.tables, std::vector{table_named("KQRvQRN")});
  EXPECT_GT(make_plan(fitting).request.threads, 2);
}

TEST(StreamPlan, PricesScratchOnlyForWhatDoesNotFit) {
  const Folder folder;
  BuildRequest request = without_dtw(folder, {table_named("KBNNNvK")});
  EXPECT_EQ(make_plan(request).scratch_bytes, 0U);
  request.memory_bytes = make_plan(request).least_memory_bytes();
  EXPECT_GT(make_plan(request).scratch_bytes, std::uint64_t{100} << 20);
}

}  // namespace
}  // namespace antibase
