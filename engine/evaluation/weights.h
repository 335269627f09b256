// The layout and the weights of the evaluation network. A file in data/weights holds the bytes of one Weights.
//
// The first layer adds up the rows of the position's features into 128 units. Each sum is clamped between 0 and 1 and
// then squared, which gives the activations. Two heads follow:
// - The value head is one small layer that gives the score.
// - The policy head is a layer that gives a context vector. A move's logit is the dot product of that vector with the
//   sum of the rows of the move's features.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/evaluation/move_features.h"
#include "system/on_huge_pages.h"

namespace antibase::engine {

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

// A matrix within the flat array of all the weights.
struct Layer {
  int first;
  int rows;
  int columns;

  constexpr int end() const { return row(rows); }
  constexpr int row(int number) const { return first + (number * columns); }
};

inline constexpr Layer kFeatures{0, feature::kCount, kUnits};

// The value head, with separate weights for each phase. Its first unit is added to the score as it is. The others are
// clamped between 0 and 1, and multiplied by their output weights.
inline constexpr Layer kScore{kFeatures.end(), (kPhases * kScoreUnits), kUnits};
inline constexpr Layer kScoreBiases{kScore.end(), kPhases, kScoreUnits};
inline constexpr Layer kScoreOutputWeights{kScoreBiases.end(), kPhases, kScoreUnits};

// The policy head.
inline constexpr Layer kContext{kScoreOutputWeights.end(), kContextUnits, kUnits};
inline constexpr Layer kContextBiases{kContext.end(), 1, kContextUnits};
inline constexpr Layer kMoves{kContextBiases.end(), move_feature::kCount, kContextUnits};

inline constexpr int kSize = kMoves.end();

// The fixed-point value of 1, and the largest weight for which no sum of products overflows.
inline constexpr int kOne = 512;
inline constexpr int kMaxWeight = 1000;

// The value head's output is multiplied by this to give the log-odds.
inline constexpr int kScoreGain = 4;

// Each element of the context vector is clamped between plus and minus this.
inline constexpr int kMaxContext = 4;

// The phase depends on the number of men, and on whether the side to move attacks a man that it may capture.
inline int phase_of(const Position& position, const AttackInfo& info) {
  const int men = count(position.men());
  if (info.victims_of(position.turn()) != 0) return men > 15 ? 5 : 4;
  return (men > 7 ? 1 : 0) + (men > 13 ? 1 : 0) + (men > 21 ? 1 : 0);
}

}  // namespace network

struct alignas(64) Weights : system::OnHugePages {
  std::array<std::int16_t, network::kSize> numbers{};

  // The share of draws in the games that the weights were trained on.
  std::int16_t draws_per_thousand = 0;

  // Pads the struct to its alignment, so that every byte of a file is defined.
  std::array<std::int16_t, 31> unused{};

  const std::int16_t* row(const network::Layer& layer, int number) const { return &numbers[layer.row(number)]; }
};

// The built-in weights for these rules, which are unpacked on first use and never freed. Thread-safe. Throws
// std::logic_error if the built-in file does not fit the network.
const Weights& standard_weights(const Rules& rules);

}  // namespace antibase::engine
