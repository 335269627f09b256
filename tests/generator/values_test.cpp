// The tables against values that come from outside this project's solver.
#include <numeric>
#include <set>

#include "core/fen.h"
#include "core/notation.h"
#include "generator/plan/choice.h"
#include "generator/verify/file_check.h"
#include "probe/folder.h"
#include "probe/verdict.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

using Rows = std::vector<std::map<std::string, std::string>>;

Rows build_cases(const Folder& folder, std::string_view name, std::string_view rules) {
  Rows rows = read_cases(name);
  std::erase_if(rows, [rules](const auto& row) { return row.at("rules") != rules; });
  std::set<probe::TableId> tables;
  for (const auto& row : rows) tables.insert(table_named(row.at("material"), rules, row.at("board")));
  folder.build({tables.begin(), tables.end()});
  return rows;
}

template <probe::Metric Measure>
std::string plies_text(const std::optional<probe::Distance<Measure>>& distance) {
  return distance ? std::to_string(distance->signed_plies()) : "none";
}

std::string verdict_text(const probe::Verdict& verdict) {
  return std::string(verdict.category ? probe::wdl_name(*verdict.category) : "unknown") + " " +
         plies_text(verdict.dtz) + " " + plies_text(verdict.dtw);
}

std::uint64_t positions_between(const std::vector<std::uint64_t>& counts, std::size_t first, std::size_t last) {
  std::uint64_t positions = 0;
  for (std::size_t plies = first; plies <= last && plies < counts.size(); ++plies) positions += counts[plies];
  return positions;
}

void expect_statistics(probe::TableStore& store, const std::map<std::string, std::string>& row) {
  const probe::Orientation side =
      probe::orient(rules_named(row.at("rules")), parse_board(row.at("board")), Material::parse(row.at("material")),
                    row.at("to_move") == "white" ? kWhite : kBlack);
  const probe::TableFile* const wdl = store.require(store.file_of({side.table, probe::Metric::kWdl}));
  const probe::TableFile* const dtw = store.require(store.file_of({side.table, probe::Metric::kDtw}));
  const probe::SideStatistics& counts = wdl->statistics()[side.turn];
  const std::map<std::string, std::uint64_t> found{{"win", positions_between(counts.wins, 0, 100)},
                                                   {"cursed_win", positions_between(counts.wins, 101, 99999)},
                                                   {"draw", counts.draws},
                                                   {"blessed_loss", positions_between(counts.losses, 101, 99999)},
                                                   {"loss", positions_between(counts.losses, 0, 100)},
                                                   {"longest_dtz", counts.longest_plies()},
                                                   {"longest_dtw", dtw->statistics()[side.turn].longest_plies()}};
  for (const auto& [column, value] : found)
    EXPECT_EQ(value, std::stoull(row.at(column))) << side.table.description() << ' ' << column;
}

class EachRuleSet : public testing::TestWithParam<const char*> {};

TEST_P(EachRuleSet, ValuesAndStatisticsMatchTheCases) {
  const Folder folder;
  const Rows values = build_cases(folder, "values.tsv", GetParam());
  const Rows statistics = build_cases(folder, "stats.tsv", GetParam());
  ASSERT_GT(values.size(), 0U);
  probe::TableStore store = folder.open();
  for (const auto& row : values) {
    EXPECT_EQ(verdict_text(probe::judge(store, position_of(row.at("fen"), GetParam()))),
              row.at("category") + " " + row.at("dtz") + " " + row.at("dtw"))
        << row.at("fen");
  }
  for (const auto& row : statistics) expect_statistics(store, row);
}

INSTANTIATE_TEST_SUITE_P(Values, EachRuleSet,
                         testing::Values("antichess", "suicide", "losers", "mit2002", "mit2007", "mit2007-basic"),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

probe::Verdict verdict_with(std::string_view material, std::string_view fen) {
  const Folder folder;
  folder.build(material);
  probe::TableStore store = folder.open();
  return probe::judge(store, position_of(fen));
}

TEST(Values, AProbeHeedsEnPassant) {
  EXPECT_EQ(verdict_text(verdict_with("PvP", "8/8/8/pP6/8/8/8/8 w - a6")), "loss -1 -1");
  EXPECT_EQ(verdict_text(verdict_with("PvP", "8/8/8/pP6/8/8/8/8 w - -")), "win 1 8");
}

TEST(Values, ADoubleStepIsValuedWithItsReply) {
  EXPECT_EQ(verdict_text(verdict_with("PvP", "8/8/8/8/1p6/8/P7/8 w")), "win 1 2");
}

TEST(Values, DtzIsNotRoundedAndTheClockCounts) {
  EXPECT_TRUE(mentions(verdict_text(verdict_with("KvR", "8/8/8/3K4/8/8/8/5r2 b - - 68 90")), "win 32 "));
  EXPECT_EQ(verdict_with("KvR", "8/8/8/3K4/8/8/8/5r2 b - - 68 90").category, probe::Wdl::kWin);
  EXPECT_EQ(verdict_with("KvR", "8/8/8/3K4/8/8/8/5r2 b - - 69 90").category, probe::Wdl::kCursedWin);
}

TEST(Values, AWinOnTheHundredthPlyStands) {
  const Position before = position_of("7B/5bP1/8/8/8/8/8/8 b - - 99 80");
  const Position after = before.after(parse_move(before, "f7g8"));
  EXPECT_EQ(after.halfmove_clock(), 100);
  EXPECT_EQ(verdict_text(verdict_with("BPvB", to_fen(after))), "win 0 0");
}

TEST(Values, GiveawayUsesTheTablesOfAntichess) {
  const Folder folder;
  folder.build("KRvK");
  probe::TableStore store = folder.open();
  const probe::Verdict antichess = probe::judge(store, position_of("k7/8/8/8/8/8/8/4K2R w K"));
  EXPECT_TRUE(antichess.category.has_value());
  EXPECT_EQ(verdict_text(probe::judge(store, position_of("k7/8/8/8/8/8/8/4K2R w -", "giveaway"))),
            verdict_text(antichess));
  EXPECT_EQ(probe::judge(store, position_of("k7/8/8/8/8/8/8/4K2R w K", "giveaway")).failure.fault,
            probe::Fault::kCastlingRights);
}

TEST(Values, TheTablesToThreeMenHaveThePublishedChecksums) {
  const Folder folder;
  folder.build(tables_up_to(3, kAntichess, {}));
  const std::vector<std::filesystem::path> files = probe::table_files_in(folder.path(), {});
  EXPECT_EQ(files.size(), 3U * 147);
  for (const std::filesystem::path& file : files) {
    const probe::TableHeader header = probe::read_header(file);
    EXPECT_EQ(published_checksum(header), header.values_checksum) << file;
  }
}

}  // namespace
}  // namespace antibase::generator
