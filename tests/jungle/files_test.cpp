#include "jungle/tables/reports.h"
#include "jungle/tables/too_little_memory.h"
#include "jungle/tables/verify.h"
#include "system/atomic_file.h"
#include "tests/jungle/built_tables.h"
#include "tests/support/test_disks.h"

namespace antibase::jungle {
namespace {

std::string problems_in(const CheckRequest& request) {
  std::string text;
  for (const CheckReport::Problem& problem : check_tables(request).problems) text += problem.text + "\n";
  return text;
}

TableFile opened(const Folders& folders, std::string_view name) {
  std::optional<TableFile> file = TableFile::open(folders, Material::parse(name));
  if (!file) throw std::runtime_error("no file for " + std::string(name));
  return std::move(*file);
}

system::Bytes plies_in(const TableFile& file) {
  system::Decompressor decompressor;
  system::Bytes plies;
  for (std::size_t block = 0; block < file.blocks(); ++block) {
    const system::ByteSpan part = file.read_block(block, decompressor);
    plies.insert(plies.end(), part.begin(), part.end());
  }
  return plies;
}

TEST(JungleFiles, TheStoredSamplesOfFormat1AreStillRead) {
  const CheckReport report = check_tables({.folders = {source_path("formats/jungle-1")}, .is_deep = true});
  EXPECT_EQ(report.problems.size(), 0U);
  EXPECT_EQ(report.sound_tables, 3U);
  EXPECT_EQ(report.positions, 2U * ((49 * 60) + (49 * 48) + (49 * 48 * 59)));
}

// Files of four pieces are too large to keep as samples, so this follows the manual instead.
TEST(JungleFiles, APositionIsWhereTheManualSays) {
  const BuiltTables built("CEvRT");
  const system::Bytes plies = plies_in(opened(built.folders, "RTvCE"));
  ASSERT_EQ(plies.size(), 28U * 49 * 49 * 64);
  // The elephant is on the 26th of its 28 squares, the cat on the 20th of its 49, and the tiger on the 6th of its 49.
  const auto plies_with_rat_on = [&](Square square) { return plies[(((((25 * 49) + 19) * 49) + 5) * 64) + square]; };
  EXPECT_EQ(plies_with_rat_on(square_at(0, 0)), 116);
  EXPECT_EQ(plies_with_rat_on(square_at(3, 7)), 2);
}

TEST(JungleFiles, EveryChangedByteAndEveryWrongLengthIsReportedAsDamage) {
  const BuiltTables built("RvE");
  const std::string sound = read_file(built.file("RvE"));
  const auto expect_damage = [&](const std::string& bytes) {
    write_file(built.file("RvE"), bytes);
    EXPECT_TRUE(mentions(problems_in({.folders = built.folders, .sample = 0}), "RvE.dsq is damaged"));
  };
  for (std::size_t place = 0; place < sound.size(); ++place) {
    std::string changed = sound;
    changed[place] ^= 2;
    expect_damage(changed);
    if (place % 16 == 0) expect_damage(sound.substr(0, place));
  }
  expect_damage(sound + '\n');
  expect_damage(read_file(source_path("formats/jungle-1/jungle/TvE.dsq")));
}

TEST(JungleFiles, AWrongValueOrCountUnderSoundChecksumsIsFound) {
  const BuiltTables built("RvE");
  const TableFile file = opened(built.folders, "RvE");
  system::Team team;
  const auto problems_with = [&](const Tallies& tallies, const system::Bytes& plies, bool is_deep) {
    write_table(built.file("RvE"), file.layout().table(), tallies, plies, team, system::real_disk());
    return problems_in({.folders = built.folders, .is_deep = is_deep, .sample = 20'000});
  };
  EXPECT_EQ(problems_with(file.tallies(), plies_in(file), true), "");
  const std::size_t index = file.layout().index_of({square_at(6, 0), square_at(0, 8)});
  for (const int wrong : {0, plies_in(file)[index] + 1, plies_in(file)[index] + 2}) {
    system::Bytes plies = plies_in(file);
    plies[index] = static_cast<std::uint8_t>(wrong);
    for (const bool is_deep : {true, false})
      EXPECT_TRUE(mentions(problems_with(file.tallies(), plies, is_deep), "whose moves give"));
  }
  Tallies tallies = file.tallies();
  ++tallies[kWhite].counts.draw;
  EXPECT_TRUE(mentions(problems_with(tallies, plies_in(file), true), "has counts"));
}

TEST(JungleFiles, ABuildReplacesWhatIsDamagedOrMissingAndKeepsTheRest) {
  const BuiltTables built("RTvE");
  const auto whole = built.folder.contents();
  std::string bytes = read_file(built.file("RTvE"));
  bytes.back() ^= 1;
  write_file(built.file("RTvE"), bytes);
  std::filesystem::remove(built.file("TvE"));
  const BuildReport report = generate(request_for(built.folder, materials_named("EvRL")));
  EXPECT_EQ(report.built, 2U);
  EXPECT_EQ(report.kept, 1U);
  EXPECT_EQ(built.folder.contents(), whole);
}

TEST(JungleFiles, AFileOfANewerFormatIsLeftAlone) {
  const BuiltTables built("RvE");
  system::Bytes bytes{'A', 'B', 'J', 'U', 'N', 'G', 'L', 'E', 2, 0, 0, 0};
  system::append_number(bytes, static_cast<std::uint32_t>(system::checksum(bytes)));
  const std::string newer(bytes.begin(), bytes.end());
  write_file(built.file("RvE"), newer);
  EXPECT_TRUE(
      mentions(message_of<FileError>([&] { generate(request_for(built.folder, materials_named("RvE"))); }), "upgrade"));
  EXPECT_EQ(read_file(built.file("RvE")), newer);
}

TEST(JungleFiles, AFailedWriteLeavesOnlyWholeFilesAndTheNextBuildFinishes) {
  const BuiltTables expected("RTvE");
  // Each of the three files takes three writes, a sync and a rename.
  for (int step = 0; step < 15; ++step) {
    const Folder folder;
    const FailingDisk disk(step);
    BuildRequest request = request_for(folder, materials_named("RTvE"));
    request.disk = &disk;
    EXPECT_THROW(generate(request), system::WriteError);
    EXPECT_EQ(folder.contents().size(), static_cast<std::size_t>(step / 5));
    EXPECT_EQ(generate(request_for(folder, request.materials)).kept, static_cast<std::size_t>(step / 5));
    EXPECT_EQ(folder.contents(), expected.folder.contents());
  }
}

TEST(JungleFiles, TooLittleMemoryIsRefusedBeforeAnyWork) {
  const Folder folder;
  BuildRequest request = request_for(folder, materials_named("RCWvDP"));
  request.memory_bytes = std::uint64_t{100} << 20;
  EXPECT_THROW(generate(request), TooLittleMemory);
  EXPECT_EQ(folder.contents().size(), 0U);
}

TEST(JungleFiles, AMissingTableMakesAValueUnknownAndNeverWrong) {
  BuiltTables built("RTvE");
  const Position capture = placed("Ra4 Tg1 ea5", kBlack);
  const Value expected = built.value(capture);
  std::filesystem::remove(built.file("TvE"));
  Tables tables(built.folders, 0);
  const Verdict verdict = tables.verdict(capture);
  EXPECT_EQ(verdict.value, expected);
  for (const RatedMove& rated : verdict.moves) EXPECT_EQ(rated.value.has_value(), !rated.move.is_capture());
  EXPECT_EQ(tables.verdict(placed("Tg1 ea5")).value, std::nullopt);
  EXPECT_EQ(tables.verdict(placed("Td8 ea5")).value, Value::of_plies(1));
  EXPECT_TRUE(mentions(problems_in({.folders = built.folders}), "TvE is missing"));
  generate(request_for(built.folder, materials_named("TvE")));
  tables.forget_missing();
  EXPECT_NE(tables.value(placed("Tg1 ea5")), std::nullopt);
}

}  // namespace
}  // namespace antibase::jungle
