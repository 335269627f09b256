#include "engine/evaluation/evaluation.h"

#include <cmath>
#include <set>

#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/random_layout.h"
#include "core/random_position.h"
#include "tests/support/testing.h"

namespace antibase::engine {
namespace {

// Positions that a search may evaluate with the network, from seeded games under every rule set, on boards with holes
// and power-ups.
std::vector<Position> positions_with_a_choice() {
  Random random(setting("ANTIBASE_FIRST_SEED", 1));
  std::vector<Position> positions;
  for (std::uint64_t number = 0; number < setting("ANTIBASE_GAMES", 36); ++number) {
    const int pairs = random_between(random, 0, 2);
    const Board board = random_layout({}, {random_between(random, 0, 3), {pairs, pairs, pairs}}, random());
    Position position = start_position(kRuleSets[number % kRuleSets.size()], board);
    for (int ply = 0; ply < 80 && !game_end(position); ++ply) {
      const MoveList moves = legal_moves(position);
      if (moves.size() > 1 && !position.in_check(position.turn())) positions.push_back(position);
      position = position.after(moves[random_between(random, 0, moves.size() - 1)]);
    }
  }
  return positions;
}

struct NetworkOutput {
  Score score;
  std::vector<int> policy_costs;
};

NetworkOutput network_output_of(const Position& position, SimdLevel simd = best_simd_level()) {
  Evaluator evaluator(standard_weights(position.rules()), /*with_power_ups=*/true, simd);
  const MoveList moves = legal_moves(position);
  NetworkOutput output{evaluator.evaluate(position), std::vector<int>(moves.size())};
  evaluator.compute_policy(position, {moves.begin(), moves.end()}, output.policy_costs);
  return output;
}

TEST(Evaluation, ItIsTheSameForEitherColour) {
  for (const char* const rules : {"antichess", "losers", "mit2007"}) {
    const Weights& weights = standard_weights(rules_named(rules));
    EXPECT_EQ(evaluate(position_of("r3k3/1p4p1/2*5/5U2/D7/8/P4PP1/2B1K1N1 w", rules), weights),
              evaluate(position_of("2b1k1n1/p4pp1/8/D7/5U2/2*5/1P4P1/R3K3 b", rules), weights));
  }
}

TEST(Evaluation, EachPowerUpCountsUnlessThatIsOff) {
  const Weights& weights = standard_weights(rules_named("mit2007"));
  const Score plain = evaluate(position_of("r3k3/1p4p1/8/8/8/8/P4PP1/2B1K1N1 w", "mit2007"), weights);
  std::set<Score> scores{plain};
  for (const char power_up : kPowerUpLetters) {
    const Position position =
        position_of(std::string("r3k3/1p4p1/8/8/8/5") + power_up + "2/P4PP1/2B1K1N1 w", "mit2007");
    scores.insert(evaluate(position, weights));
    EXPECT_EQ(evaluate(position, weights, /*with_power_ups=*/false), plain);
  }
  EXPECT_EQ(scores.size(), 4);
}

TEST(Evaluation, VectorsOfEveryWidthAgree) {
  if (best_simd_level() == SimdLevel::kPortable) GTEST_SKIP() << "this processor has only one width";
  for (const Position& position : positions_with_a_choice()) {
    const NetworkOutput portable = network_output_of(position, SimdLevel::kPortable);
    for (const SimdLevel simd : {SimdLevel::kAvx2, best_simd_level()}) {
      const NetworkOutput wide = network_output_of(position, simd);
      ASSERT_EQ(wide.score, portable.score) << to_fen(position);
      ASSERT_EQ(wide.policy_costs, portable.policy_costs) << to_fen(position);
    }
  }
}

TEST(Evaluation, TheChancesOfAllMovesAddUpToAboutOne) {
  for (const Position& position : positions_with_a_choice()) {
    double chances = 0;
    for (const int policy_cost : network_output_of(position).policy_costs)
      chances += std::exp2(-1.0 * policy_cost / kBit);
    ASSERT_NEAR(chances, 1, 0.12) << to_fen(position);
  }
}

TEST(Evaluation, ItsAttackInfoIsThatOfTheRules) {
  for (const Position& position : positions_with_a_choice()) {
    AttackInfo info;
    info.fill_in(position, /*with_power_ups=*/true);
    for (const Color color : kColors) {
      const AttackInfo::Side& side = info.sides[color];
      for (const Square square : Squares(~position.blockers())) {
        ASSERT_EQ(contains(side.attacked, square), position.attackers(color, square, position.blockers()) != 0)
            << to_fen(position);
        for (const Kind kind : kKinds) {
          const Bitboard capturable =
              attacks_without_branch({color, kind}, square, position.blockers()) & side.capturable;
          ASSERT_EQ(contains(side.threat_squares[kind], square), capturable != 0) << to_fen(position);
        }
      }
    }
  }
}

// 1. e3 is known to win, and 1. d4 and 1. e4 to lose at once.
TEST(Evaluation, ItHasLearntTheFirstMove) {
  const Position start = start_position(kAntichess);
  const MoveList moves = legal_moves(start);
  const std::vector<int> policy_costs = network_output_of(start).policy_costs;
  const auto policy_cost_of = [&](const char* move) {
    return policy_costs[std::ranges::find(moves, parse_move(start, move)) - moves.begin()];
  };
  EXPECT_LT(policy_cost_of("e3") + kBit, std::min(policy_cost_of("d4"), policy_cost_of("e4")));
}

}  // namespace
}  // namespace antibase::engine
