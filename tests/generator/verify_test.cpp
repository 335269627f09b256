#include <algorithm>
#include <random>
#include <ranges>

#include "core/fen.h"
#include "core/notation.h"
#include "core/random_position.h"
#include "generator/verify/file_check.h"
#include "generator/verify/table_check.h"
#include "generator/verify/value_check.h"
#include "tests/support/forgery.h"
#include "tests/support/random_tables.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

std::uint64_t prove(const Folder& folder, const probe::TableId& table) {
  probe::TableStore store = folder.open();
  return check_table(store, table, 2);
}

TEST(Verify, EveryValueOfSmallTablesFollowsFromItsMoves) {
  // With each side to move, and one placement for each set of mirror images that is stored.
  const std::map<std::string, std::uint64_t> positions{
      {"KvR", 2 * 64 * 63}, {"PvP", 2 * 48 * 47}, {"KPvN", 2 * 24 * 63 * 62}, {"NNvB", 10 * 63 * 62}};
  const Folder folder;
  for (const auto& [material, expected] : positions) {
    folder.build(material);
    EXPECT_EQ(prove(folder, table_named(material)), expected) << material;
  }
  folder.build("PPvP");
  EXPECT_GT(prove(folder, table_named("PPvP")), 0U);
}

class PlantedValue : public testing::TestWithParam<probe::Metric> {};

TEST_P(PlantedValue, PassesTheChecksumsAndIsFoundByTheProof) {
  // No checksums are published for this rule set, so only the proof can tell.
  const probe::TableId table = table_named("KvR", "suicide");
  const Folder folder;
  folder.build({table});
  ASSERT_GT(prove(folder, table), 0U);
  forge(folder, {table, GetParam()}, [](FileContents& contents) {
    // A payload ends in exceptions or distances, and this clears one bit of them.
    system::Bytes& payload = contents.payloads.at(0);
    std::uint8_t& byte = *std::ranges::find_if(
        std::views::reverse(payload), [](std::uint8_t bits) { return bits != 0xFF && !std::has_single_bit(bits); });
    byte &= byte - 1;
  });
  probe::BlockReader reader;
  EXPECT_NO_THROW(check_file(folder.path(), folder.file(table, GetParam()), reader));
  EXPECT_TRUE(mentions(message_of<WrongValue>([&] { prove(folder, table); }), "KvR of suicide is wrong at"));
  probe::TableStore store = folder.open();
  EXPECT_THROW(check_sample(store, table, 50'000, 1, 2), WrongValue);
}

INSTANTIATE_TEST_SUITE_P(Verify, PlantedValue, testing::ValuesIn(probe::kMetrics),
                         [](const auto& test) { return std::string(probe::metric_name(test.param)); });

TEST(Verify, FindsWrongStatistics) {
  const probe::TableId table = table_named("KvR");
  const Folder folder;
  folder.build({table});
  forge(folder, {table, probe::Metric::kDtw}, [](FileContents& contents) { ++contents.statistics[kBlack].draws; });
  EXPECT_TRUE(mentions(message_of<WrongValue>([&] { prove(folder, table); }), "statistics in its dtw file"));
}

// Follows best play, holding each position against all its moves, and returns the plies to the first zeroing move or
// the end.
int plies_of_best_play(probe::TableStore& store, Position position, probe::Metric metric) {
  ValueCheck check(store, probe::table_of(position));
  const auto merit = [metric](const Values& after) {
    return metric == probe::Metric::kDtw ? after.dtw.one_ply_earlier().merit() : after.dtz.one_ply_earlier().merit();
  };
  int plies = 0;
  for (; !game_end(position) && (metric == probe::Metric::kDtw || plies == 0 || position.halfmove_clock() > 0);
       ++plies) {
    const Values values = check.probed(position);
    check.compare(position, values,
                  check.from_moves(position, [&](Move move) { return check.probed(position.after(move)); }));
    const MoveList moves = legal_moves(position);
    position = position.after(
        *std::ranges::max_element(moves, {}, [&](Move move) { return merit(check.probed(position.after(move))); }));
  }
  return plies;
}

TEST(Verify, DistancesPast255PliesAreSolvedAndStoredExactly) {
  const probe::TableId table = table_named("KBNvK", "antichess", "7*/3*4/8/8/1*6/8/1*4*1/*7");
  const Folder folder;
  folder.build({table});
  probe::TableStore store = folder.open();
  for (const probe::Metric metric : {probe::Metric::kWdl, probe::Metric::kDtw}) {
    const probe::SideStatistics& side = (*store.file_of({table, metric}))->statistics()[kBlack];
    EXPECT_GT(side.losses.size(), 257U);
    EXPECT_EQ(plies_of_best_play(store, probe::Numbering(table).position(side.longest_loss, kBlack), metric) + 1U,
              side.losses.size());
  }
}

// The list of a table's exits restates promotion, en passant and the power-ups, and this holds it to core's moves.
TEST(Dependencies, NameEveryTableThatAMoveLeadsTo) {
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 7));
  int power_ups_taken = 0;
  for (int game = 0; game < 3000; ++game) {
    const Rules& rules = kRuleSets[game % kRuleSets.size()];
    const Board board = random_board(random);
    for (std::optional<Position> position = random_ending(rules, board, random_between(random, 4, 5), random);
         position && position->halfmove_clock() < 6; position = after_random_moves(*position, 1, random)) {
      // The list is for the colours as the table has them.
      const probe::Orientation stored = probe::orient(rules, position->board(), position->material(), position->turn());
      if (stored.colors_swapped) continue;
      const std::vector<probe::TableSide> targets = probe::exit_targets(stored.table);
      for (const Move move : legal_moves(*position)) {
        const Position after = position->after(move);
        const probe::Orientation next = probe::orient(rules, after.board(), after.material(), after.turn());
        if (after.ended_by_material() || next.table == stored.table) continue;
        power_ups_taken += after.board() != position->board() ? 1 : 0;
        ASSERT_TRUE(std::ranges::binary_search(targets, probe::TableSide{next.table, next.turn}))
            << to_fen(*position) << ' ' << to_uci(move);
      }
    }
  }
  EXPECT_GT(power_ups_taken, 100);
}

