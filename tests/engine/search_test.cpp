#include <set>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/outcome.h"
#include "core/random_layout.h"
#include "core/random_position.h"
#include "engine/bench.h"
#include "engine/engine.h"
#include "engine/protocols/options.h"
#include "generator/plan/choice.h"
#include "probe/verdict.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::engine {
namespace {

// Searches every move, to the depth that engine/search/depth.h describes. A position that occurs twice after the root
// is a draw.
Score negamax(std::vector<Position>& game, std::size_t root, int depth) {
  const Position position = game.back();
  const auto ply = static_cast<int>(game.size() - 1 - root);
  if (const std::optional<GameEnd> end = game_end(position)) return static_cast<int>(end->result) * (kGameWon - ply);
  const auto is_same = [&](const Position& other) { return other.repeats(position); };
  if (ply > 0 && (outcome_of(game) || std::count_if(game.end() - ply, game.end(), is_same) > 1)) return 0;
  const MoveList moves = legal_moves(position);
  if (depth <= 0 && !position.is_capture(moves[0]) && !position.in_check(position.turn())) {
    return evaluate(position, standard_weights(position.rules())) * (200 - position.halfmove_clock()) / 200;
  }
  Score best = -kInfinite;
  for (const Move move : moves) {
    game.push_back(position.after(move));
    best = std::max(best, -negamax(game, root, depth - depth_cost(moves.size())));
    game.pop_back();
  }
  return best;
}

// Some start late on the fifty-move clock, and most have moved to and fro.
std::vector<Position> random_game(const Rules& rules, Random& random) {
  const int pairs = random_between(random, 0, 1);
  const Board board = random_layout({}, {random_between(random, 0, 4), {pairs, pairs, pairs}}, random());
  while (true) {
    const std::optional<Position> ending = random_ending(rules, board, random_between(random, 4, 7), random);
    if (!ending) continue;
    std::vector game{at_clock(*ending, random() % 3 == 0 ? random_between(random, 90, 98) : 0)};
    std::vector<Move> played;
    for (int plies = random_between(random, 0, 7); plies > 0 && !outcome_of(game); --plies) {
      const MoveList moves = legal_moves(game.back());
      Move move = moves[random_between(random, 0, moves.size() - 1)];
      if (played.size() >= 2) {
        const Move back(played.end()[-2].to(), played.end()[-2].from());
        if (moves.contains(back)) move = back;
      }
      played.push_back(move);
      game.push_back(game.back().after(move));
    }
    if (!outcome_of(game)) return game;
  }
}

TEST(Search, WithoutPruningItIsPlainNegamax) {
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  HashTable hash(1 << 16);
  const auto history = std::make_unique<MoveHistory>();
  int proven = 0;
  for (std::uint64_t number = 0; number < 5 * setting("ANTIBASE_GAMES", 36); ++number) {
    const Rules& rules = kRuleSets[number % kRuleSets.size()];
    std::vector<Position> game = random_game(rules, random);
    const std::vector<Position> root_game = game;
    const MoveList moves = legal_moves(game.back());
    SearchCounters counters;
    Searcher searcher({.game = root_game, .weights = &standard_weights(rules), .hash = &hash, .pruning = false},
                      *history, counters);
    IterativeDeepening deepening(searcher, {moves.begin(), moves.end()}, /*lines=*/1);
    for (int plies = 1; plies <= (count(game.back().men()) <= 4 ? 4 : 3); ++plies) {
      ASSERT_TRUE(deepening.search_to(plies));
      ASSERT_EQ(deepening.best().score, negamax(game, game.size() - 1, plies * kPly))
          << rules.name << ' ' << to_fen(game.back()) << " at depth " << plies;
    }
    proven += is_proven(deepening.best().score) ? 1 : 0;
  }
  EXPECT_GT(proven, 0);
}

// One engine keeps its hash table through all of them, and meets each position at a rising clock.
TEST(Search, WhatItProvesWithoutTablesIsWhatTheTablesSay) {
  const Folder folder;
  folder.build(generator::tables_up_to(3, kAntichess, {}), {probe::Metric::kWdl, probe::Metric::kDtz});
  probe::TableStore store = folder.open();
  Engine engine;
  Random random(setting("ANTIBASE_FIRST_SEED", 2));
  std::map<probe::Wdl, int> seen;
  int proofs = 0;
  // Draws and cursed wins are rare with three men, so it goes on until it has met some.
  const auto has_met_all = [&seen] { return seen[probe::Wdl::kDraw] > 0 && seen[probe::Wdl::kCursedWin] > 0; };
  const std::uint64_t positions = 3 * setting("ANTIBASE_GAMES", 36);
  for (std::uint64_t number = 0; number < positions || (!has_met_all() && number < 1000); ++number) {
    const std::optional<Position> ending = random_ending(kAntichess, {}, 3, random);
    if (!ending) continue;
    for (const int clock : {0, 90, 95, 98}) {
      const Position position = at_clock(*ending, clock);
      const probe::Wdl truth = probe::category_of(store, position).value_or(probe::Wdl::kDraw);
      const Score score = engine.think({position}, {.nodes = clock == 0 ? 150'000 : 30'000}).lines.front().score;
      ++seen[truth];
      proofs += is_proven(score) ? 1 : 0;
      EXPECT_TRUE(!is_proven(score) || truth == (score > 0 ? probe::Wdl::kWin : probe::Wdl::kLoss))
          << to_fen(position) << ": " << score;
    }
  }
  EXPECT_GT(seen[probe::Wdl::kDraw], 0);
  EXPECT_GT(seen[probe::Wdl::kCursedWin], 0);
  EXPECT_GT(proofs, 0);
}

TEST(Search, AWinOnTheHundredthPlyStands) {
  const ScoredLine line = Engine().think({position_of("7B/5bP1/8/8/8/8/8/8 b - - 99 80")}, {.depth = 4}).lines.front();
  EXPECT_NE(to_uci(line.moves.front()), "f7g8");
  const SearchLimits blunder{.depth = 4, .moves = {parse_move(position_of("7B/5bP1/8/8/8/8/8/8 b"), "f7g8")}};
  EXPECT_EQ(Engine().think({position_of("7B/5bP1/8/8/8/8/8/8 b - - 99 80")}, blunder).lines.front().score,
            1 - kGameWon);
}

TEST(Search, AThirdOccurrenceIsADrawAndASecondIsNot) {
  // The king is lost against the rook, and can step back to where it was.
  const std::vector<Position> twice =
      game_of("8/8/8/8/8/8/2r5/K7 b", "c2d2 a1b1 d2d3 b1a1 d3d4 a1b1 d4d3 b1a1 d3d4 a1b1 d4d3");
  const std::vector<Position> once(twice.begin(), twice.end() - 4);
  Engine engine;
  EXPECT_TRUE(is_loss(engine.think(once, {.depth = 20}).lines.front().score));
  const ScoredLine saved = engine.think(twice, {.depth = 20}).lines.front();
  EXPECT_EQ(to_uci(saved.moves.front()), "b1a1");
  EXPECT_EQ(saved.score, 0);
}

TEST(Search, ContemptTurnsDownADrawThatItWouldOtherwiseTake) {
  const std::vector<Position> game = game_of("1n2k3/pp6/8/8/8/8/6PP/4K1N1 w", "g1f3 e8d8 f3g1 d8e8 g1f3 e8d8 f3g1");
  const auto choice = [&game](Score contempt) {
    return to_uci(Engine({.search = {.contempt = contempt}}).think(game, {.depth = 6}).lines.front().moves.front());
  };
  EXPECT_EQ(choice(-500), "d8e8");
  EXPECT_NE(choice(500), "d8e8");
}

// 1. d3 is known to lose by force.
TEST(Search, ItFollowsForcedCapturesFarPastItsDepth) {
  const std::vector<Position> game =
      game_of(to_fen(start_position(kAntichess)), "d2d3 g7g5 c1g5 f8g7 g5e7 g7b2 e7d8 b2a1");
  const SearchReport report = Engine().think(game, {.depth = 16});
  const ScoredLine& line = report.lines.front();
  ASSERT_TRUE(is_loss(line.score) && is_mate(line.score)) << line.score;
  EXPECT_GT(plies_to_proof(line.score), report.depth);
}

TEST(Search, SeveralLinesAreOfDifferentMovesAndInOrder) {
  const SearchReport report = Engine({.search = {.lines = 5}}).think({start_position(kAntichess)}, {.depth = 5});
  std::set<std::string> moves;
  for (const ScoredLine& line : report.lines) moves.insert(to_uci(line.moves.front()));
  EXPECT_EQ(moves.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(report.lines, std::greater(), &ScoredLine::score));
}

TEST(Search, TheBenchCountsTheNodesOnRecord) {
  EXPECT_EQ(std::to_string(run_bench(kBenchDepth).nodes) + '\n', read_file(source_path("cases/bench_nodes.txt")));
}

TEST(TimeBudget, AClockOfOneMillisecondStillGetsASearch) {
  for (const int overhead : {0, 10, 100}) {
    const SearchLimits limits{.remaining = system::Milliseconds(1), .increment = system::Milliseconds(1000)};
    const TimeBudget budget = time_budget(limits, kAntichess, {system::Milliseconds(overhead)}).value_or(TimeBudget{});
    EXPECT_GE(budget.hard_limit.count(), 2);
    EXPECT_GE(budget.grace.count(), 100);
    EXPECT_LT((budget.hard_limit + budget.grace).count(), 500);
  }
}

TEST(EngineMemory, TheHashTableAndTheCacheTogetherKeepToTheLimit) {
  Engine engine({}, {}, std::uint64_t{64} << 20);
  Options options(engine, "");
  EXPECT_TRUE(mentions(message_of<InputError>([&] { options.set("Hash", "49"); }), "no room"));
  options.set("Hash", "48");
  EXPECT_EQ(engine.table_cache_bytes() >> 20, 8);
  options.set_all_memory("16");
  EXPECT_EQ(engine.options().hash_mebibytes + (engine.table_cache_bytes() >> 20), 16);
}

// Every move takes all that it may, and loses 2 ms on its way to the clock.
TEST(TimeBudget, NoControlRunsTheClockOut) {
  constexpr system::Milliseconds kOverhead{10};
  for (const auto& [start, increment, period] : std::vector<std::array<int, 3>>{
           {2000, 20, 0}, {60'000, 0, 0}, {1000, 0, 1}, {10'000, 0, 40}, {100, 1000, 0}, {180'000, 2000, 0}}) {
    system::Milliseconds clock(start);
    for (int move = 0; move < 150; ++move) {
      const int to_go = period == 0 ? 0 : period - (move % period);
      const SearchLimits limits{.remaining = clock, .increment = system::Milliseconds(increment), .moves_to_go = to_go};
      const TimeBudget budget = time_budget(limits, kAntichess, {kOverhead}).value_or(TimeBudget{clock, clock, clock});
      ASSERT_LE(budget.soft_limit, budget.hard_limit);
      ASSERT_LT(budget.hard_limit + budget.grace + kOverhead, clock) << start << '+' << increment << ", move " << move;
      clock += system::Milliseconds(increment + (to_go == 1 ? start : 0)) - budget.hard_limit - system::Milliseconds(2);
    }
  }
}

TEST(TimeBudget, TimeThatIsChargedAnywayIsUsedAndCostsNoMove) {
  constexpr MoveCosts kCosts{.overhead = system::Milliseconds(10), .least_charge = system::Milliseconds(1000)};
  for (const int seconds : {30, 60, 300}) {
    int moves = 0;
    for (system::Milliseconds clock(1000 * seconds); clock >= kCosts.least_charge; ++moves) {
      const TimeBudget budget =
          time_budget({.remaining = clock}, rules_named("mit2007"), kCosts).value_or(TimeBudget{});
      ASSERT_EQ(budget.paid_for.count(), 990);
      ASSERT_GE(budget.hard_limit, budget.paid_for);
      ASSERT_LE(budget.hard_limit + kCosts.overhead, clock);
      clock -= std::max(budget.hard_limit + system::Milliseconds(2), kCosts.least_charge);
    }
    EXPECT_GE(moves, std::min(seconds, 60));
  }
}

}  // namespace
}  // namespace antibase::engine
