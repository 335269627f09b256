#include "engine/evaluation/tuner/self_play.h"

#include "core/fen.h"
#include "core/random_layout.h"
#include "core/random_position.h"
#include "engine/search/iterative_deepening.h"
#include "system/parallel.h"

namespace antibase::engine {
namespace {

// A game is adjudicated a draw when its halfmove clock reaches this.
constexpr int kDrawAdjudicationPlies = 36;

// The lambda of TD(lambda): the share of a position's target that comes from the next position's target. The rest comes
// from its own search score.
constexpr float kTdLambda = 0.7F;

// The games of a batch share their hash and history tables, which saves clearing them.
constexpr int kGamesInABatch = 25;

// A start in which one side leads by more than this is usually rejected.
constexpr Score kLopsided = 300;

// A search mostly meets positions that no game does. So for one quiet move in this many, an alternative is sampled too.
constexpr int kMovesForAnExploration = 4;

// Each game also adds this many random endings, labelled by the tables.
constexpr int kEndingsFromTables = 2;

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

// Whether a search would ever evaluate this position with the network.
bool is_evaluated(const Position& position) {
  return !position.in_check(position.turn()) && legal_captures(position).size() != 1;
}

float points_of(Result result) { return static_cast<float>(static_cast<int>(result) + 1) / 2; }

class SelfPlayer {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): each game seeds it.
  explicit SelfPlayer(const SelfPlaySetup& setup) : setup_(setup) {}

  SelfPlayGame play(std::uint64_t seed) {
    random_.seed(seed);
    // Some games are played without tables, or the policy would never be trained on the smallest endings.
    tables_ = random_() % 8 == 0 ? nullptr : setup_.tables;
    samples_.clear();
    std::vector<Position> game{even_start()};
    std::vector<std::optional<ScoredLine>> lines;
    std::optional<Result> result;
    while (!(result = result_of_game(game))) {
      const MoveList moves = legal_moves(game.back());
      const std::optional<ScoredLine> line = moves.size() == 1 ? std::nullopt : std::optional(think(game, moves));
      const Move move = line ? line->moves.front() : moves[0];
      lines.push_back(line);
      if (random_() % kMovesForAnExploration == 0 && !game.back().is_capture(move))
        explore_other_move(game.back(), moves, move);
      game.push_back(game.back().after(move));
    }
    add_samples(game, lines, *result);
    add_endings(game.front().rules());
    return {samples_, result == Result::kDraw};
  }

 private:
  Position even_start() {
    while (true) {
      const std::array game{random_start(setup_.family, random_)};
      if (random_() % 8 == 0 || std::abs(think(game, legal_moves(game[0])).score) <= kLopsided) return game[0];
    }
  }

  std::optional<Result> result_in_tables(const Position& position) const {
    if (tables_ == nullptr || position.castling_rooks() != 0 || position.board() != Board{} ||
        count(position.men()) > tables_->most_men(position.rules(), {}))
      return std::nullopt;
    const std::optional<probe::Wdl> wdl = probe::probe_wdl(tables_->store(), position).if_known();
    if (!wdl) return std::nullopt;
    return *wdl == probe::Wdl::kWin || *wdl == probe::Wdl::kLoss ? probe::result_of(*wdl) : Result::kDraw;
  }

  std::optional<Result> result_of_game(std::span<const Position> game) const {
    if (const std::optional<GameEnd> end = game_end(game.back())) return end->result;
    if (game.back().halfmove_clock() >= kDrawAdjudicationPlies || is_third_repetition(game)) return Result::kDraw;
    return result_in_tables(game.back());
  }

