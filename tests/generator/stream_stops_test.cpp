// The stream solver's bytes do not depend on its scratch file, or on where it is stopped.
#include <atomic>
#include <set>

#include "generator/stream/checkpoint.h"
#include "system/atomic_file.h"
#include "tests/support/streaming.h"
#include "tests/support/test_disks.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

class CountingDisk : public system::Disk {
 public:
  mutable std::atomic<std::uint64_t> bytes_written = 0;

  void write_at(const system::File& file, std::uint64_t offset, system::ByteSpan bytes) const override {
    bytes_written += bytes.size();
    system::Disk::write_at(file, offset, bytes);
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

  void remove_files_of(const probe::TableId& id) const {
    for (const probe::Metric metric : probe::kMetrics) std::filesystem::remove(folder.file(id, metric));
  }

  Plan plan_with_no_room_for_pages(const system::Disk& disk) const {
    Plan plan = make_plan(request);
    plan.request.disk = &disk;
    plan.spare_bytes = 0;
    for (Solve& solve : plan.solves) solve.memory.pages = {};
    return plan;
  }

  // Runs with a checkpoint after every step, until so many have been saved.
  void stop_after(int checkpoints) {
    // Each takes a write, a sync and a rename.
    const FailingDisk disk(3 * checkpoints);
    BuildRequest failing = request;
    failing.disk = &disk;
    failing.checkpoint_pause = {};
    EXPECT_THROW(build_now(failing), system::WriteError);
    EXPECT_EQ(scratch.contents().size(), 1U);
  }

  void expect_it_whole() const {
    EXPECT_TRUE(folder.contents() == whole);
    EXPECT_TRUE(scratch.contents().empty());
  }

  Folder folder;
  Folder scratch;
  probe::TableId table = table_named("KNNvRB", "suicide", kRing);
  BuildRequest request = streamed(folder, {table}, {probe::Metric::kDtz});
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
    EXPECT_GT(disk.bytes_written, 4 * (file_size(folder.file(table, probe::Metric::kWdl)) +
                                       file_size(folder.file(table, probe::Metric::kDtz))));
  }
}

TEST_F(OneStreamedTable, AFailedWriteToScratchLeavesNothing) {
  const auto before = folder.contents();
  for (const int step : {0, 1, 7}) {
    EXPECT_THROW(build(plan_with_no_room_for_pages(FailingDisk(step)), *supported_kernels().front()),
                 system::WriteError);
    EXPECT_TRUE(folder.contents() == before);
    EXPECT_TRUE(scratch.contents().empty());
  }
}

class DiskWithNoRoomForCheckpoints : public system::Disk {
 public:
  void rename(const std::filesystem::path& from, const std::filesystem::path& to) const override {
    if (to.extension() == ".antibase-resume")
      throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
    system::Disk::rename(from, to);
  }
};

TEST_F(OneStreamedTable, DoesWithoutCheckpointsThatDoNotFit) {
  const DiskWithNoRoomForCheckpoints disk;
  request.disk = &disk;
  request.checkpoint_pause = {};
  build_now(request);
  expect_it_whole();
}

class DiskThatCountsCheckpoints : public system::Disk {
 public:
  mutable std::set<std::string> names;

  void rename(const std::filesystem::path& from, const std::filesystem::path& to) const override {
    if (to.extension() == ".antibase-resume") names.insert(to.filename().string());
    system::Disk::rename(from, to);
  }
};

// The tables below may know more by the time that it would go on.
TEST(StreamStops, APartialTableHasNoCheckpoint) {
  const probe::TableId table =
      table_named("KNvRB", "antichess", "********/********/**S3**/**1**1**/**1**1**/**4**/********/********");
  const Folder folder;
  const DiskThatCountsCheckpoints disk;
  BuildRequest request = streamed(folder, {table}, {probe::Metric::kDtz});
  request.spawn_limits = same_spawn_limit(4);
  request.threads = 1;
  request.disk = &disk;
  request.checkpoint_pause = {};
  build_now(request);
  EXPECT_FALSE(disk.names.contains(Checkpoint::name_for({table, probe::Metric::kDtz})));

  request.spawn_limits = same_spawn_limit(probe::kNoSpawnLimit);
  build_now(request);
  EXPECT_TRUE(disk.names.contains(Checkpoint::name_for({table, probe::Metric::kDtz})));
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
  for (const probe::TableId& below : probe::dependencies(table)) remove_files_of(below);
  build(plan, *supported_kernels().front());
  build_now(request);
  expect_it_whole();
}

TEST_F(OneStreamedTable, StartsAfreshIfItsCheckpointIsDamaged) {
  const std::filesystem::path path = request.scratch_for(table) / Checkpoint::name_for({table, probe::Metric::kDtz});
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
  write_file(request.scratch_for(table) / Checkpoint::name_for({table, probe::Metric::kDtz}),
             "saved just before the table's files");
  write_file(scratch.path() / "pages.antibase-part", "of a process that has ended");
  build_now(request);
  expect_it_whole();
}

class OneStreamedTableWithPawns : public OneStreamedTable {
 protected:
  void SetUp() override {
    table = table_named("KNPvKP", "mit2007", kLane);
    request = streamed(folder, {table});
    request.least_cubes_of_strip = 20;
    OneStreamedTable::SetUp();
  }
};

TEST_F(OneStreamedTableWithPawns, HasTheSameBytesWhenAllItsPagesGoToScratch) {
  const CountingDisk disk;
  build(plan_with_no_room_for_pages(disk), *supported_kernels().front());
  expect_it_whole();
  EXPECT_GT(disk.bytes_written, 10 * file_size(folder.file(table, probe::Metric::kDtw)));
}

// It fails as soon as so many checkpoints have their names.
class DiskThatStops : public system::Disk {
 public:
  explicit DiskThatStops(int checkpoints) : left_(checkpoints) {}

  void rename(const std::filesystem::path& from, const std::filesystem::path& to) const override {
    system::Disk::rename(from, to);
    if (to.extension() == ".antibase-resume" && --left_ == 0)
      throw std::system_error(std::make_error_code(std::errc::io_error));
  }

 private:
  mutable int left_;
};

// No run gets further than five steps, so the table is finished only if each goes on from the last.
TEST_F(OneStreamedTableWithPawns, GoesOnFromAnyStepOfAnyWave) {
  request.checkpoint_pause = {};
  int stops = 0;
  for (; stops < 1000 && folder.contents() != whole; ++stops) {
    const DiskThatStops disk(1 + (stops % 5));
    BuildRequest stopping = request;
    stopping.disk = &disk;
    try {
      build_now(stopping);
    } catch (const system::WriteError&) {
      EXPECT_EQ(scratch.contents().size(), 1U);
    }
  }
  EXPECT_GT(stops, 50);
  expect_it_whole();
}

TEST_F(OneStreamedTableWithPawns, IgnoresTheCheckpointOfARunThatWroteOtherFiles) {
  request.checkpoint_pause = {};
  const DiskThatStops disk(30);
  BuildRequest stopping = request;
  stopping.metrics = {probe::Metric::kWdl};
  stopping.disk = &disk;
  EXPECT_THROW(build_now(stopping), system::WriteError);
  build_now(request);
  expect_it_whole();
}

}  // namespace
}  // namespace antibase::generator
