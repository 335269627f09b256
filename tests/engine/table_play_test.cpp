// How the engine plays with tables.
#include <set>
#include <unordered_map>

#include "core/fen.h"
#include "core/notation.h"
#include "core/outcome.h"
#include "core/random_position.h"
#include "engine/engine.h"
#include "generator/plan/choice.h"
#include "probe/verdict.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::engine {
namespace {

using Defence = std::function<Move(const std::vector<Position>&)>;

// Plays a game to its end. The engine has the side to move, and `defence` has the other.
Outcome play_out(Engine& engine, std::vector<Position> game, const Defence& defence,
                 const SearchLimits& limits = {.depth = 1}) {
  const Color own = game.back().turn();
  while (!outcome_of(game)) {
    const Move move =
        game.back().turn() == own ? engine.think(game, limits).lines.front().moves.front() : defence(game);
    game.push_back(game.back().after(move));
  }
  return outcome_of(game).value_or(Outcome{});
}

Defence longest_defence(probe::TableStore& store) {
  return [&store](const std::vector<Position>& game) {
    return probe::analyse(store, game.back(), game).moves.front().move;
  };
}

// The wins of a table with the greatest dtz that the fifty-move rule allows, for each side that has one.
std::vector<Position> longest_wins(probe::TableStore& store, const probe::TableId& table) {
  const probe::TableFile* const file = store.require(store.file_of({table, probe::Metric::kWdl}));
  std::vector<Position> wins;
  for (const Color turn : kColors) {
    if (file->statistics()[turn].wins.size() < 2 || (turn == kBlack && table.one_sided())) continue;
    Position position = probe::Numbering(table).position(file->statistics()[turn].longest_win, turn);
    while (probe::probe_dtz(store, position)->plies > kFiftyMovePlies ||
           probe::probe_dtz(store, position)->result != Result::kWin) {
      position = position.after(probe::analyse(store, position).moves.front().move);
    }
    wins.push_back(position);
  }
  return wins;
}

void expect_longest_wins_converted(const std::vector<probe::TableId>& tables, probe::MetricSet metrics) {
  const Folder folder;
  folder.build(tables, metrics);
  probe::TableStore store = folder.open();
  Engine engine({.hash_mebibytes = 1, .table_folders = {folder.path()}});
  std::size_t converted = 0;
  for (const probe::TableId& table : tables) {
    for (const Position& win : longest_wins(store, table)) {
      const Position start = at_clock(win, kFiftyMovePlies - probe::probe_dtz(store, win)->plies);
      EXPECT_EQ(play_out(engine, {start}, longest_defence(store)).winner, start.turn()) << to_fen(start);
      ++converted;
    }
  }
  EXPECT_GE(converted, (tables.size() / 2) + 1);
}

// A long run does every table to four men.
TEST(TablePlay, ItConvertsTheLongestWinsAtTheLastClockThatAllowsThem) {
  const auto men = static_cast<int>(setting("ANTIBASE_MEN", 0));
  if (men > 0) expect_longest_wins_converted(generator::tables_up_to(men, kAntichess, {}), probe::kAllMetrics);
  expect_longest_wins_converted({table_named("KvR"), table_named("BBvK"), table_named("PPvP")}, probe::kAllMetrics);
  expect_longest_wins_converted({table_named("KBNvK"), table_named("KNvKN", "mit2007")},
                                {probe::Metric::kWdl, probe::Metric::kDtz});
}

// The true distances in a game where some positions are draws, found by going over all positions until none changes.
class Oracle {
 public:
  Oracle(probe::TableStore& store, const std::vector<Position>& game) : store_(store), winner_(game.back().turn()) {
    std::vector<Position> all{at_clock(game.back(), 1)};
    for (const Position& position : game) {
      if (std::ranges::count_if(game, [&](const Position& other) { return other.repeats(position); }) > 1)
        barred_.insert(position.hash());
    }
    for (std::size_t next = 0; next < all.size(); ++next) {
      for (const Move move : legal_moves(all[next])) {
        if (all[next].is_zeroing(move)) continue;
        const Position after = all[next].after(move);
        if (plies_.emplace(after.hash(), kNever).second) all.push_back(after);
      }
    }
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Position& position : all) {
        const int plies = plies_after(position, best_move(position));
        changed |= std::exchange(plies_[position.hash()], plies) != plies;
      }
    }
  }

  static constexpr int kNever = 1000;

  int plies_after(const Position& position, Move move) {
    const Position after = position.after(move);
    if (after.halfmove_clock() > 0)
      return barred_.contains(after.hash()) ? kNever : std::min(plies_[after.hash()] + 1, kNever);
    return *probe::probe_wdl(store_, after) == (after.turn() == winner_ ? probe::Wdl::kWin : probe::Wdl::kLoss)
               ? 1
               : kNever;
  }

  Move best_move(const Position& position) {
    const int sign = position.turn() == winner_ ? 1 : -1;
    return std::ranges::min(legal_moves(position), {}, [&](Move move) { return sign * plies_after(position, move); });
  }

 private:
  probe::TableStore& store_;
  Color winner_;
  std::set<std::uint64_t> barred_;
  std::unordered_map<std::uint64_t, int> plies_;
};

