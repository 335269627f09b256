// The prover's part in a game.
#include "engine/search/game_prover.h"

#include <future>

#include "core/fen.h"
#include "core/notation.h"
#include "core/outcome.h"
#include "core/random_position.h"
#include "engine/engine.h"
#include "tests/support/testing.h"

namespace antibase::engine {
namespace {

constexpr std::uint64_t kAmpleSearchNodes = 100'000'000;

std::vector<Position> opening_of(std::string_view moves) { return game_of(to_fen(start_position(kAntichess)), moves); }

// Runs a search with no limit, and returns the best line of the first iteration that `will_do` accepts.
ScoredLine first_line_that(const std::function<bool(const SearchReport&)>& will_do, Engine& engine,
                           const std::vector<Position>& game) {
  std::promise<ScoredLine> line;
  bool is_found = false;
  const auto on_progress = [&](const SearchReport& report) {
    if (will_do(report) && !std::exchange(is_found, true)) line.set_value(report.lines.front());
  };
  std::future<ScoredLine> found = line.get_future();
  engine.start(game, {.infinite = true}, {.on_progress = on_progress});
  const bool is_ready = found.wait_for(std::chrono::minutes(5)) == std::future_status::ready;
  engine.stop();
  if (!is_ready) throw std::runtime_error("no such line came in " + to_fen(game.back()));
  return found.get();
}

TEST(GameProver, ItRefutesALosingMoveAndNoOther) {
  GameProver prover(nullptr, std::uint64_t{8} << 20);
  const std::vector<Position> game = opening_of("e3");
  const Move losing = parse_move(game.back(), "d5");
  const ScoredLine line =
      prover.try_to_prove(game, {-kLargestEstimate, {losing}}, kAmpleSearchNodes).value_or(ScoredLine{});
  ASSERT_TRUE(is_loss(line.score));
  EXPECT_FALSE(is_mate(line.score));
  EXPECT_EQ(line.moves.front(), losing);
  // 1. e3 wins.
  EXPECT_FALSE(prover.try_to_prove({game.data(), 1}, {-kLargestEstimate, {parse_move(game[0], "e3")}}, 100'000));
}

TEST(GameProver, ItRemembersItsWinAgainstAnyDefence) {
  GameProver prover(nullptr, std::uint64_t{8} << 20);
  const std::vector<Position> opening = opening_of("d3");
  EXPECT_FALSE(prover.known_win(opening));
  ASSERT_TRUE(prover.try_to_prove(opening, {kLargestEstimate, {legal_moves(opening.back())[0]}}, kAmpleSearchNodes));
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  for (int number = 0; number < 20; ++number) {
    std::vector<Position> game = opening;
    while (!outcome_of(game)) {
      const MoveList moves = legal_moves(game.back());
      Move move = moves[random_between(random, 0, moves.size() - 1)];
      if (game.back().turn() == kBlack) {
        const ScoredLine line = prover.known_win(game).value_or(ScoredLine{});
        ASSERT_TRUE(is_win(line.score)) << to_fen(game.back());
        move = line.moves.front();
      }
      game.push_back(game.back().after(move));
    }
    EXPECT_EQ(outcome_of(game).value_or(Outcome{}).winner, kBlack);
  }
}

TEST(GameProver, ItRemembersNothingUnderOtherRulesOrWithOtherHoles) {
  const std::string men = "rnbqkbnr/pppppppp/8/8/8/3P4/PPP1PPPP/RNBQKBNR b";
  const std::vector game{position_of(men)};
  for (const Position& other :
       {position_of(men, "suicide"), position_of("rnbqkbnr/pppppppp/8/6*1/8/3P4/PPP1PPPP/RNBQKBNR b")}) {
    GameProver prover(nullptr, std::uint64_t{8} << 20);
    prover.try_to_prove(game, {kLargestEstimate, {legal_moves(game[0])[0]}}, kAmpleSearchNodes);
    ASSERT_TRUE(prover.known_win(game));
    EXPECT_FALSE(prover.known_win({&other, 1}));
  }
}

TEST(GameProver, ASearchKeepsToWhatIsProved) {
  const std::vector<Position> game = opening_of("e3 b6");
  const MoveList moves = legal_moves(game.back());
  HashTable hash(1 << 20);
  const auto history = std::make_unique<MoveHistory>();
  SearchCounters counters;
  Searcher searcher({.game = game, .weights = &standard_weights(kAntichess), .hash = &hash}, *history, counters);
  IterativeDeepening deepening(searcher, {moves.begin(), moves.end()}, 1);
  ASSERT_TRUE(deepening.search_to(4));
  const Move liked = deepening.best().moves.front();
  EXPECT_TRUE(deepening.take_proof({5 - kTableWin, {liked}}));
  EXPECT_FALSE(deepening.take_proof({5 - kTableWin, {liked}}));
  ASSERT_TRUE(deepening.search_to(5));
  EXPECT_NE(deepening.best().moves.front(), liked);
  EXPECT_FALSE(is_proven(deepening.best().score));

  const Move unlikely = parse_move(game.back(), "d4");
  EXPECT_TRUE(deepening.take_proof({kTableWin - 5, {unlikely}}));
  ASSERT_TRUE(deepening.search_to(6));
  EXPECT_EQ(deepening.best().moves.front(), unlikely);
  EXPECT_EQ(deepening.best().score, kTableWin - 5);
}

// With no tables, only the prover gives a win that is no mate.
TEST(GameProver, TheEngineFindsALongWinAndKnowsItAtOnceFromThenOn) {
  Engine engine;
  std::vector<Position> game = opening_of("e3 g6");
  ScoredLine line =
      first_line_that([](const SearchReport& report) { return is_win(report.lines[0].score); }, engine, game);
  EXPECT_FALSE(is_mate(line.score));
  while (!is_mate(line.score)) {
    game.push_back(game.back().after(line.moves.front()));
    ASSERT_FALSE(outcome_of(game));
    game.push_back(game.back().after(line.moves.size() > 1 ? line.moves[1] : legal_moves(game.back())[0]));
    line = first_line_that([](const SearchReport& /*report*/) { return true; }, engine, game);
    ASSERT_TRUE(is_win(line.score)) << to_fen(game.back());
  }
}

}  // namespace
}  // namespace antibase::engine
