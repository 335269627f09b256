// Writing Syzygy's files. tests/export_test checks their values, with python-chess as the reader.
#include "generator/syzygy/export.h"

#include "generator/syzygy/checksum.h"
#include "generator/syzygy/huffman.h"
#include "generator/syzygy/index.h"
#include "tests/support/forgery.h"
#include "tests/support/test_disks.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

// The expected values here and below are from Syzygy's own code.
TEST(SyzygyChecksum, HashesAListOfChunksOfAnyLength) {
  const std::map<int, syzygy::Checksum> cases{
      {32, {0xF114E3C51DEF32B4, 0xB2F80C8CDCAD6446}},  {64, {0xC4CDDB423CFC99C1, 0xC49E0986D591174B}},
      {128, {0x6F426886126088C5, 0x48F1BD97B485A846}}, {160, {0xB809735031CF23C2, 0x404999FDFE62D56E}},
      {256, {0xF0EC81364E26E0C1, 0x1E1C799A1F82CCCB}}, {288, {0x2DD7CC7990798C94, 0xC93F223C40DF281A}},
      {896, {0x125E8487CD7F1B1A, 0xDDB852C6EC6E40E5}}, {928, {0xECAF22305B017164, 0xD1C41F8C9912CFC2}},
      {960, {0x79452939EBFD3F9E, 0xEF110A9CCB11E223}}, {1024, {0x1B4A639B891D5EB4, 0x5FA4EAF6A569AB8E}}};
  for (const auto& [size, expected] : cases) {
    system::Bytes bytes;
    for (int place = 0; place < size; ++place) bytes.push_back(((place * place) + (7 * place)) % 251);
    EXPECT_EQ(syzygy::city_hash_128(bytes), expected) << size;
  }
}

TEST(SyzygyChecksum, IsThatOfAFileOfOneChunkOrOfTwo) {
  const auto read = [](std::uint64_t offset, std::span<std::uint8_t> bytes) {
    for (std::uint8_t& byte : bytes) byte = offset++ % 251;
  };
  EXPECT_EQ(syzygy::checksum_of(64, read), (syzygy::Checksum{0x977902BB6EBD6C26, 0x0C71F1E242836420}));
  EXPECT_EQ(syzygy::checksum_of(192, read), (syzygy::Checksum{0xD0554E4970566FBC, 0x4BCFD13B4FAF2C99}));
  EXPECT_EQ(syzygy::checksum_of(256, read), (syzygy::Checksum{0x74A673309FCEB0F7, 0x2E59E86A553B24ED}));
  EXPECT_EQ(syzygy::checksum_of(syzygy::kChecksumChunkBytes + 320, read),
            (syzygy::Checksum{0xDECFFEE2F216E4CE, 0x10653A776FF6BA70}));
}

TEST(SyzygyIndex, GivesEveryIndexToSomePositionInEveryLayout) {
  for (const char* const name : {"KvR", "KRvN", "KKvR", "KPvN", "PPvP"}) {
    const probe::Numbering numbering(table_named(name));
    for (const syzygy::Layout& layout : syzygy::layouts_of(numbering.table().material)) {
      const syzygy::Index index(layout);
      std::vector<std::vector<bool>> is_used(syzygy::parts_of(numbering.table().material));
      for (int part = 0; auto& indexes : is_used) indexes.resize(index.size(part++));
      const probe::Numbering in_order(numbering.table(), layout.men, numbering.symmetries());
      const int last = layout.size - 1;
      in_order.for_each_placement(last, [&](const probe::AxisSquares& squares) {
        syzygy::Index::Line line{0, last, in_order.domain(last)};
        for (int man = 0; man < last; ++man) {
          line.others |= syzygy::PackedSquares{squares[man]} << (8 * man);
          line.squares &= ~bit(squares[man]);
        }
        index.for_each_place(
            line, [&](Square /*square*/, int part, std::uint64_t place) { is_used.at(part).at(place) = true; });
      });
      for (const std::vector<bool>& indexes : is_used) EXPECT_EQ(std::ranges::count(indexes, false), 0) << name;
    }
  }
}

TEST(SyzygyHuffmanCode, HasNoWordOver32BitsHoweverUnevenTheCounts) {
  const syzygy::Dictionary dictionary(52, 0);
  std::vector<std::uint64_t> counts;
  for (std::size_t symbol = 0; symbol < dictionary.symbols().size(); ++symbol)
    counts.push_back(bit_at(static_cast<int>(symbol)));
  const syzygy::HuffmanCode code(dictionary, counts);
  std::uint64_t share_of_all_words = 0;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    const int length = code.word(static_cast<syzygy::SymbolId>(symbol)).length;
    ASSERT_TRUE(length >= 1 && length <= 32) << length;
    share_of_all_words += bit_at(32 - length);
  }
  EXPECT_EQ(share_of_all_words, bit_at(32));
}

class Export : public testing::Test {
 protected:
  void build(std::string_view name) {
    material = Material::parse(name);
    tables.build(name, {probe::Metric::kWdl});
  }

