// Damaged, misplaced and foreign files give an error that names them, and never a value.
#ifndef _WIN32
#include <sys/stat.h>
#endif

#include "generator/verify/file_check.h"
#include "probe/verdict.h"
#include "tests/support/forgery.h"
#include "tests/support/testing.h"

namespace antibase::probe {
namespace {

namespace fs = std::filesystem;

// Reads from every block of a table of two men, in all its files.
Failure first_failure(TableStore& store, const TableId& table) {
  const Position position = Numbering(table).position({square_at(0, 0), square_at(2, 1)}, kWhite);
  for (const Position& side : {position, position.after(Move::pass())}) {
    for (const Metric metric : kMetrics) {
      const Failure failure = store.stored_value(side, metric).failure();
      if (is_file_fault(failure.fault)) return failure;
    }
  }
  return {};
}

class EachFile : public testing::TestWithParam<Metric> {
 protected:
  void SetUp() override {
    folder.build({table, table_named("KvN", "suicide")});
    sound = read_file(path);
  }

  testing::AssertionResult is_refused(const std::string& bytes, Fault fault = Fault::kDamagedFile) const {
    write_file(path, bytes);
    TableStore store = folder.open(BlockCache::kLeastBytes);
    const Failure failure = first_failure(store, table);
    if (failure.fault != fault)
      return testing::AssertionFailure() << "the fault is " << static_cast<int>(failure.fault);
    return mentions(store.describe(failure), path.string());
  }

