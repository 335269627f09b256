// The estimate of a quiet position: its features' weights are summed in a small layer of units, and the units weighed.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/evaluation/features.h"
#include "engine/evaluation/score.h"

namespace antibase {

// Rule sets that play alike share their weights. Each family is named after one of them.
inline constexpr std::array<std::string_view, 3> kFamilies{"antichess", "losers", "mit2007"};

constexpr int family_of(const Rules& rules) {
  if (!rules.royal_king) return 0;
  return rules.checkmated == Result::kWin ? 1 : 2;
}

struct Weights {
  static constexpr int kUnits = 32;
  static constexpr int kPhases = 4;

  // A unit's sum is clamped between 0 and this.
  static constexpr int kUnitFull = 256;

  using Row = std::array<std::int16_t, kUnits>;

  alignas(64) std::array<Row, feature::kCount> features{};

  // By phase: the score that a full unit adds.
  std::array<Row, kPhases> units{};

  // Of the games that the weights were fitted to.
  int draws_per_thousand = 0;

  // Throws InputError.
  static Weights parse(std::string_view text);
  std::string to_text() const;
};

inline int phase_of(const Position& position) {
  return std::min((count(position.men()) - 1) / 6, Weights::kPhases - 1);
}

// Those of data/weights.
const Weights& standard_weights(const Rules& rules);

// Without power-ups, it is the estimate of the same position with none.
Score evaluate(const Position& position, const Weights& weights, bool with_power_ups = true);

// In thousandths, for the side to move.
struct Chances {
  int win = 0;
  int draw = 0;
  int loss = 0;
};

Chances chances_of(Score score, const Weights& weights);

}  // namespace antibase