  ExportPlan plan(const Folder& to, int threads = 1, const system::Disk& disk = system::real_disk()) const {
    return plan_export(
        {{tables.path()}},
        {.choice = {.materials = {material}}, .target = to.path(), .memory_bytes = 1 << 30, .disk = &disk},
        {.threads = threads});
  }

  // Exports everything, removes the last table's files, and returns what the folder had with them.
  std::map<std::string, std::uint64_t> export_all_but_last() const {
    export_tables(plan(target));
    const auto whole = target.contents();
    remove_last();
    return whole;
  }

  void remove_last() const {
    for (const char* const ending : {".gtbw", ".gtbz"})
      std::filesystem::remove(target.path() / (material.name() + ending));
  }

  Folder tables;
  Folder target;
  Material material;
};

TEST_F(Export, HasTheSameBytesWithEitherSolverOnAnyThreadsAndInstructionsAndThroughScratch) {
  build("RRvRP");
  const auto whole = export_all_but_last();
  for (const Kernels* const kernels : supported_kernels()) {
    ExportPlan other = plan(target, 3);
    ASSERT_EQ(other.solves.solves.size(), 1U);
    ASSERT_FALSE(other.solves.solves[0].streams);
    other.solves.solves[0].streams = true;
    other.solves.solves[0].memory = {};
    other.solves.spare_bytes = 0;
    export_tables(other, {.kernels = kernels});
    EXPECT_TRUE(target.contents() == whole) << kernels->name;
    remove_last();
  }
}

TEST_F(Export, ResumesALongSolveFromItsCheckpoint) {
  build("QQvRN");
  const auto whole = export_all_but_last();
  const auto streamed = [&](const system::Disk& disk) {
    ExportPlan changed = plan(target, 1, disk);
    changed.solves.solves[0].streams = true;
    changed.solves.request.checkpoint_pause = {};
    return changed;
  };
  // Each checkpoint takes a write, a sync and a rename.
  EXPECT_THROW(export_tables(streamed(FailingDisk(9))), system::WriteError);
  EXPECT_EQ(target.contents().size(), whole.size() - 1);
  const Folder saved;
  std::filesystem::copy(target.path(), saved.path());
  export_tables(streamed(system::real_disk()));
  EXPECT_TRUE(target.contents() == whole);

  // A kill at the very end leaves the checkpoint beside the finished files.
  std::filesystem::copy(saved.path(), target.path(),
                        std::filesystem::copy_options::skip_existing | std::filesystem::copy_options::recursive);
  ASSERT_EQ(target.contents().size(), whole.size() + 1);
  export_tables(plan(target));
  EXPECT_TRUE(target.contents() == whole);
}

TEST_F(Export, LeavesOnlyWholeFilesWhicheverWriteFails) {
  build("KvR");
  const auto whole = export_all_but_last();
  int step = 0;
  const auto fails = [&] {
    const std::string message =
        message_of<system::WriteError>([&] { export_tables(plan(target, 1, FailingDisk(step))); });
    return message.starts_with("cannot write");
  };
  for (; fails(); ++step) {
    for (const auto& [name, checksum] : target.contents()) EXPECT_EQ(whole.at(name), checksum) << name;
  }
  EXPECT_GT(step, 10);
  EXPECT_TRUE(target.contents() == whole);
}

TEST_F(Export, KeepsSoundFilesAndReplacesOthers) {
  build("KRvN");
  EXPECT_EQ(export_tables(plan(target)).tables_built, 3U);
  const auto whole = target.contents();
  EXPECT_EQ(export_tables(plan(target)).tables_built, 0U);

  const std::filesystem::path path = target.path() / "KvN.gtbz";
  const std::filesystem::path sound = target.path() / "KvN.gtbw";
  const auto long_ago = std::filesystem::last_write_time(sound) - std::chrono::days(1);
  std::filesystem::last_write_time(sound, long_ago);
  std::string changed = read_file(path);
  changed[changed.size() / 2] ^= 1;
  for (const std::string& bytes : {changed, std::string(), read_file(path).substr(64),
                                   read_file(target.path() / "KvN.gtbw"), read_file(target.path() / "RvN.gtbz")}) {
    write_file(path, bytes);
    EXPECT_EQ(plan(target).files(), std::vector<std::string>{"KvN.gtbz"});
    EXPECT_EQ(export_tables(plan(target)).tables_built, 1U);
    EXPECT_TRUE(target.contents() == whole);
  }
  EXPECT_TRUE(std::filesystem::last_write_time(sound) == long_ago);
}

TEST_F(Export, RefusesATableThatDoesNotFollowFromThoseBelow) {
  build("KvR");
  forge(tables, {table_named("KvR"), probe::Metric::kWdl}, [](FileContents& file) { ++file.statistics[kWhite].draws; });
  EXPECT_TRUE(mentions(message_of<probe::FileError>([&] { export_tables(plan(target)); }), "KvR.wdl is damaged"));
  EXPECT_TRUE(target.contents().empty());
}

}  // namespace
}  // namespace antibase::generator
