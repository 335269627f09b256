// Runs the evaluation network, which gives a score for a position and a policy for its moves. weights.h describes the
// layers. The network uses integers, with AVX-512 or AVX2 where the processor has them, so every machine gives the same
// scores.
#pragma once

#include <span>

#include "engine/evaluation/score.h"
#include "engine/evaluation/simd.h"
#include "engine/evaluation/weights.h"

namespace antibase::engine {

// A move's policy cost is minus the logarithm to base 2 of its probability of being the best. This is the cost of one
// bit, so a move with one chance in four costs twice this.
inline constexpr int kBit = 16;

// Holds the state of one position between `evaluate` and `compute_policy`, so it is not thread-safe. The weights must
// outlive it.
class Evaluator {
 public:
  // If `with_power_ups` is false, it evaluates each position as if the board had no power-ups.
  explicit Evaluator(const Weights& weights, bool with_power_ups = true, SimdLevel simd = best_simd_level())
      : weights_(weights), with_power_ups_(with_power_ups), simd_(simd) {}

  // The score for the side to move. The network is not trained on positions in check, or with exactly one capture.
  Score evaluate(const Position& position);

  // Writes the policy cost of each move. `moves` must be the legal moves of the position that was last evaluated, and
  // there must be at least two.
  void compute_policy(const Position& position, std::span<const Move> moves, std::span<int> policy_costs) const;

  // `position` must be the one that was last evaluated.
  bool is_offer(const Position& position, Move move) const {
    return contains(info_.sides[opponent(position.turn())].attacked, move.to());
  }

 private:
  template <int kVectorBytes>
  Score evaluate_with(const Position& position);
  template <int kVectorBytes>
  void compute_policy_with(const Position& position, std::span<const Move> moves, std::span<int> policy_costs) const;

  const Weights& weights_;
  bool with_power_ups_;
  SimdLevel simd_;
  AttackInfo info_;
  alignas(64) std::array<std::int16_t, network::kUnits> activations_;
};

inline Score evaluate(const Position& position, const Weights& weights, bool with_power_ups = true) {
  return Evaluator(weights, with_power_ups).evaluate(position);
}

// The chances of each result, in thousandths, for the side to move.
struct Chances {
  int win = 0;
  int draw = 0;
  int loss = 0;
};

Chances chances_of(Score score, const Weights& weights);

}  // namespace antibase::engine
