// However a build ends, finished tables stay, no half table appears, and a rerun ends with the same bytes.
#include <csignal>
#include <set>
#include <thread>

#include "probe/folder.h"
#include "system/atomic_file.h"
#include "system/machine.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

class Faults : public testing::Test {
 protected:
  void SetUp() override {
    const Folder reference;
    ASSERT_EQ(run_program(reference, generate).status, 0);
    whole = reference.contents();
  }

  // Starts a build that cannot finish while `held` lives, and waits until it has built all but the last table.
  std::unique_ptr<Process> start_stalled_build(std::optional<system::FileClaim>& held) const {
    const std::filesystem::path tables = folder.file("KPvP", probe::Metric::kDtz).parent_path();
    system::make_folder(tables);
    held.emplace(folder.file("KPvP", probe::Metric::kDtz), [] {});
    auto process = std::make_unique<Process>(folder, generate);
    std::set<std::string> stalled{"KPvP.wdl.antibase-part", "KPvP.dtz.antibase-part"};
    for (const auto& [path, checksum] : whole) {
      if (const std::filesystem::path file = path; file.stem() != "KPvP") stalled.insert(file.filename());
    }
    for (int waited = 0; waited < 12'000; ++waited) {
      if (const std::vector<std::string> names = system::names_in(tables);
          std::set(names.begin(), names.end()) == stalled)
        break;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return process;
  }

  // Returns the number of other files.
  int expect_finished_tables_whole() const {
    int others = 0;
    const auto found = folder.contents();
    for (const auto& [name, checksum] : found) {
      if (whole.contains(name)) {
        EXPECT_EQ(checksum, whole.at(name)) << name;
      } else {
        ++others;
      }
    }
    EXPECT_GT(std::ssize(found), others);
    return others;
  }

  void expect_rerun_to_finish() const {
    EXPECT_EQ(run_program(folder, generate).status, 0);
    EXPECT_TRUE(folder.contents() == whole);
  }

  std::vector<std::string> generate{"generate", "KPvP", "--threads", "2"};
  std::map<std::string, std::uint64_t> whole;
  Folder folder;
};

TEST_F(Faults, CtrlCLeavesNoLitter) {
  std::optional<system::FileClaim> held;
  const auto process = start_stalled_build(held);
  process->send(SIGINT);
  const Finished outcome = process->wait();
  held.reset();
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_TRUE(mentions(outcome.errors, "interrupted"));
  EXPECT_EQ(expect_finished_tables_whole(), 0);
  expect_rerun_to_finish();
}

TEST_F(Faults, ARerunClearsWhatAKilledProcessLeft) {
  std::optional<system::FileClaim> held;
  const auto process = start_stalled_build(held);
  process->send(SIGKILL);
  EXPECT_EQ(process->wait().status, 128 + SIGKILL);
  held.reset();
  write_file(folder.file("KPvP", probe::Metric::kDtw).string() + ".antibase-part", std::string(1 << 20, 'x'));
  write_file(folder.file("QQvQ", probe::Metric::kWdl).string() + ".antibase-part",
             "of a table that the rerun does not build");
  EXPECT_EQ(expect_finished_tables_whole(), 3);
  expect_rerun_to_finish();
}

TEST_F(Faults, AFullDiskIsReportedAndLosesNothing) {
  const Finished outcome = Process(folder, generate, "", 8000).wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.errors, "make room"));
  EXPECT_EQ(expect_finished_tables_whole(), 0);
  expect_rerun_to_finish();
}

TEST_F(Faults, TheOtherMetricsAreKeptWhileDtwIsUnfinished) {
  system::make_folder(folder.file("KPvP", probe::Metric::kDtw).parent_path());
  std::optional<system::FileClaim> held(std::in_place, folder.file("KPvP", probe::Metric::kDtw), [] {});
  Process process(folder, generate);
  process.await_message("waiting for another process to build KPvP");
  process.send(SIGKILL);
  EXPECT_EQ(process.wait().status, 128 + SIGKILL);
  held.reset();
  EXPECT_EQ(expect_finished_tables_whole(), 0);
  EXPECT_EQ(folder.contents().size() + 1, whole.size());
  expect_rerun_to_finish();
}

TEST(Rewrite, AKilledOneLosesNoAnswerAndARerunFinishesIt) {
  const Folder folder;
  folder.copy_from(source_path("formats/1"));
  const std::vector<std::string> rewrite{"generate", "--rewrite", "--threads", "1"};
  const probe::TableId table =
      table_named("NNvK", "suicide", "********/********/********/********/3*****/3*****/3*****/3*****");
  {
    const system::FileClaim held(folder.file(table, probe::Metric::kWdl), [] {});
    Process process(folder, rewrite);
    process.await_message("waiting for another process");
    process.send(SIGKILL);
    EXPECT_EQ(process.wait().status, 128 + SIGKILL);
  }
  const auto formats = [&] {
    std::map<std::uint32_t, int> files;
    for (const std::filesystem::path& path : probe::table_files_in(folder.path(), {}))
      ++files[probe::read_header(path).format];
    return files;
  };
  EXPECT_EQ(formats().size(), 2U);
  EXPECT_TRUE(mentions(run_program(folder, {"verify", "--deep"}).output, "No problem found"));
  EXPECT_EQ(run_program(folder, rewrite).status, 0);
  EXPECT_EQ(formats(), (std::map<std::uint32_t, int>{{2, 3 * 17}}));
  EXPECT_TRUE(mentions(run_program(folder, rewrite).errors, "Nothing to build"));
  EXPECT_TRUE(mentions(run_program(Folder(), rewrite).errors, "holds no such tables to rewrite"));
}