struct TableName {
  std::string_view material;
  std::string_view rules;
  std::string_view board;
};

class RestingOnOmittedWins : public testing::TestWithParam<TableName> {};

TEST_P(RestingOnOmittedWins, EveryValueFollowsFromItsMoves) {
  const probe::TableId table = table_named(GetParam().material, GetParam().rules, GetParam().board);
  const Folder folder;
  folder.build({table});
  probe::TableStore store = folder.open();
  for (const Job& job : make_plan(folder.request({table})).jobs) {
    if (job.table.material.pawns() > 0 || job.table == table) {
      EXPECT_GT(check_table(store, job.table, 2), 0U) << job.table.description();
    }
  }
}

constexpr std::string_view kThreeByFour = "3*****/3*****/3*****/3*****/********/********/********/********";
constexpr std::string_view kTwoFiles = "2******/2******/2******/2******/2******/2******/2******/********";

// Each rests on tables of four men or more, whose omitted wins the generator must find again: by pieces inside and
// outside a slab, by pawns' steps, with like men, under check, and by a pass.
INSTANTIATE_TEST_SUITE_P(Verify, RestingOnOmittedWins,
                         testing::Values(TableName{"PPvPP", "antichess", kTwoFiles},
                                         TableName{"NNPvP", "antichess", kTwoFiles},
                                         TableName{"KNNvRB", "suicide", kThreeByFour},
                                         TableName{"KPPvKP", "mit2002", kTwoFiles},
                                         TableName{"KRPvKN", "losers", kThreeByFour}),
                         [](const auto& test) { return std::string(test.param.material); });

// ANTIBASE_GAMES and ANTIBASE_FIRST_SEED make a longer run.
TEST(Verify, HoldsOnRandomBoardsRulesAndMaterials) {
  const std::uint64_t first = setting("ANTIBASE_FIRST_SEED", 1);
  const std::vector<const Kernels*> kernels = supported_kernels();
  std::uint64_t all_positions = 0;
  for (std::uint64_t seed = first; seed < first + setting("ANTIBASE_GAMES", 36); ++seed) {
    std::mt19937_64 random(seed);
    const probe::TableId wanted = random_table(kRuleSets[random() % kRuleSets.size()], random);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + wanted.description());

    const Folder folder;
    const Plan plan = make_plan(folder.request({wanted}));
    build(plan, *kernels[seed % kernels.size()]);
    probe::TableStore store = folder.open();
    for (const Job& job : plan.jobs) ASSERT_NO_THROW(all_positions += check_table(store, job.table, 2));
  }
  EXPECT_GT(all_positions, 0U);
}

}  // namespace
}  // namespace antibase::generator