  Folder folder;
  TableId table = table_named("KvR", "suicide");
  fs::path path = folder.file(table, GetParam());
  std::string sound;
};

TEST_P(EachFile, IsRefusedWhenCutAnywhereOrLengthened) {
  for (std::size_t size = 0; size < sound.size(); ++size) ASSERT_TRUE(is_refused(sound.substr(0, size))) << size;
  EXPECT_TRUE(is_refused(sound + '\0'));
}

TEST_P(EachFile, IsRefusedWithAnyByteFlipped) {
  BlockReader reader;
  for (std::size_t place = 0; place < sound.size(); ++place) {
    std::string bytes = sound;
    bytes[place] = static_cast<char>(bytes[place] ^ (1 << (place % 8)));
    ASSERT_TRUE(is_refused(bytes)) << place;
    ASSERT_THROW(generator::check_file(folder.path(), path, reader), FileError) << place;
  }
}

TEST_P(EachFile, IsRefusedIfItHoldsAnotherTable) {
  const std::vector<TableId> others{table_named("KvN", "suicide"), table_named("KvR"),
                                    table_named("KvR", "suicide", "*7/8/8/8/8/8/8/8")};
  folder.build(others);
  for (const TableId& other : others)
    EXPECT_TRUE(is_refused(read_file(folder.file(other, GetParam())), Fault::kMisplacedFile));
  const Metric other_metric = GetParam() == Metric::kDtw ? Metric::kWdl : Metric::kDtw;
  EXPECT_TRUE(is_refused(read_file(folder.file(table, other_metric)), Fault::kMisplacedFile));
  EXPECT_THROW(folder.build({table}), FileError) << "a sound table must not be overwritten";
}

TEST_P(EachFile, IsToldFromOneOfANewerFormat) {
  std::string newer = sound;
  newer[8] = kFormatVersion + 1;
  seal_header(newer);
  EXPECT_TRUE(is_refused(newer, Fault::kNewerFormat));
  EXPECT_TRUE(mentions(message_of<FileError>([&] { folder.build({table}); }), "upgrade"));
  EXPECT_EQ(read_file(path), newer);
}

TEST_P(EachFile, IsNeverTakenForAWholeTableIfItIsMarkedAsPartial) {
  FileContents contents = read_contents(folder, {table, GetParam()});
  // No spawn could take this table past any limit.
  contents.header.spawn_limit = table.material.men();
  EXPECT_TRUE(is_refused(forged_file(contents), Fault::kDamagedFile));
}

TEST_P(EachFile, IsRefusedWithAMalformedBlockUnderARightChecksum) {
  const FileContents contents = read_contents(folder, {table, GetParam()});
  const auto with_each_payload = [&](const std::function<void(system::Bytes&)>& change) {
    FileContents changed = contents;
    for (system::Bytes& payload : changed.payloads) {
      if (!payload.empty()) change(payload);
    }
    return forged_file(changed);
  };
  EXPECT_TRUE(is_refused(with_each_payload([](system::Bytes& payload) { payload.pop_back(); })));
  EXPECT_TRUE(is_refused(with_each_payload([](system::Bytes& payload) { payload.push_back(1); })));
  EXPECT_TRUE(is_refused(with_each_payload([](system::Bytes& payload) { payload[0] = 15; })));
  EXPECT_TRUE(is_refused(with_each_payload([](system::Bytes& payload) { payload.resize(std::size_t{16} << 20); })));
}

TEST_P(EachFile, IsBuiltAgainIfItIsCut) {
  write_file(path, sound.substr(0, sound.size() / 2));
  folder.build({table});
  EXPECT_EQ(read_file(path), sound);
}

INSTANTIATE_TEST_SUITE_P(Files, EachFile, testing::ValuesIn(kMetrics),
                         [](const auto& test) { return std::string(metric_name(test.param)); });

TEST(Files, BlocksThatChangePlacesAreRefused) {
  const TableId table = table_named("KvR", "suicide");
  const Folder folder;
  folder.build({table});
  const FileId id{table, Metric::kDtw};
  forge(folder, id, [](FileContents& contents) { contents.payloads[1] = contents.payloads[0]; });
  const fs::path path = folder.file(table, Metric::kDtw);
  BlockReader reader;
  const std::size_t size = TableFile(path, Numbering(table), id.metric, reader).blocks()[0].size();
  std::string bytes = read_file(path);
  std::swap_ranges(&bytes[kHeaderBytes], &bytes[kHeaderBytes + size], &bytes[kHeaderBytes + size]);
  write_file(path, bytes);
  EXPECT_TRUE(mentions(message_of<FileError>([&] { generator::check_file(folder.path(), path, reader); }),
                       "in block 0, it fails its checksum"));
}

TEST(Files, SlicesMayLieInAnyOrderButNoneTwice) {
  const TableId table =
      table_named("KNPvN", "suicide", "3*****/3*****/3*****/3*****/********/********/********/********");
  const Folder folder;
  folder.build({table});
  const FileId id{table, Metric::kDtw};
  const fs::path path = folder.path() / id.path();
  BlockReader reader;
  const auto first_offset = [&] {
    return TableFile(path, Numbering(table), id.metric, reader).blocks().at(0).offset();
  };
  const std::uint64_t values = read_header(path).values_checksum;
  EXPECT_GT(first_offset(), kHeaderBytes) << "the slices whose pawn has come farthest are first";
  const FileContents contents = read_contents(folder, id);
  write_file(path, forged_file(contents));
  EXPECT_EQ(first_offset(), kHeaderBytes);
  EXPECT_EQ(generator::check_file(folder.path(), path, reader).values_checksum, values);

  const BlockGrid grid = BlockGrid::by_slices(Numbering(table));
  write_file(path, forged_file(contents, [&](system::Bytes& index) {
               index = encode_index({{}, std::vector<BlockEntry>(grid.blocks())}, grid, contents.header,
                                    std::vector<std::uint64_t>(grid.runs()));
             }));
  EXPECT_TRUE(mentions(message_of<FileError>([&] { generator::check_file(folder.path(), path, reader); }),
                       "lists a run twice"));
}

TEST(Files, OneCutWhileInUseGivesAnErrorUntilItIsMended) {
  const Folder folder;
  folder.build("KvR");
  TableStore store = folder.open();
  ASSERT_TRUE(store.file_of({table_named("KvR"), Metric::kWdl}));
  fs::resize_file(folder.file("KvR", Metric::kWdl), kHeaderBytes);
  const Position position = position_of("8/8/8/3K4/8/8/8/5r2 b");
  EXPECT_EQ(judge(store, position).failure.fault, Fault::kDamagedFile);
  folder.build("KvR");
  store.rescan();
  EXPECT_EQ(judge(store, position).category, Wdl::kWin);
}

#ifndef _WIN32
TEST(Files, APipeInATablesPlaceDoesNotHang) {
  const Folder folder;
  folder.build("KvR");
  fs::remove(folder.file("KvR", Metric::kWdl));
  ASSERT_EQ(mkfifo(folder.file("KvR", Metric::kWdl).c_str(), 0600), 0);
  TableStore store = folder.open();
  EXPECT_TRUE(is_file_fault(judge(store, position_of("8/8/8/3K4/8/8/8/5r2 b")).failure.fault));
}
#endif

TEST(Files, ValuesThatAreNotThePublishedOnesAreRefused) {
  const Folder folder;
  folder.build("KvR");
  forge(folder, {table_named("KvR"), Metric::kDtw}, [](FileContents& contents) { contents.payloads[0].back() ^= 1; });
  BlockReader reader;
  EXPECT_TRUE(mentions(
      message_of<FileError>([&] { generator::check_file(folder.path(), folder.file("KvR", Metric::kDtw), reader); }),
      "not the published ones"));
}

}  // namespace
}  // namespace antibase::probe