  ScoredLine think(std::span<const Position> game, const MoveList& moves) {
    SearchCounters counters;
    hash_.start_search();
    // No board but the plain one is likely to have tables, and looking for them is slow.
    Searcher searcher({.game = game,
                       .weights = setup_.weights,
                       .hash = &hash_,
                       .tables = game.front().board() == Board{} ? tables_ : nullptr,
                       .most_nodes = 20 * setup_.nodes_a_move},
                      *history_, counters);
    IterativeDeepening deepening(searcher, {moves.begin(), moves.end()}, /*lines=*/1);
    for (int plies = 1; plies <= kMaxDepth && deepening.search_to(plies); ++plies) {
      if (counters.nodes >= setup_.nodes_a_move || is_proven(deepening.best().score)) break;
    }
    return deepening.best();
  }

  // Plays a random move other than the best, and then the best moves, until it reaches a position to make a sample of.
  void explore_other_move(const Position& start, const MoveList& moves, Move best) {
    const Move other = moves[random_between(random_, 0, moves.size() - 1)];
    if (other == best) return;
    for (std::array game{start.after(other)}; !result_of_game(game);) {
      const MoveList replies = legal_moves(game[0]);
      const ScoredLine line = replies.size() == 1 ? ScoredLine{0, {replies[0]}} : think(game, replies);
      if (replies.size() > 1 && is_evaluated(game[0])) {
        add_sample(game[0], expected_points(static_cast<float>(line.score)), line);
        return;
      }
      game[0] = game[0].after(line.moves.front());
    }
  }

  void add_sample(const Position& position, float target, const std::optional<ScoredLine>& line) {
    const bool has_best = line && !is_loss(line->score) && line->score != 0;
    samples_.push_back({position, target, has_best ? line->moves.front() : kNoMove});
  }

  // Labels the game's positions, working back from `result`, which is for the side to move at the end.
  void add_samples(std::span<const Position> game, std::span<const std::optional<ScoredLine>> lines, Result result) {
    float target = points_of(result);
    for (std::size_t ply = lines.size(); ply-- > 0;) {
      target = 1 - target;
      if (const std::optional<ScoredLine>& line = lines[ply]) {
        const float lambda = is_proven(line->score) ? 0 : kTdLambda;
        target = (lambda * target) + ((1 - lambda) * expected_points(static_cast<float>(line->score)));
      }
      if (is_evaluated(game[ply])) add_sample(game[ply], target, lines[ply]);
    }
  }

  void add_endings(const Rules& rules) {
    const int most_men = tables_ != nullptr ? tables_->most_men(rules, {}) : 0;
    if (most_men < 2 + (2 * rules.bare_men())) return;
    for (int found = 0, tries = 0; found < kEndingsFromTables && tries < 16; ++tries) {
      const std::optional<Position> ending = random_ending(rules, {}, most_men, random_);
      const std::optional<Result> result = ending ? result_in_tables(*ending) : std::nullopt;
      if (!ending || !result) continue;
      add_sample(*ending, points_of(*result), std::nullopt);
      ++found;
    }
  }

  const SelfPlaySetup& setup_;
  Random random_;
  SearchTables* tables_ = nullptr;
  std::vector<Sample> samples_;
  HashTable hash_{std::size_t{1} << 18};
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

float expected_points(float score) {
  // (1 + x/n)^n tends to exp(x).
  double power = 1 - (std::clamp(static_cast<double>(score) / kScoreScale, -20.0, 20.0) / 4096);
  for (int squaring = 0; squaring < 12; ++squaring) power *= power;
  return static_cast<float>(1 / (1 + power));
}

std::vector<SelfPlayGame> play_games(const SelfPlaySetup& setup, std::uint64_t first_seed, int games, int threads) {
  std::vector<SelfPlayGame> played(games);
  system::parallel_for((games + kGamesInABatch - 1) / kGamesInABatch, threads, [&](std::size_t batch, int /*thread*/) {
    SelfPlayer player(setup);
    for (std::size_t game = batch * kGamesInABatch; game < std::min((batch + 1) * kGamesInABatch, played.size());
         ++game) {
      played[game] = player.play(first_seed + game);
    }
  });
  return played;
}

}  // namespace antibase::engine