// The game has been twice through a position far down the shortest win, and then come back to the start.
TEST(TablePlay, ItWinsPastAHistoryThatRepeats) {
  const Folder folder;
  folder.build("KvR");
  probe::TableStore store = folder.open();
  Engine engine({.hash_mebibytes = 1, .table_folders = {folder.path()}});
  const Position start = position_of(kLongWin);
  std::vector line{start};
  for (const Move move : probe::best_line(store, start).moves) line.push_back(line.back().after(move));
  int detours = 0;
  for (const int plies : {1, 12, 19, 26}) {
    // Only the positions and the clock of a history matter.
    const std::vector game{line[plies], line[plies], at_clock(start, 20)};
    Oracle oracle(store, game);
    const int needed = oracle.plies_after(start, oracle.best_move(start));
    detours += needed > probe::probe_dtz(store, start)->plies && needed != Oracle::kNever ? 1 : 0;
    if (needed == Oracle::kNever) {
      EXPECT_FALSE(is_win(engine.think(game, {.depth = 1}).lines.front().score));
      continue;
    }
    const std::vector last_chance{line[plies], line[plies], at_clock(start, kFiftyMovePlies - needed)};
    const Defence defence = [&](const std::vector<Position>& played) { return oracle.best_move(played.back()); };
    EXPECT_EQ(play_out(engine, last_chance, defence).winner, kBlack) << plies;
  }
  EXPECT_GT(detours, 0);
}

TEST(TablePlay, InADrawItLeavesTheMostWaysToGoWrong) {
  const Folder folder;
  folder.build(generator::tables_up_to(3, kAntichess, {}));
  probe::TableStore store = folder.open();
  Engine engine({.hash_mebibytes = 1, .table_folders = {folder.path()}});
  Random random(setting("ANTIBASE_FIRST_SEED", 3));
  for (int choices = 0; choices < 20;) {
    const std::optional<Position> position = random_ending(kAntichess, {}, 3, random);
    if (!position || probe::judge(store, *position).category != probe::Wdl::kDraw) continue;
    std::map<std::string, std::int64_t> ways;
    std::set<std::int64_t> counts;
    for (const probe::RankedMove& move : probe::analyse(store, *position).moves) {
      if (move.outcome() != probe::Wdl::kDraw) continue;
      const auto loses = [](const probe::RankedMove& reply) { return reply.outcome() == probe::Wdl::kLoss; };
      counts.insert(ways[to_uci(move.move)] =
                        std::ranges::count_if(probe::analyse(store, position->after(move.move)).moves, loses));
    }
    const std::string chosen = to_uci(engine.think({*position}, {.depth = 1}).lines.front().moves.front());
    ASSERT_TRUE(ways.contains(chosen)) << to_fen(*position);
    EXPECT_EQ(ways[chosen], *counts.rbegin()) << to_fen(*position);
    choices += counts.size() > 1 ? 1 : 0;
  }
}

