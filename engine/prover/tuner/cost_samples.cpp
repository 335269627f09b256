#include "engine/prover/tuner/cost_samples.h"

#include "core/legal_moves.h"
#include "engine/evaluation/tuner/self_play.h"

namespace antibase::engine {
namespace {

// Many small searches teach more than a few large ones.
constexpr std::uint64_t kNodesForASearch = 150;
constexpr std::uint64_t kNodesForASpotCheck = 4;
constexpr float kWorkAlwaysSampled = 3;

constexpr int kSearchesFromAStart = 60;
constexpr int kSearchesFromAGame = 3;
constexpr int kGamesAtOnce = 4;
constexpr std::uint64_t kNodesForAGamesMove = 200;
constexpr int kDriftingClock = 12;

float random_share(Random& random) { return static_cast<float>(random() >> 40) * 0x1p-24F; }

// The logarithm of the nodes that have been spent plus those that are estimated to remain.
float cost_of(const NodeState& state) {
  return std::clamp(rough_log2(state.work + (state.wins_at(0) ? 0 : state.proof_number)), 0.0F,
                    CostSample::kGreatestCost);
}

// A small quiescence search. After two positions with a choice of captures, it tries only the first capture.
Score score_after_captures(const Position& position, int choices = 0) {
  if (const std::optional<GameEnd> end = game_end(position)) return static_cast<int>(end->result) * kLargestEstimate;
  const MoveList captures = legal_captures(position);
  if (captures.empty()) return evaluate(position, standard_weights(position.rules()));
  Score best = -kLargestEstimate;
  for (const Move move : std::span(captures.begin(), choices < 2 ? captures.size() : 1)) {
    best = std::max(best, -score_after_captures(position.after(move), choices + (captures.size() > 1 ? 1 : 0)));
  }
  return best;
}

// How far the engine's evaluation for the attacker falls short of a clear win, in log-odds.
float shortfall_of(const Position& position, Color attacker) {
  const Score score = (position.turn() == attacker ? 1 : -1) * score_after_captures(position);
  return std::clamp(6 - (static_cast<float>(score) / kScoreScale), 0.0F, 14.0F);
}

class CostSampler {
 public:
  CostSampler(const CostWeights& weights, probe::Tablebase& tables, std::uint64_t seed)
      : with_tables_(table_, {.tables = &tables, .weights = &weights}),
        without_tables_(table_, {.weights = &weights}),
        random_(seed) {}

  // Two samples in five come from positions of the engine's games, and the rest from lines like those of a proof.
  std::vector<CostSample> sample(int family, std::size_t number) {
    const Weights& weights = standard_weights(rules_named(kFamilies[family]));
    while (samples_.size() < number * 2 / 5) {
      for (const SelfPlayGame& game : play_games({family, &weights, kNodesForAGamesMove}, random_(), kGamesAtOnce, 1)) {
        for (const auto& [position, share_of_point, best_move] : game.samples) {
          if (random_() % 2 == 0 || !legal_captures(position).empty()) continue;
          const bool attacks = random_share(random_) < 0.1F + (0.8F * share_of_point);
          walk(position, attacks ? position.turn() : opponent(position.turn()), kSearchesFromAGame);
        }
      }
    }
    while (samples_.size() < number) {
      const Position start = random_start(family, random_);
      walk(start, kColors[random_() % 2], kSearchesFromAStart);
    }
    return std::move(samples_);
  }

 private:
  void walk(Position position, Color attacker, int searches) {
    search_ = random_() % 8 == 0 ? &without_tables_ : &with_tables_;
    for (; searches > 0 && position.halfmove_clock() <= kDriftingClock; --searches) {
      const ProofGoal goal(position, attacker);
      if (search_->leaves().find(goal, position)) return;
      table_.clear();
      const NodeState state = search_->search(goal, position, {.nodes = kNodesForASearch}).state;
      gather(goal, position, state);
      if (state.wins_at(0) || state.is_disproved()) return;
      do {
        const std::optional<Move> move = choose(goal, position);
        if (!move) return;
        position = Expander::position_after(position, *move);
      } while (random_() % 2 == 0);
    }
  }