TEST(Program, TakesItsDefaultThreadsFromTheEnvironment) {
  const Folder folder;
  for (const auto& [setting, threads] :
       {std::pair("7", 7), {" 3,2", 3}, {"many", system::usable_cores()}, {"", system::usable_cores()}}) {
    set_environment_variable("OMP_NUM_THREADS", setting);
    EXPECT_TRUE(mentions(run_program(folder, {"generate", "KvR", "--dry-run"}).output,
                         "on " + std::to_string(threads) + " thread"));
  }
}

TEST_F(Faults, TwoProcessesShareAFolder) {
  std::optional<system::FileClaim> held;
  const auto first = start_stalled_build(held);
  Process second(folder, generate);
  // The first has claimed the last table's wdl file, so the second is waiting for the first.
  second.await_message("waiting for another process to build KPvP");
  held.reset();
  EXPECT_EQ(first->wait().status, 0);
  EXPECT_EQ(second.wait().status, 0);
  EXPECT_TRUE(folder.contents() == whole);
}

#ifdef ANTIBASE_LOCAL_LOCKS
TEST(StreamedFaults, AFullDiskAKillAndASecondProcessEndInTheSameBytes) {
  constexpr std::string_view kBoard = "4****/4****/4****/4****/4****/4****/4****/4****";
  const probe::TableId table = table_named("QQPvQQ", "antichess", kBoard);
  const std::vector<std::string> generate{"generate", "QQPvQQ", "--board", std::string(kBoard), "--threads", "2"};
  const Folder folder;
  ASSERT_TRUE(folder.request({}).streams({table, probe::Metric::kDtw}));
  ASSERT_EQ(run_program(folder, generate).status, 0);
  const auto whole = folder.contents();
  for (const probe::Metric metric : probe::kMetrics) std::filesystem::remove(folder.file(table, metric));
  const auto below = folder.contents();

  const Finished full = Process(folder, generate, "", 500).wait();
  EXPECT_TRUE(mentions(full.errors, "make room"));
  EXPECT_TRUE(folder.contents() == below);

  std::optional<system::FileClaim> held(std::in_place, folder.file(table, probe::Metric::kDtw), [] {});
  Process killed(folder, generate);
  killed.await_message("waiting for another process to build");
  killed.send(SIGKILL);
  EXPECT_EQ(killed.wait().status, 128 + SIGKILL);

  Process first(folder, generate);
  Process second(folder, generate);
  first.await_message("waiting for another process to build");
  second.await_message("waiting for another process to build");
  held.reset();
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(second.wait().status, 0);
  EXPECT_TRUE(folder.contents() == whole);
}

TEST_F(Faults, OneProcessBuildsAndProvesOnAFileSystemWithNoLocks) {
  write_file(folder.file("KPvP", probe::Metric::kDtw).string() + ".antibase-part", "left by a process that was killed");
  set_environment_variable("LD_PRELOAD", ANTIBASE_LOCAL_LOCKS);
  set_environment_variable("ANTIBASE_TEST_NO_LOCKS", "1");
  expect_rerun_to_finish();
  EXPECT_TRUE(
      mentions(run_program(folder, {"prove", "startpos", "--save", "--time", "0.01"}).errors, "the work is kept"));
  set_environment_variable("ANTIBASE_TEST_NO_LOCKS", "");
  set_environment_variable("LD_PRELOAD", "");
}

TEST_F(Faults, TwoNodesWhoseLocksDoNotMeetBothFinish) {
  // The other node does its whole build while our first file is half written.
  struct InterruptedDisk : system::Disk {
    void sync(const system::File& file) const override {
      if (meanwhile) std::exchange(meanwhile, {})();
      system::Disk::sync(file);
    }
    mutable std::function<void()> meanwhile;
  } disk;
  disk.meanwhile = [this] {
    set_environment_variable("LD_PRELOAD", ANTIBASE_LOCAL_LOCKS);
    EXPECT_EQ(run_program(folder, generate).status, 0);
    set_environment_variable("LD_PRELOAD", "");
  };
  generator::BuildRequest request = folder.request({table_named("KPvP")});
  request.threads = 1;
  request.disk = &disk;
  generator::build(generator::make_plan(request), *generator::supported_kernels().front(), {});
  EXPECT_FALSE(disk.meanwhile);
  EXPECT_TRUE(folder.contents() == whole);
}
#endif

}  // namespace
}  // namespace antibase