TEST(TablePlay, TablesInsideTheTreeProveWhatTheSearchAloneCannot) {
  const Folder folder;
  folder.build("KvR", {probe::Metric::kWdl});
  // The king must capture, and is then alone against the rook.
  const std::vector game{position_of("8/8/8/3n4/3K4/8/8/5r2 w")};
  EXPECT_FALSE(is_proven(Engine().think(game, {.depth = 4}).lines.front().score));
  const SearchReport report = Engine({.table_folders = {folder.path()}}).think(game, {.depth = 4});
  EXPECT_EQ(report.lines.front().score, 1 - kTableWin);
  EXPECT_GT(report.table_hits, 0);
}

TEST(TablePlay, WithoutDtwItStillDefendsALostEnding) {
  const Folder folder;
  folder.build("KvR", {probe::Metric::kWdl, probe::Metric::kDtz});
  probe::TableStore store = folder.open();
  const Position lost = position_of("8/8/8/3K4/8/5r2/8/8 w");
  const Move move = Engine({.table_folders = {folder.path()}}).think({lost}, {.depth = 1}).lines.front().moves.front();
  EXPECT_GT(probe::probe_dtz(store, lost.after(move))->plies, 6);
}

TEST(TablePlay, WithoutDtzItSearchesOnlyTheMovesThatKeepTheWin) {
  const Folder folder;
  folder.build("KvR", {probe::Metric::kWdl});
  probe::TableStore store = folder.open();
  const Position start = position_of(kLongWin);
  const Move move = Engine({.search = {.lines = 2}, .table_folders = {folder.path()}})
                        .think({start}, {.depth = 1})
                        .lines.front()
                        .moves.front();
  EXPECT_EQ(*probe::probe_wdl(store, start.after(move)), probe::Wdl::kLoss);
}

TEST(TablePlay, AMissingTableGivesNoBlunder) {
  const Folder folder;
  folder.build("PvP");
  const Position start = position_of("8/P7/8/7p/8/8/8/8 w");
  probe::TableStore whole = folder.open();
  const probe::Analysis truth = probe::analyse(whole, start);
  for (const probe::Metric metric : probe::kMetrics) std::filesystem::remove(folder.file("KvP", metric));
  const SearchReport report = Engine({.table_folders = {folder.path()}}).think({start}, {.depth = 8});
  const auto chosen = std::ranges::find(truth.moves, report.lines.front().moves.front(), &probe::RankedMove::move);
  ASSERT_NE(chosen, truth.moves.end());
  EXPECT_EQ(chosen->outcome(), probe::Wdl::kWin);
}

TEST(TablePlay, ADamagedFileIsNamedOnceAndTheSearchGoesOn) {
  const Folder folder;
  folder.build("KvR");
  const std::string whole = read_file(folder.file("KvR", probe::Metric::kWdl));
  std::string flipped = whole;
  flipped.back() ^= 1;
  for (const std::string& bytes : {std::string(), whole.substr(0, whole.size() / 2), flipped}) {
    write_file(folder.file("KvR", probe::Metric::kWdl), bytes);
    Engine engine({.table_folders = {folder.path()}});
    std::vector<std::string> notices;
    int deepest = 0;
    for (int search = 0; search < 2; ++search) {
      engine.start({position_of(kLongWin)}, {.depth = 5},
                   {.on_notice = [&](const std::string& notice) { notices.push_back(notice); },
                    .on_answer = [&](const SearchReport& report) { deepest = report.depth; }});
      engine.wait();
    }
    ASSERT_EQ(notices.size(), 1);
    EXPECT_TRUE(mentions(notices[0], "KvR.wdl"));
    EXPECT_EQ(deepest, 5);
  }
}

}  // namespace
}  // namespace antibase::engine
