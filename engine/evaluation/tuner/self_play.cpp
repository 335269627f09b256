#include "engine/evaluation/tuner/self_play.h"

#include "core/fen.h"
#include "core/random_layout.h"
#include "core/random_position.h"
#include "engine/search/deepening.h"
#include "system/parallel.h"

namespace antibase {
namespace {

// A game that drifts this long is called a draw.
constexpr int kDriftPlies = 30;

// How much of a position's target is that of the next one, and not its own score.
constexpr float kHindsight = 0.75F;

// One game shares a history with the next few, which spares clearing it.
constexpr int kGamesInABatch = 25;

const Rules& random_rules(int family, Random& random) {
  constexpr std::array<std::string_view, 3> kRelatives{"suicide", "mit2002", "mit2007-basic"};
  constexpr std::array kRelativeInEvery{16, 2, 16};
  return rules_named(random() % kRelativeInEvery[family] == 0 ? kRelatives[family] : kFamilies[family]);
}

// Each rule set mostly gets the boards that it is played on.
Board random_board(const Rules& rules, Random& random) {
  LayoutPairs pairs;
  if (random_between(random, 1, 100) <= (rules.name == "mit2002" ? 60 : 8)) pairs.holes = random_between(random, 1, 4);
  if (random_between(random, 1, 100) <= (rules.name == "mit2007" ? 85 : 8)) {
    for (int& power_ups : pairs.power_ups) power_ups = (random_between(random, 0, 7) + 3) / 4;
  }
  return random_layout({}, pairs, random());
}

class SelfPlayer {
 public:
  SelfPlayer(const Weights& weights, std::uint64_t nodes_a_move) : weights_(weights), nodes_(nodes_a_move) {}

  SelfPlayGame play(int family, std::uint64_t seed) {
    Random random(seed);
    std::vector<Position> game{random_start(family, random)};
    std::vector<std::optional<Score>> scores;
    Result result = Result::kDraw;
    while (game.back().halfmove_clock() < kDriftPlies && !is_third_repetition(game)) {
      const MoveList moves = legal_moves(game.back());
      if (moves.empty()) {
        result = game_end(game.back()).value_or(GameEnd{}).result;
        break;
      }
      const ScoredLine line = moves.size() == 1 ? ScoredLine{0, {moves[0]}} : think(game, moves, random);
      scores.push_back(moves.size() == 1 ? std::nullopt : std::optional(line.score));
      game.push_back(game.back().after(line.moves.front()));
    }
    return {samples_of(game, scores, result), result == Result::kDraw};
  }

 private:
  // The moves are tried from a random one, so that equals take turns.
  ScoredLine think(const std::vector<Position>& game, const MoveList& legal, Random& random) {
    std::vector<Move> moves(legal.begin(), legal.end());
    std::ranges::rotate(moves, moves.begin() + random_between(random, 0, legal.size() - 1));
    SearchCounters counters;
    hash_.start_search();
    Searcher searcher({.game = game, .weights = &weights_, .hash = &hash_, .most_nodes = 20 * nodes_}, *history_,
                      counters);
    Deepener deepener(searcher, moves, 1);
    for (int plies = 1; plies <= kMostDepth && deepener.search_to(plies); ++plies) {
      if (counters.nodes >= nodes_ || is_proven(deepener.best().score)) break;
    }
    return deepener.best();
  }

  // Works back from the result, which is for the side to move at the end.
  static std::vector<Sample> samples_of(const std::vector<Position>& game,
                                        const std::vector<std::optional<Score>>& scores, Result result) {
    std::vector<Sample> samples;
    float target = static_cast<float>(static_cast<int>(result) + 1) / 2;
    for (std::size_t ply = scores.size(); ply-- > 0;) {
      target = 1 - target;
      if (const std::optional<Score>& score = scores[ply]) {
        const float hindsight = is_proven(*score) ? 0 : kHindsight;
        target = (hindsight * target) + ((1 - hindsight) * expectation(static_cast<float>(*score)));
      }
      const Position& position = game[ply];
      if (!position.in_check(position.turn()) && legal_captures(position).empty())
        samples.push_back({position, target});
    }
    return samples;
  }

  const Weights& weights_;
  std::uint64_t nodes_;
  HashTable hash_{std::size_t{1} << 19};
  std::unique_ptr<MoveHistory> history_ = std::make_unique<MoveHistory>();
};

}  // namespace

Position random_start(int family, Random& random) {
  const Rules& rules = random_rules(family, random);
  const Board board = random_board(rules, random);
  const bool from_ending = random() % 6 == 0;
  while (true) {
    const int size = random_between(random, 3, 10);
    const std::optional<Position> start = from_ending
                                              ? random_ending(rules, board, size + (2 * rules.bare_men()), random)
                                              : after_random_moves(start_position(rules, board), size - 1, random);
    if (start) return *start;
  }
}

float expectation(float score) {
  // (1 + x/n)^n tends to exp(x).
  double power = 1 - (std::clamp(static_cast<double>(score) / kScoreScale, -20.0, 20.0) / 4096);
  for (int squaring = 0; squaring < 12; ++squaring) power *= power;
  return static_cast<float>(1 / (1 + power));
}

std::vector<SelfPlayGame> play_games(int family, const Weights& weights, std::uint64_t first_seed, int games,
                                     std::uint64_t nodes_a_move, int threads) {
  std::vector<SelfPlayGame> played(games);
  parallel_for((games + kGamesInABatch - 1) / kGamesInABatch, threads, [&](std::size_t batch, int /*thread*/) {
    SelfPlayer player(weights, nodes_a_move);
    for (std::size_t game = batch * kGamesInABatch; game < std::min((batch + 1) * kGamesInABatch, played.size());
         ++game) {
      played[game] = player.play(family, first_seed + game);
    }
  });
  return played;
}

}  // namespace antibase
