// Partial tables against the full ones, and beside them in a folder.
#include <antibase.hpp>
#include <cmath>

#include "core/fen.h"
#include "core/notation.h"
#include "core/random_position.h"
#include "generator/verify/table_check.h"
#include "probe/verdict.h"
#include "tests/support/forgery.h"
#include "tests/support/random_tables.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

void build_partial(const Folder& folder, const probe::TableId& table, int spawn_limit,
                   probe::MetricSet metrics = probe::kAllMetrics) {
  BuildRequest request = folder.request({table});
  request.metrics = metrics;
  request.spawn_limits = same_spawn_limit(spawn_limit);
  build(make_plan(request), *supported_kernels().front());
}

// Calls `visit` for every legal position, with each side to move.
void for_each_position(const probe::TableId& table, const std::function<void(const Position&)>& visit) {
  const probe::Numbering numbering(table);
  numbering.for_each_placement(numbering.men(), [&](const probe::AxisSquares& squares) {
    for (const Color turn : kColors) {
      const Position position = numbering.position(squares, turn);
      if (!table.rules->royal_king || !position.in_check(opponent(turn))) visit(position);
    }
  });
}

struct Tally {
  int decided = 0;
  int undecided = 0;
  int loose_bounds = 0;
  int wins_played = 0;
};

template <class Value>
void expect_a_bound(const probe::Expected<Value>& bound, const Value& truth, const Position& position, Tally& tally) {
  ASSERT_TRUE(bound) << to_fen(position);
  EXPECT_EQ(bound->result, truth.result) << to_fen(position);
  EXPECT_GE(bound->plies, truth.plies) << to_fen(position);
  tally.loose_bounds += bound->plies > truth.plies ? 1 : 0;
}

void compare_with_full(probe::TableStore& partial, probe::TableStore& full, const Position& position, Tally& tally) {
  const probe::Expected<probe::Wdl> wdl = probe::probe_wdl(partial, position);
  if (!wdl) {
    EXPECT_EQ(wdl.failure().fault, probe::Fault::kUndecided) << to_fen(position);
    EXPECT_FALSE(probe::probe_dtz_at_most(partial, position)) << to_fen(position);
    ++tally.undecided;
    return;
  }
  ++tally.decided;
  EXPECT_EQ(*wdl, full.require(probe::probe_wdl(full, position))) << to_fen(position);
  expect_a_bound(probe::probe_dtz_at_most(partial, position), full.require(probe::probe_dtz(full, position)), position,
                 tally);
  expect_a_bound(probe::probe_dtw_at_most(partial, position), full.require(probe::probe_dtw(full, position)), position,
                 tally);
  if (const probe::Expected<probe::Dtz> exact = probe::probe_dtz(partial, position)) {
    EXPECT_EQ(*exact, full.require(probe::probe_dtz(full, position))) << to_fen(position);
  }
}

// The winner has only the partial tables, and the latest clock that they allow. The loser has the full ones.
void play_out_win(probe::TableStore& partial, probe::TableStore& full, const Position& start, Tally& tally) {
  const probe::Expected<probe::Dtz> bound = probe::probe_dtz_at_most(partial, start);
  if (!bound || bound->result != Result::kWin || bound->plies > kFiftyMovePlies || game_end(start)) return;
  Position position = at_clock(start, kFiftyMovePlies - bound->plies);
  for (int ply = 0; !game_end(position); ++ply) {
    ASSERT_TRUE(position.halfmove_clock() < kFiftyMovePlies && ply < 2000) << to_fen(start);
    const bool is_winner = position.turn() == start.turn();
    const probe::Analysis analysis = probe::analyse(is_winner ? partial : full, position);
    ASSERT_EQ(analysis.verdict.category, is_winner ? probe::Wdl::kWin : probe::Wdl::kLoss)
        << to_fen(start) << ' ' << to_fen(position);
    position = position.after(analysis.moves.front().move);
  }
  EXPECT_EQ(game_end(position).value_or(GameEnd{}).result,
            position.turn() == start.turn() ? Result::kWin : Result::kLoss);
  ++tally.wins_played;
}

// ANTIBASE_GAMES and ANTIBASE_FIRST_SEED make a longer run.
TEST(Partial, OnRandomBoardsTheFullTablesContradictNoVerdictAndNoBound) {
  const std::uint64_t first_seed = setting("ANTIBASE_FIRST_SEED", 1);
  Tally tally;
  for (std::uint64_t seed = first_seed; seed < first_seed + setting("ANTIBASE_GAMES", 21); ++seed) {
    Random random(seed);
    const probe::TableId table =
        random_table_with_spawns(rules_named(kRuleSets[seed % kRuleSets.size()].tables), random);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + table.description());
    const Folder partial_folder;
    const Folder full_folder;
    build_partial(partial_folder, table, table.material.men());
    full_folder.build({table});
    probe::TableStore partial = partial_folder.open();
    probe::TableStore full = full_folder.open();
    for_each_position(table, [&](const Position& position) {
      if (HasFailure()) return;
      compare_with_full(partial, full, position, tally);
      if (random() % 100 == 0) play_out_win(partial, full, position, tally);
    });
    EXPECT_NO_THROW(check_table(partial, table, 1));
    EXPECT_NO_THROW(check_table(full, table, 1));
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_GT(std::min({tally.decided, tally.undecided, tally.loose_bounds, tally.wins_played}), 0);
}

