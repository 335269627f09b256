// Files of every format open, stand side by side in a folder, and can be rewritten.
//
// Those in tests/formats were written by the release that brought each format, and are never written again.
#include "generator/storage/table_loader.h"
#include "generator/verify/file_check.h"
#include "generator/verify/table_check.h"
#include "probe/folder.h"
#include "probe/verdict.h"
#include "system/atomic_file.h"
#include "tests/support/test_disks.h"
#include "tests/support/testing.h"

namespace antibase::probe {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kThreeByThree = "********/********/********/********/********/3*****/3*****/3*****";
constexpr std::string_view kThreeByFour = "********/********/********/********/3*****/3*****/3*****/3*****";

// Returns how many there are.
int prove_all_tables(const fs::path& folder) {
  TableStore store({folder}, BlockCache::kLeastBytes);
  BlockReader reader;
  int tables = 0;
  for (const fs::path& path : table_files_in(folder, {})) {
    const TableHeader header = generator::check_file(folder, path, reader);
    if (header.id.metric != Metric::kWdl) continue;
    EXPECT_GT(generator::check_table(store, header.id.table, 1), 0U);
    ++tables;
  }
  return tables;
}

void rewrite(const Folder& folder, const TableId& table, const system::Disk& disk = system::real_disk()) {
  generator::BuildRequest request = folder.request({table});
  request.rewrites = true;
  request.metrics = {};
  request.disk = &disk;
  generator::build(generator::make_plan(request), *generator::supported_kernels().front());
}

void expect_the_long_win(TableStore& store) {
  const Verdict verdict = judge(store, position_of(kLongWin));
  EXPECT_EQ(verdict.dtz, (Dtz{Result::kWin, 32}));
  EXPECT_EQ(verdict.dtw, (Dtw{Result::kWin, 32}));
}

TEST(Formats, TheFilesOfEachStillOpenWholeAndMatchThePublishedChecksums) {
  for (const auto& [format, tables] : {std::pair{1U, 17}, std::pair{2U, 18}}) {
    const fs::path folder = source_path("formats/" + std::to_string(format));
    EXPECT_EQ(prove_all_tables(folder), tables);
    TableStore store({folder}, BlockCache::kLeastBytes);
    expect_the_long_win(store);
    const TableHeader header = read_header(folder / table_named("KvR").file(Metric::kDtz));
    EXPECT_EQ(header.format, format);
    EXPECT_EQ(generator::published_checksum(header), header.values_checksum);
  }
}

TEST(Formats, FilesWithPagesStillOpenWhole) {
  const fs::path folder = source_path("formats/3");
  EXPECT_EQ(prove_all_tables(folder), 6);
  for (const Metric metric : kMetrics)
    EXPECT_EQ(read_header(folder / table_named("NNNNNNvB", "antichess", kThreeByThree).file(metric)).format, 3U);
}

TEST(Formats, AFileWithPagesIsRefusedWithAnyByteFlipped) {
  const Folder folder;
  folder.copy_from(source_path("formats/3"));
  const fs::path path = folder.file(table_named("NNNNNNvB", "antichess", kThreeByThree), Metric::kWdl);
  const std::string sound = read_file(path);
  BlockReader reader;
  for (std::size_t place = 0; place < sound.size(); ++place) {
    std::string bytes = sound;
    bytes[place] ^= 16;
    write_file(path, bytes);
    EXPECT_THROW(generator::check_file(folder.path(), path, reader), FileError) << place;
  }
}

// Its runs lie in the order of the strips, so the offsets in a page jump.
TEST(Formats, SevenMenWithPawnsAreWrittenWithPagesToo) {
  const TableId table = table_named("KKKKPPvK", "suicide", kThreeByThree);
  const Folder folder;
  folder.build({table}, {Metric::kDtz});
  TableStore store = folder.open(BlockCache::kLeastBytes);
  EXPECT_EQ(read_header(folder.file(table, Metric::kDtz)).format, 3U);
  EXPECT_GT(generator::check_table(store, table, 2), 0U);
}

TEST(Formats, PartialFilesStillOpenWhole) {
  const fs::path folder = source_path("formats/2-partial");
  EXPECT_EQ(prove_all_tables(folder), 2);
  const TableId table =
      table_named("KvN", "antichess", "********/********/********/********/3*****/S2*****/3*****/3*****");
  for (const Metric metric : kMetrics) EXPECT_EQ(read_header(folder / table.file(metric)).spawn_limit, 2);
}

TEST(Formats, ABuildOnOldSubtablesWritesTheSameBytes) {
  const std::vector<TableId> tables{table_named("NNvPP", "suicide", kThreeByFour),
                                    table_named("KRNvKN", "mit2007", kThreeByThree)};
  const Folder reference;
  reference.build(tables);
  for (const MetricSet old : {kAllMetrics, MetricSet{Metric::kWdl}, MetricSet{Metric::kDtw}, MetricSet{Metric::kDtz}}) {
    const Folder folder;
    folder.copy_from(source_path("formats/1"), old);
    folder.build(tables);
    int old_files = 0;
    for (const fs::path& path : table_files_in(reference.path(), {})) {
      const FileId id = read_header(path).id;
      const fs::path own = folder.path() / id.path();
      if (read_header(own).format == 1) {
        ++old_files;
      } else {
        EXPECT_TRUE(read_file(own) == read_file(path)) << own;
      }
    }
    // An old dtz file is of no use without the wdl file that it was built with.
    EXPECT_EQ(old_files == 0, old == MetricSet{Metric::kDtz});
    TableStore store = folder.open();
    EXPECT_GT(generator::check_table(store, table_named("KRvKN", "mit2007", kThreeByThree), 1), 0U);
  }
}

TEST(Formats, AnOldDtzFileIsBuiltAgainWithItsWdlFile) {
  const Folder folder;
  folder.copy_from(source_path("formats/1"));
  fs::remove(folder.file("KvR", Metric::kWdl));
  folder.build("KvR", {Metric::kWdl});
  TableStore store = folder.open();
  expect_the_long_win(store);
}

TEST(Formats, AnOldDtzFileIsReadBehindANewWdlFileInAnEarlierFolder) {
  const Folder folder;
  folder.build("KvR", {Metric::kWdl});
  TableStore store({folder.path(), source_path("formats/1")}, BlockCache::kLeastBytes);
  expect_the_long_win(store);
}

TEST(Formats, ARewriteKeepsTheMetricsThatATableHas) {
  const Folder folder;
  folder.copy_from(source_path("formats/1"), {Metric::kWdl, Metric::kDtz});
  rewrite(folder, table_named("KvR"));
  EXPECT_EQ(read_header(folder.file("KvR", Metric::kDtz)).format, 2U);
  EXPECT_FALSE(fs::exists(folder.file("KvR", Metric::kDtw)));
}

TEST(Formats, OnlyTablesThatNeedDtzAreGivenItUnasked) {
  const Folder folder;
  const TableId royal =
      table_named("KRvKN", "mit2007", "********/********/********/********/********/3*****/1U1*****/3*****");
  folder.build({table_named("KvR"), royal}, {Metric::kWdl});
  EXPECT_TRUE(fs::exists(folder.file(royal, Metric::kDtz)));
  EXPECT_TRUE(fs::exists(folder.file(table_named("KRvKN", "mit2007", kThreeByThree), Metric::kDtz)));
  EXPECT_FALSE(fs::exists(folder.file("KvR", Metric::kDtz)));
}

TEST(Formats, ARewriteKeepsTheAnswersOfAnOldDtzFileInALaterFolder) {
  const Folder first;
  const Folder later;
  first.copy_from(source_path("formats/1"), {Metric::kWdl});
  later.copy_from(source_path("formats/1"), {Metric::kDtz, Metric::kDtw});
  generator::BuildRequest request = first.request({table_named("KvR")});
  request.rewrites = true;
  request.metrics = {};
  request.later_folders = {later.path()};
  generator::build(generator::make_plan(request), *generator::supported_kernels().front());
  TableStore store({first.path(), later.path()}, BlockCache::kLeastBytes);
  expect_the_long_win(store);
}

// Windows does not let an open file be replaced.
#ifndef _WIN32
TEST(Formats, ASubtableThatIsRewrittenWhileItIsLoadedIsReadWhole) {
  const Folder folder;
  folder.copy_from(source_path("formats/1"));
  system::Team team;
  const generator::SlabIndex index(Numbering(table_named("KvR")), team);
  system::ScratchPool<BlockReader> readers;
  generator::MemoryPool memory(std::uint64_t{64} << 20);
  const generator::Resources resources{*generator::supported_kernels().front(), memory, team};
  const generator::ExitContext context{.index = &index, .metric = Metric::kDtw};
  const generator::TableSource old_files(folder.path(), index.numbering(), Metric::kDtw, readers);
  rewrite(folder, table_named("KvR"));
  const generator::Loaded before = generator::load_side(old_files, context, kBlack, /*transposed=*/false, resources);
  const generator::Loaded after =
      generator::load_side({folder.path(), index.numbering(), Metric::kDtw, readers}, context, kBlack,
                           /*transposed=*/false, resources);
  ASSERT_EQ(before.values.used_planes(0), after.values.used_planes(0));
  for (int plane = 0; plane < after.values.used_planes(0); ++plane)
    EXPECT_EQ(before.values.planes(0)[plane]->rows, after.values.planes(0)[plane]->rows);
}
#endif

TEST(Formats, ARewriteThatStopsAtAnyStepLosesNoAnswer) {
  const Folder reference;
  reference.build("KvR");
  // Each of three files takes two writes, a sync and a rename.
  for (int step = 0; step < 3 * 4; ++step) {
    const Folder folder;
    folder.copy_from(source_path("formats/1/antichess"));
    EXPECT_THROW(rewrite(folder, table_named("KvR"), FailingDisk(step)), system::WriteError) << step;
    TableStore store = folder.open();
    expect_the_long_win(store);
    rewrite(folder, table_named("KvR"));
    EXPECT_TRUE(folder.contents() == reference.contents()) << step;
  }
}

TEST(Formats, AReaderGoesOnThroughARewrite) {
  const TableId table = table_named("KRvKN", "mit2007", kThreeByThree);
  const Folder folder;
  folder.copy_from(source_path("formats/1"));
  TableStore store = folder.open();
  for (const Metric metric : kMetrics) ASSERT_EQ((*store.file_of({table, metric}))->header().format, 1U);
  rewrite(folder, table);
  EXPECT_GT(generator::check_table(store, table, 1), 0U);
  for (const Metric metric : kMetrics) EXPECT_EQ((*store.file_of({table, metric}))->header().format, 2U);
}

}  // namespace
}  // namespace antibase::probe
