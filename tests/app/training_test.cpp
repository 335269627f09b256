// Exercises, and `antibase train`.
#include <nlohmann/json.hpp>

#include "analysis/training/random_ending.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/random_position.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase::analysis {
namespace {

class Training : public testing::Test {
 protected:
  Position drawn(const std::string& material, EndingRequest request) {
    request.material = Material::parse(material);
    return draw_ending(tables, {{folder.path()}}, request, 1);
  }

  probe::Analysis analysis_of(const Position& position) { return probe::analyse(tables.store(), position); }

  Folder folder;
  probe::Tablebase tables{{folder.path()}, std::size_t{16} << 20};
  engine::Prover prover{tables, 1, std::uint64_t{16} << 20};
};

TEST_F(Training, BestPlayAgainstTheDefenceTakesExactlyTheLengthAskedFor) {
  folder.build({table_named("KvR"), table_named("NNvK")});
  for (const auto& [material, plies] : {std::pair("KvR", 34), {"KvR", 12}, {"NNvK", 14}, {"RvK", 20}}) {
    Exercise exercise(prover, drawn(material, {.length = PlyRange{plies, plies}, .seed = 5}), {});
    EXPECT_EQ(exercise.start().material(), Material::parse(material));
    EXPECT_EQ(exercise.fewest().value_or(FewestPlies()).plies, plies);
    while (!exercise.is_over()) ASSERT_TRUE(exercise.attempt(analysis_of(exercise.position()).moves[0].move).is_right);
    EXPECT_TRUE(exercise.is_achieved());
    EXPECT_EQ(exercise.moves().size(), plies);
  }
}

TEST_F(Training, EveryWinningMoveIsAcceptedAndNoOther) {
  folder.build("NNvK");
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Position start = drawn("NNvK", {.seed = seed});
    const std::vector<probe::RankedMove> moves = analysis_of(start).moves;
    const auto winning = std::ranges::count(moves, probe::Wdl::kWin, &probe::RankedMove::outcome);
    for (const probe::RankedMove& move : moves) {
      Exercise exercise(prover, start, {});
      const Ruling ruling = exercise.attempt(move.move);
      ASSERT_EQ(ruling.is_right, move.outcome() == probe::Wdl::kWin);
      ASSERT_EQ(exercise.moves().empty(), !ruling.is_right);
      ASSERT_EQ(std::ssize(ruling.solution.right_moves), ruling.is_right ? 0 : winning);
    }
  }
}

TEST_F(Training, APlayerWhoseMovesAreAllAcceptedReachesTheGoal) {
  folder.build({table_named("KvR"), table_named("NNvK")});
  Random random(setting("ANTIBASE_FIRST_SEED", 4));
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Result goal = seed % 2 == 0 ? Result::kWin : Result::kDraw;
    Exercise exercise(prover, drawn(goal == Result::kWin ? "KvR" : "NNvK", {.goal = goal, .seed = seed}),
                      {.seconds = 0.02});
    ASSERT_EQ(exercise.goal(), goal);
    while (!exercise.is_over()) {
      const MoveList moves = legal_moves(exercise.position());
      const Ruling ruling = exercise.attempt(moves[random_between(random, 0, moves.size() - 1)]);
      ASSERT_TRUE(ruling.is_right || !ruling.solution.right_moves.empty());
    }
    EXPECT_TRUE(exercise.is_achieved()) << seed;
  }
}

TEST_F(Training, BeyondTheTablesAMoveIsCalledWrongOnlyIfThatIsProved) {
  const Position start = game_of("startpos", "e3 d5").back();
  ASSERT_EQ(prover.prove({&start, 1}, {.save = true}).result, Result::kWin);
  const Position after_h3 = start.after(parse_move(start, "h3"));
  ASSERT_EQ(prover.prove({&after_h3, 1}, {.save = true}).result, Result::kWin);
  Exercise exercise(prover, start, {.seconds = 0});
  EXPECT_EQ(exercise.attempt(parse_move(start, "h3")).result, Result::kLoss);
  const Ruling quiet = exercise.attempt(parse_move(start, "a3"));
  EXPECT_FALSE(quiet.result || quiet.is_right);
  while (!exercise.is_over()) ASSERT_TRUE(exercise.attempt(exercise.solution().right_moves.at(0)).is_right);
  EXPECT_TRUE(exercise.is_achieved());
}

TEST_F(Training, TheCommandBuildsItsTableAndSetsThePliesBesideTheFewest) {
  const std::vector<std::string> command{"train", "KvR", "--length", "6", "--seed", "1", "--json"};
  std::string typed;
  for (nlohmann::json state; state["ending"].is_null();) {
    state = nlohmann::json::parse(split(run_program(folder, command, typed).output, '\n').back());
    ASSERT_EQ(state["fewest_plies"], 6);
    if (state["ending"].is_null())
      typed += to_uci(analysis_of(position_of(std::string(state["fen"]))).moves[0].move) + '\n';
  }
  const Finished finished = run_program(folder, {command.begin(), command.end() - 1}, "a1a1\n" + typed + "hint\n");
  EXPECT_TRUE(mentions(finished.output, "You won in 6 plies. The fewest possible is 6. You tried no wrong move."));
  EXPECT_TRUE(mentions(finished.errors, "this exercise is over"));
}

TEST_F(Training, WhatCannotBePractisedIsRefusedWithItsCause) {
  write_file(folder.path() / "games.pgn", "1. e3 *\n");
  write_file(folder.path() / "lost.epd", "8/8/8/3K4/8/5r2/8/8 w\n");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"train", "KvR", "--length", "35"}, "the longest win in KvR has 34 plies"},
           {{"train", "KvR", "--length", "soon"}, "--length 'soon'"},
           {{"train", folder.path() / "games.pgn"}, "analyse --puzzles"},
           {{"train", folder.path() / "lost.epd"}, "line 1: White is to move and is lost"}}) {
    const Finished finished = run_program(folder, arguments);
    EXPECT_EQ(finished.status, 2);
    EXPECT_TRUE(mentions(finished.errors, cause));
  }
}

}  // namespace
}  // namespace antibase::analysis