class PartialTable : public testing::Test {
 protected:
  static constexpr std::string_view kBoard = "********/********/********/********/3*****/S2*****/2S*****/3*****";

  int stored_limit(probe::Metric metric) const { return probe::read_header(folder.file(table, metric)).spawn_limit; }

  // The first position whose value in the partial table is as asked.
  Position position_that(bool is_won) const {
    probe::TableStore store = folder.open();
    std::optional<Position> found;
    for_each_position(table, [&](const Position& position) {
      const probe::Finding<probe::Wdl> wdl = store.require(probe::find_wdl(store, position));
      if (!found && wdl.is_partial && legal_captures(position).empty() &&
          wdl.value == (is_won ? probe::Wdl::kWin : probe::Wdl::kDraw))
        found = position;
    });
    return found.value();  // NOLINT(bugprone-unchecked-optional-access): it fails the test
  }

  Folder folder;
  probe::TableId table = table_named("NvR", "antichess", kBoard);
};

TEST_F(PartialTable, AFullOneReplacesItAndNeverTheReverse) {
  const Folder reference;
  reference.build({table});
  for (const int limit : {2, 3}) {
    build_partial(folder, table, limit);
    EXPECT_EQ(stored_limit(probe::Metric::kDtw), limit);
  }
  build_partial(folder, table, 2);
  EXPECT_EQ(stored_limit(probe::Metric::kWdl), 3);
  folder.build({table});
  EXPECT_TRUE(folder.contents() == reference.contents());
  build_partial(folder, table, 2);
  EXPECT_TRUE(folder.contents() == reference.contents());
}

TEST_F(PartialTable, ItsBoundsAreNeverReadAsTheDistancesOfAFullOne) {
  build_partial(folder, table, 2);
  const Position won = position_that(/*is_won=*/true);
  const Folder full;
  full.build({table}, {probe::Metric::kWdl});
  probe::TableStore both({folder.path(), full.path()}, probe::BlockCache::kLeastBytes);
  EXPECT_FALSE(both.require(probe::find_wdl(both, won)).is_partial);
  EXPECT_EQ(probe::probe_dtw(both, won).failure().fault, probe::Fault::kMissingTable);
  folder.build({table}, {probe::Metric::kWdl});
  EXPECT_EQ(stored_limit(probe::Metric::kDtw), probe::kNoSpawnLimit);
}

TEST_F(PartialTable, AReaderFindsTheFullOneAfterARescan) {
  build_partial(folder, table, 2);
  const Position open = position_that(/*is_won=*/false);
  probe::TableStore store = folder.open();
  EXPECT_EQ(probe::probe_wdl(store, open).failure().fault, probe::Fault::kUndecided);
  folder.build({table});
  store.rescan();
  EXPECT_TRUE(probe::probe_dtw(store, open));
}

TEST_F(PartialTable, AGameThatHasEndedInADrawIsNotUndecided) {
  const Position over =
      position_of("********/*S2****/*Up1****/*kP1****/**1K****/********/********/******** w", "mit2007");
  build_partial(folder, probe::table_of(over), 4);
  probe::TableStore store = folder.open();
  EXPECT_EQ(probe::probe_wdl(store, over).if_known(), probe::Wdl::kDraw);
  EXPECT_NO_THROW(check_table(store, probe::table_of(over), 1));
}

TEST_F(PartialTable, TheProofFindsAWinThatIsNotOneAndABoundThatIsTooLow) {
  for (const probe::Metric metric : probe::kMetrics) {
    const Folder own;
    build_partial(own, table, 2);
    // All of White's positions without a capture are then won, or at a distance of one ply.
    forge(own, {table, metric}, [](FileContents& contents) {
      contents.payloads.at(0).clear();
      contents.constants.at(0) = 1;
    });
    probe::TableStore store = own.open();
    EXPECT_THROW(check_table(store, table, 1), WrongValue) << probe::metric_name(metric);
  }
}

TEST_F(PartialTable, TheLibraryGivesOnlyWhatIsCertain) {
  build_partial(folder, table, 2);
  const Tablebase tables(folder.name());
  const auto status_of = [](const std::function<void()>& call) {
    try {
      call();
    } catch (const ProbeError& error) {
      return error.status();
    }
    return ANTIBASE_OK;
  };
  const antibase_position open = Tablebase::parse_fen(to_fen(position_that(/*is_won=*/false)));
  EXPECT_EQ(status_of([&] { tables.wdl(open); }), ANTIBASE_MISSING_TABLE);
  EXPECT_EQ(status_of([&] { tables.dtz(open); }), ANTIBASE_MISSING_TABLE);
  EXPECT_EQ(status_of([&] { tables.dtw_at_most(open); }), ANTIBASE_MISSING_TABLE);
  const antibase_position won = Tablebase::parse_fen(to_fen(position_that(/*is_won=*/true)));
  EXPECT_EQ(tables.wdl(won), ANTIBASE_WIN);
  EXPECT_EQ(status_of([&] { tables.dtw(won); }), ANTIBASE_MISSING_TABLE);
  EXPECT_EQ(tables.dtz_at_most(won).category, ANTIBASE_WIN);
  EXPECT_GE(tables.dtw_at_most(won).plies, tables.dtz_at_most(won).plies);
}

}  // namespace
}  // namespace antibase::generator
