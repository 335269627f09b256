// What the network makes of a position and of its moves. It works in whole numbers, so every machine agrees.
#pragma once

#include <span>

#include "engine/evaluation/score.h"
#include "engine/evaluation/simd.h"
#include "engine/evaluation/weights.h"

namespace antibase {

// How unlikely a move is to be the best, in parts of a bit: one with a chance in four has twice this.
inline constexpr int kBit = 16;

class Evaluator {
 public:
  // Without power-ups, it judges the same position with none.
  explicit Evaluator(const Weights& weights, bool with_power_ups = true, SimdLevel simd = best_simd_level())
      : weights_(weights), with_power_ups_(with_power_ups), simd_(simd) {}

  // It has learnt nothing of positions in check, or with only one capture.
  Score evaluate(const Position& position);

  // Gives each move its surprise. They must be the legal moves of the position last evaluated, and more than one.
  void compute_policy(const Position& position, std::span<const Move> moves, std::span<int> policy_costs) const;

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

// In thousandths, for the side to move.
struct Chances {
  int win = 0;
  int draw = 0;
  int loss = 0;
};

Chances chances_of(Score score, const Weights& weights);

}  // namespace antibase