  // The attacker mostly plays the search's best move. The defender may play any, but prefers those that are hard to
  // refute.
  std::optional<Move> choose(const ProofGoal& goal, const Position& position) {
    std::optional<Move> chosen;
    float best = 0;
    for (const Child& child : search_->children_of(goal, position)) {
      if (child.type != Child::kNode || child.state.wins_at(0) || child.state.is_disproved()) continue;
      const float cost = std::min(rough_log2(child.state.proof_number), CostSample::kGreatestCost);
      const float noise = random_share(random_);
      const float merit = position.turn() == goal.attacker() ? (2 * noise) - cost : (20 * noise) + cost;
      if (chosen && merit <= best) continue;
      chosen = child.move;
      best = merit;
    }
    return chosen;
  }

  // Makes samples of the nodes that the search worked on. It also spot-checks a few that the search skipped, since
  // their estimates may be too high.
  void gather(const ProofGoal& goal, const Position& position, const NodeState& state) {
    const std::vector<Child> children = search_->children_of(goal, position);
    add_sample(goal, position, state, children);
    const bool spot_checks = state.work > kNodesForASpotCheck && random_() % 3 == 0;
    const Child* const spot_checked = spot_checks ? &children[random_() % children.size()] : nullptr;
    for (const Child& child : children) {
      if (child.type != Child::kNode) continue;
      std::uint64_t& seen = seen_[child.key % seen_.size()];
      if (&child == spot_checked && child.state.work == 0) {
        const Position after = Expander::position_after(position, child.move);
        if (after.halfmove_clock() >= kFiftyMovePlies) continue;
        gather(goal, after, search_->search(goal, after, {.nodes = kNodesForASpotCheck}).state);
      } else if (child.state.work < state.work && seen != child.key &&
                 child.state.work > random_share(random_) * std::min(kWorkAlwaysSampled, state.work)) {
        seen = child.key;
        gather(goal, Expander::position_after(position, child.move), child.state);
      }
    }
  }

  void add_sample(const ProofGoal& goal, const Position& position, const NodeState& state,
                  std::span<const Child> children) {
    constexpr float kNone = CostSample::kNoTarget;
    const Color attacker = goal.attacker();
    CostSample& sample =
        samples_.emplace_back(CostSample{CostFeatures::contents_of(position, attacker).planes,
                                         {},
                                         {cost_of(state), kNone, shortfall_of(position, attacker), kNone}});
    AttackMap map;
    map.fill_in(position);
    sample.features.fill_in(position, map, attacker);
    const Bitboard attacked = map.attacked_by(opponent(attacker));
    if (position.turn() != attacker || position.is_capture(children[0].move) ||
        (attacked & position.men(attacker)) != 0)
      return;

    const auto lower = [&sample](int target, float value) {
      float& least = sample.targets[target];
      least = least == kNone ? value : std::min(least, value);
    };
    // Evaluating every move is slow, so only some samples get that target.
    const bool evaluates = random_() % 4 == 0;
    for (const Child& child : children) {
      if (contains(attacked, child.move.to())) continue;
      lower(CostWeights::kSafeMove, cost_of(child.state));
      if (evaluates)
        lower(CostWeights::kOutputs + CostWeights::kSafeMove, shortfall_of(position.after(child.move), attacker));
    }
  }

  NodeTable table_{std::size_t{32} << 10};
  ProofSearch with_tables_;
  ProofSearch without_tables_;
  ProofSearch* search_ = nullptr;
  Random random_;
  std::vector<std::uint64_t> seen_ = std::vector<std::uint64_t>(1 << 16);
  std::vector<CostSample> samples_;
};

}  // namespace

std::vector<CostSample> cost_samples(int family, const CostWeights& weights, probe::Tablebase& tables,
                                     std::uint64_t seed, std::size_t number) {
  return CostSampler(weights, tables, seed).sample(family, number);
}

}  // namespace antibase::engine
