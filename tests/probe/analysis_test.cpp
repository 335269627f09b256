#include <algorithm>

#include "core/fen.h"
#include "core/notation.h"
#include "core/random_position.h"
#include "generator/plan/choice.h"
#include "probe/verdict.h"
#include "tests/support/forgery.h"
#include "tests/support/testing.h"

namespace antibase::probe {
namespace {

bool first_move_keeps_category(TableStore& store, const Position& position) {
  const Analysis analysis = analyse(store, position);
  if (analysis.moves.empty()) return analysis.verdict.end.has_value();
  return analysis.verdict.category && analysis.moves[0].outcome() == analysis.verdict.category &&
         analysis.moves[0].dtz() == analysis.verdict.dtz;
}

// Every position of two men, and one in ANTIBASE_STRIDE of those of three.
TEST(Analysis, TheFirstMoveKeepsTheCategoryAtAnyClock) {
  const Folder folder;
  const std::vector<TableId> tables = generator::tables_up_to(3, kAntichess, {});
  folder.build(tables, {Metric::kWdl, Metric::kDtz});
  TableStore store = folder.open();
  const std::uint64_t stride = setting("ANTIBASE_STRIDE", 4001);
  std::uint64_t seen = 0;
  for (const TableId& table : tables) {
    const Numbering numbering(table);
    numbering.for_each_placement(numbering.men(), [&](const AxisSquares& squares) {
      // A mirror image has the same moves.
      const bool is_image =
          file_of(squares[0]) > 3 || (table.material.pawns() == 0 && rank_of(squares[0]) > file_of(squares[0]));
      if (is_image || (numbering.men() == 3 && ++seen % stride != 0) || HasFailure()) return;
      for (const Color turn : kColors) {
        for (const int clock : {0, 50, 99}) {
          const Position position = at_clock(numbering.position(squares, turn), clock);
          EXPECT_TRUE(first_move_keeps_category(store, position)) << to_fen(position);
        }
      }
    });
  }
}

TEST(Analysis, PlayingTheFirstMovesRealisesTheCategoryAndInTheFewestPliesIfThereIsTime) {
  const Folder folder;
  folder.build("RPvN");
  TableStore store = folder.open();
  Random random(setting("ANTIBASE_FIRST_SEED", 7));
  int in_time = 0;
  int hurried = 0;
  for (int game = 0; game < 300; ++game) {
    const std::optional<Position> start =
        after_random_moves(position_of("7n/8/8/8/8/8/4P3/R7 w"), random_between(random, 1, 9), random);
    if (!start) continue;
    Position position = at_clock(*start, random_between(random, 60, 99));
    const Verdict verdict = judge(store, position);
    if (verdict.category != Wdl::kWin && verdict.category != Wdl::kLoss) continue;
    const int fewest = verdict.dtw.value_or(Dtw{}).plies;
    const bool has_time = fewest + position.halfmove_clock() <= kFiftyMovePlies;
    int plies = 0;
    for (; !game_end(position); ++plies) {
      ASSERT_LT(position.halfmove_clock(), kFiftyMovePlies) << to_fen(*start);
      position = position.after(analyse(store, position).moves.at(0).move);
    }
    EXPECT_EQ(judge(store, position).category,
              plies % 2 == 0 ? verdict.category : -verdict.category.value_or(Wdl::kDraw));
    EXPECT_TRUE(!has_time || plies == fewest) << to_fen(*start);
    ++(has_time ? in_time : hurried);
  }
  EXPECT_GT(in_time, 10);
  EXPECT_GT(hurried, 10);
}

TEST(Analysis, AFileThatIsReplacedByOtherSoundBytesIsStillRead) {
  const Folder folder;
  folder.build("KRvN");
  const Position position = position_of("7n/8/8/8/8/8/8/KR6 w");
  const std::optional<Dtz> dtz = [&] {
    TableStore fresh = folder.open();
    return probe_dtz(fresh, position).if_known();
  }();
  ASSERT_GT(dtz.value_or(Dtz{}).plies, 1);
  for (const Metric metric : {Metric::kWdl, Metric::kDtz}) {
    TableStore store = folder.open();
    store.require(store.file_of(position, Metric::kDtz));
    const std::string before = read_file(folder.file("KRvN", metric));
    forge(folder, {table_named("KRvN"), metric}, [](FileContents& /*contents*/) {});
    ASSERT_TRUE(read_file(folder.file("KRvN", metric)) != before);
    store.rescan();
    EXPECT_EQ(probe_dtz(store, position).if_known(), dtz);
  }
}

class AnalysisOfKvR : public testing::Test {
 protected:
  void SetUp() override { folder.build("KvR"); }

