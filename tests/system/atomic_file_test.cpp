#include "system/atomic_file.h"

#include "system/process.h"
#include "tests/support/test_disks.h"
#include "tests/support/testing.h"

namespace antibase::system {
namespace {

namespace fs = std::filesystem;

TEST(AtomicFile, APowerCutLeavesTheOldBytesOrTheNew) {
  const Folder folder;
  const fs::path path = fs::canonical(folder.path()) / "game.pgn";
  write_file(path, "old");
  const ForgetfulDisk disk;
  replace_file(path, "new", disk);
  EXPECT_EQ(disk.at_worst(), (ForgetfulDisk::Contents{{path, "new"}}));
  EXPECT_TRUE(disk.unsure_names().empty());
}

TEST(AtomicFile, AFailureAtAnyStepKeepsTheOldFileAndLeavesNoOther) {
  const Folder folder;
  write_file(folder.path() / "game.pgn", "old");
  const auto before = folder.contents();
  for (const int step : {0, 1, 2}) {
    const FailingDisk disk(step);
    EXPECT_TRUE(
        mentions(message_of<WriteError>([&] { replace_file(folder.path() / "game.pgn", "newer", disk); }), "game.pgn"));
    EXPECT_EQ(folder.contents(), before) << step;
  }
}

// The disks above stand in for the system's, so this shows that the real one asks the system at all.
TEST(AtomicFile, ASyncReachesTheSystem) { EXPECT_THROW(real_disk().sync(File()), std::system_error); }

TEST(AtomicFile, OnlyWhatNoProcessIsWritingIsClearedAway) {
  const Folder folder;
  AtomicFile live(folder.path() / "live", real_disk());
  const std::string own = names_in(folder.path()).at(0);
  const std::string here = own.substr(own.find('@'));
  const FileClaim claim(folder.path() / "live", [] {});
  // No lock shows that these two are in use, as none would from another node.
  const std::vector<std::string> kept{std::to_string(process_id()) + "-1" + here, "7-1@far.antibase-part"};
  const std::vector<std::string> cleared{"2147483644-1" + here, "KvR.wdl.antibase-part", "7-2@far.antibase-part"};
  for (const std::string& name : kept) write_file(folder.path() / name, "part");
  for (const std::string& name : cleared) write_file(folder.path() / name, "part");
  fs::last_write_time(folder.path() / cleared.back(), fs::file_time_type::clock::now() - std::chrono::hours(25));

  remove_abandoned_files(folder.path());
  for (const std::string& name : kept) EXPECT_TRUE(fs::exists(folder.path() / name)) << name;
  for (const std::string& name : cleared) EXPECT_FALSE(fs::exists(folder.path() / name)) << name;
  EXPECT_TRUE(fs::exists(folder.path() / "live.antibase-part"));
  EXPECT_NO_THROW(live.commit());
}

TEST(FileClaim, ASecondWaitsForTheFirst) {
  const Folder folder;
  std::optional<FileClaim> first(std::in_place, folder.path() / "table", [] {});
  int waits = 0;
  const FileClaim second(folder.path() / "table", [&] {
    if (++waits == 3) first.reset();
  });
  EXPECT_EQ(waits, 3);
}

}  // namespace
}  // namespace antibase::system
