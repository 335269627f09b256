#include "engine/evaluation/evaluation.h"

#include <cmath>

#include "engine/evaluation/rough_math.h"

namespace antibase {
namespace {

using network::kContextUnits;
using network::kOne;
using network::kScoreUnits;
using network::kUnits;

// A sum loses two bits before it is squared, so that a level fits in 16.
constexpr int kFullLevel = (kOne / 4) * (kOne / 4);

template <int kSize>
int dot(const std::int16_t* first, const std::int16_t* second) {
  int sum = 0;
  for (int place = 0; place < kSize; ++place) sum += first[place] * second[place];
  return sum;
}

// The sum of some rows, kept in registers.
template <int kVectorBytes, int kColumns>
std::array<std::int16_t, kColumns> sum_of_rows(const std::int16_t* first_row, std::span<const std::uint16_t> rows) {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias in a template.
  typedef std::uint16_t Part __attribute__((vector_size(kVectorBytes), may_alias));
  constexpr int kParts = 2 * kColumns / kVectorBytes;
  struct {
    Part parts[kParts];  // NOLINT(modernize-avoid-c-arrays): nor does std::array keep it.
  } sums{};
  for (const std::size_t row : rows) {
    const std::int16_t* const numbers = first_row + (row * kColumns);
#pragma GCC unroll 32
    for (int part = 0; part < kParts; ++part) sums.parts[part] += reinterpret_cast<const Part*>(numbers)[part];
  }
  return std::bit_cast<std::array<std::int16_t, kColumns>>(sums);
}

}  // namespace

template <int kVectorBytes>
Score Evaluator::evaluate_with(const Position& position) {
  survey_.fill_in(position, with_power_ups_);
  const auto sums =
      sum_of_rows<kVectorBytes, kUnits>(weights_.row(network::kFeatures, 0), Features(position, survey_).found());
  std::array<std::int16_t, kUnits> levels;
  for (int unit = 0; unit < kUnits; ++unit) {
    const std::int16_t clamped = std::min<std::int16_t>(std::max<std::int16_t>(sums[unit], 0), kOne);
    const auto root = static_cast<std::int16_t>(static_cast<std::int16_t>(clamped + 2) >> 2);
    levels[unit] = static_cast<std::int16_t>(root * root);
  }
  levels_ = levels;
  const int phase = network::phase_of(position, survey_);
  const std::int16_t* const biases = weights_.row(network::kScoreBiases, phase);
  const std::int16_t* const worths = weights_.row(network::kScoreWorths, phase);
  const auto sum_of = [&](int unit) {
    return (dot<kUnits>(levels.data(), weights_.row(network::kScore, (phase * kScoreUnits) + unit)) >> 14) +
           biases[unit];
  };
  static_assert(kFullLevel == 1 << 14);
  int total = kOne * sum_of(0);
  for (int unit = 1; unit < kScoreUnits; ++unit) total += std::min(std::max(sum_of(unit), 0), kOne) * worths[unit];
  return std::clamp(total / kOne * network::kScoreGain * kScoreScale / kOne, -kLargestEstimate, kLargestEstimate);
}

template <int kVectorBytes>
void Evaluator::rate_with(const Position& position, std::span<const Move> moves, std::span<int> surprises) const {
  std::array<std::int16_t, kContextUnits> context;
  for (int unit = 0; unit < kContextUnits; ++unit) {
    const int sum = (dot<kUnits>(levels_.data(), weights_.row(network::kContext, unit)) >> 14) +
                    weights_.row(network::kContextBiases, 0)[unit];
    context[unit] = static_cast<std::int16_t>(
        std::min(std::max(sum, -network::kGreatestContext * kOne), network::kGreatestContext * kOne));
  }
  const MoveFeatureFinder finder(position, survey_);
  int greatest = std::numeric_limits<int>::min();
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const auto sums =
        sum_of_rows<kVectorBytes, kContextUnits>(weights_.row(network::kMoves, 0), finder.features_of(moves[move]));
    surprises[move] = dot<kContextUnits>(sums.data(), context.data()) / (kOne * kOne / kBit);
    greatest = std::max(greatest, surprises[move]);
  }
  // A move's chance is as 2 to the power of its rating.
  constexpr int kMostSurprise = 30 * kBit;
  float chances = 0;
  for (int& surprise : surprises.first(moves.size())) {
    surprise = std::min(greatest - surprise, kMostSurprise);
    chances += rough_exp2(static_cast<float>(-surprise) / kBit);
  }
  const auto least = static_cast<int>(kBit * rough_log2(chances));
  for (int& surprise : surprises.first(moves.size())) surprise += least;
}

Score Evaluator::evaluate(const Position& position) {
  return run_with(vectors_, [&]<int kVectorBytes>() { return evaluate_with<kVectorBytes>(position); });
}

void Evaluator::rate(const Position& position, std::span<const Move> moves, std::span<int> surprises) const {
  run_with(vectors_, [&]<int kVectorBytes>() { rate_with<kVectorBytes>(position, moves, surprises); });
}

// A draw is a band about the score 0, as wide as gives an even position the games' share of draws.
Chances chances_of(Score score, const Weights& weights) {
  if (is_proven(score)) return score > 0 ? Chances{1000, 0, 0} : Chances{0, 0, 1000};
  const double half_band = 2 * std::atanh(weights.draws_per_thousand / 1001.0);
  const auto beyond_band = [half_band](double lead) {
    return static_cast<int>(1000 / (1 + std::exp(half_band - (lead / kScoreScale))));
  };
  return {beyond_band(score), 1000 - beyond_band(score) - beyond_band(-score), beyond_band(-score)};
}

}  // namespace antibase
