// The numbers of the evaluation's network. A file of data/weights is the bytes of one Weights.
//
// The rows of a position's features are summed into units, and each sum is clamped between 0 and 1 and squared. From
// those levels one small layer gives the score, and another gives a context. A move's rating is the product of that
// context with the sum of its own features' rows.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/evaluation/move_features.h"
#include "system/on_huge_pages.h"

namespace antibase {

// Rule sets that play alike share their weights. Each family is named after one of them.
inline constexpr std::array<std::string_view, 3> kFamilies{"antichess", "losers", "mit2007"};

constexpr int family_of(const Rules& rules) {
  if (!rules.royal_king) return 0;
  return rules.checkmated == Result::kWin ? 1 : 2;
}

namespace network {

inline constexpr int kUnits = 128;
inline constexpr int kScoreUnits = 16;
inline constexpr int kContextUnits = 32;
inline constexpr int kPhases = 6;

// Some rows of the network's one array.
struct Layer {
  int first;
  int rows;
  int columns;

  constexpr int end() const { return row(rows); }
  constexpr int row(int number) const { return first + (number * columns); }
};

inline constexpr Layer kFeatures{0, feature::kCount, kUnits};

// Each phase has its own. The first of the score's units counts in full, and the others are clamped and weighed.
inline constexpr Layer kScore{kFeatures.end(), (kPhases * kScoreUnits), kUnits};
inline constexpr Layer kScoreBiases{kScore.end(), kPhases, kScoreUnits};
inline constexpr Layer kScoreOutputWeights{kScoreBiases.end(), kPhases, kScoreUnits};

inline constexpr Layer kContext{kScoreOutputWeights.end(), kContextUnits, kUnits};
inline constexpr Layer kContextBiases{kContext.end(), 1, kContextUnits};
inline constexpr Layer kMoves{kContextBiases.end(), move_feature::kCount, kContextUnits};

inline constexpr int kSize = kMoves.end();

// A weight of 1, and the greatest weight, with which no sum of products overflows.
inline constexpr int kOne = 512;
inline constexpr int kMaxWeight = 1000;

// The score's units add up to this fraction of the logarithm of the odds.
inline constexpr int kScoreGain = 4;

inline constexpr int kMaxContext = 4;

// By the number of men, and whether there is a capture to make.
inline int phase_of(const Position& position, const AttackInfo& info) {
  const int men = count(position.men());
  if (info.victims_of(position.turn()) != 0) return men > 15 ? 5 : 4;
  return (men > 7 ? 1 : 0) + (men > 13 ? 1 : 0) + (men > 21 ? 1 : 0);
}

}  // namespace network

struct alignas(64) Weights : OnHugePages {
  std::array<std::int16_t, network::kSize> numbers{};

  // Of the games that the weights were fitted to.
  std::int16_t draws_per_thousand = 0;

  std::array<std::int16_t, 31> unused{};

  const std::int16_t* row(const network::Layer& layer, int number) const { return &numbers[layer.row(number)]; }
};

// Those of data/weights.
const Weights& standard_weights(const Rules& rules);

}  // namespace antibase