  Folder folder;
  TableStore store = folder.open();
};

TEST_F(AnalysisOfKvR, FirstMovesWinAtTheLastClockThatAllowsIt) {
  Position position = at_clock(position_of(kLongWin), 68);
  std::vector<Position> history;
  while (!game_end(position)) {
    ASSERT_LT(position.halfmove_clock(), 100);
    const Move move = analyse(store, position, history).moves.at(0).move;
    history.push_back(position);
    position = position.after(move);
  }
  EXPECT_EQ(position.men(kBlack), 0U);
  EXPECT_EQ(history.size(), 32U);
}

TEST_F(AnalysisOfKvR, TheWinnerAvoidsAThirdRepetition) {
  const Position position = position_of(kLongWin);
  const Move best = analyse(store, position).moves.at(0).move;
  const std::vector<Position> history(2, position.after(best));
  const Analysis analysis = analyse(store, position, history);
  EXPECT_EQ(analysis.moves.at(0).outcome(), Wdl::kWin);
  EXPECT_FALSE(analysis.moves.at(0).move == best);
  EXPECT_EQ(std::ranges::find(analysis.moves, best, &RankedMove::move)->outcome(), Wdl::kDraw);
}

TEST_F(AnalysisOfKvR, TheWinnerDoesNotLetTheReplyRepeatAndTheLoserTakesIt) {
  const Position position = position_of(kLongWin);
  const Move best = analyse(store, position).moves.at(0).move;
  const Position after = position.after(best);
  const Move worst_reply = analyse(store, after).moves.back().move;
  const std::vector<Position> history(2, after.after(worst_reply));
  EXPECT_FALSE(analyse(store, position, history).moves.at(0).move == best);
  const RankedMove reply = analyse(store, after, history).moves.at(0);
  EXPECT_TRUE(reply.move == worst_reply);
  EXPECT_EQ(reply.outcome(), Wdl::kDraw);
}

TEST_F(AnalysisOfKvR, TheBestLineIsAsLongAsDtwSays) {
  Position position = position_of(kLongWin);
  const std::vector<Move> line = best_line(store, position).moves;
  EXPECT_EQ(judge(store, position).dtw, (Dtw{Result::kWin, static_cast<int>(line.size())}));
  for (const Move move : line) position = position.after(move);
  EXPECT_TRUE(game_end(position).has_value());
}

TEST(Analysis, AProbeThatHasFailedHasNoValueToMisread) {
  const Folder folder;
  TableStore store = folder.open();
  const Expected<Wdl> wdl = probe_wdl(store, position_of(kLongWin));
  EXPECT_EQ(wdl.failure().fault, Fault::kMissingTable);
  EXPECT_THROW(static_cast<void>(*wdl), std::bad_variant_access);
  EXPECT_EQ(message_of<MissingAnswer>([&] { store.require(wdl); }), "the table KvR is missing");
}

TEST(Analysis, AMissingTableMakesTheVerdictUnknownAndIsNamedUnlessAnotherMoveWins) {
  const Folder folder;
  folder.build("PvP");
  const Position position = position_of("8/P7/8/7p/8/8/8/8 w");
  TableStore whole = folder.open();
  const Analysis known = analyse(whole, position);
  const auto remove_table_after = [&](const RankedMove& move) {
    for (const Metric metric : kMetrics)
      std::filesystem::remove(folder.file(table_of(position.after(move.move)), metric));
  };
  remove_table_after(known.moves.back());
  TableStore one_less = folder.open();
  EXPECT_EQ(analyse(one_less, position).verdict.category, Wdl::kWin);

  for (const RankedMove& move : known.moves) {
    if (move.outcome() == Wdl::kWin) remove_table_after(move);
  }
  TableStore store = folder.open();
  const Analysis analysis = analyse(store, position);
  EXPECT_FALSE(analysis.verdict.category.has_value());
  EXPECT_TRUE(mentions(store.describe(analysis.verdict.failure), "vP is missing"));
  EXPECT_EQ(analysis.moves.size(), 5U);
}

TEST(Analysis, ALineThatRunsIntoADamagedTableNamesIt) {
  const Folder folder;
  folder.build("PvP");
  write_file(folder.file("KvP", Metric::kWdl), "");
  TableStore store = folder.open();
  const Line line = best_line(store, position_of("8/7p/8/8/8/8/P7/8 w"));
  EXPECT_GT(line.moves.size(), 0U);
  EXPECT_TRUE(mentions(store.describe(line.failure), "KvP.wdl is damaged"));
}

TEST(Analysis, WithoutDtzTheCategoryIsGivenOnlyWhereTheClockCannotMatter) {
  const Folder folder;
  folder.build("KvR", {Metric::kWdl});
  TableStore store = folder.open();
  const Verdict early = judge(store, at_clock(position_of(kLongWin), 10));
  EXPECT_EQ(early.category, Wdl::kWin);
  EXPECT_FALSE(early.dtz || early.dtw);
  const Verdict late = judge(store, at_clock(position_of(kLongWin), 69));
  EXPECT_FALSE(late.category.has_value());
  EXPECT_TRUE(mentions(store.describe(late.failure), "dtz file of the table KvR"));
}

}  // namespace
}  // namespace antibase::probe
