#include "engine/evaluation/evaluation.h"

#include <cmath>

#include "engine/evaluation/rough_math.h"

namespace antibase::engine {
namespace {

using network::kContextUnits;
using network::kOne;
using network::kScoreUnits;
using network::kUnits;

// An activation of 1. Each sum loses two bits before it is squared, so that the square fits in 16 bits.
constexpr int kFullActivation = (kOne / 4) * (kOne / 4);

template <int kSize>
int dot(const std::int16_t* first, const std::int16_t* second) {
  int sum = 0;
  for (int place = 0; place < kSize; ++place) sum += first[place] * second[place];
  return sum;
}

// Adds up the given rows of a layer, keeping the sums in registers.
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
  info_.fill_in(position, with_power_ups_);
  const auto sums =
      sum_of_rows<kVectorBytes, kUnits>(weights_.row(network::kFeatures, 0), Features(position, info_).found());
  std::array<std::int16_t, kUnits> activations;
  for (int unit = 0; unit < kUnits; ++unit) {
    const std::int16_t clamped = std::min<std::int16_t>(std::max<std::int16_t>(sums[unit], 0), kOne);
    const auto root = static_cast<std::int16_t>(static_cast<std::int16_t>(clamped + 2) >> 2);
    activations[unit] = static_cast<std::int16_t>(root * root);
  }
  activations_ = activations;
  const int phase = network::phase_of(position, info_);
  const std::int16_t* const biases = weights_.row(network::kScoreBiases, phase);
  const std::int16_t* const output_weights = weights_.row(network::kScoreOutputWeights, phase);
  const auto sum_of = [&](int unit) {
    return (dot<kUnits>(activations.data(), weights_.row(network::kScore, (phase * kScoreUnits) + unit)) >> 14) +
           biases[unit];
  };
  static_assert(kFullActivation == 1 << 14);
  int total = kOne * sum_of(0);
  for (int unit = 1; unit < kScoreUnits; ++unit)
    total += std::min(std::max(sum_of(unit), 0), kOne) * output_weights[unit];
  return std::clamp(total / kOne * network::kScoreGain * kScoreScale / kOne, -kLargestEstimate, kLargestEstimate);
}

template <int kVectorBytes>
void Evaluator::compute_policy_with(const Position& position, std::span<const Move> moves,
                                    std::span<int> policy_costs) const {
  std::array<std::int16_t, kContextUnits> context;
  for (int unit = 0; unit < kContextUnits; ++unit) {
    const int sum = (dot<kUnits>(activations_.data(), weights_.row(network::kContext, unit)) >> 14) +
                    weights_.row(network::kContextBiases, 0)[unit];
    context[unit] =
        static_cast<std::int16_t>(std::min(std::max(sum, -network::kMaxContext * kOne), network::kMaxContext * kOne));
  }
  const MoveFeatureFinder finder(position, info_);
  int greatest = std::numeric_limits<int>::min();
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const auto sums =
        sum_of_rows<kVectorBytes, kContextUnits>(weights_.row(network::kMoves, 0), finder.features_of(moves[move]));
    policy_costs[move] = dot<kContextUnits>(sums.data(), context.data()) / (kOne * kOne / kBit);
    greatest = std::max(greatest, policy_costs[move]);
  }
  // Softmax in base 2: a move's probability is proportional to 2 to the power of its logit.
  constexpr int kMaxPolicyCost = 30 * kBit;
  float chances = 0;
  for (int& policy_cost : policy_costs.first(moves.size())) {
    policy_cost = std::min(greatest - policy_cost, kMaxPolicyCost);
    chances += rough_exp2(static_cast<float>(-policy_cost) / kBit);
  }
  const auto least = static_cast<int>(kBit * rough_log2(chances));
  for (int& policy_cost : policy_costs.first(moves.size())) policy_cost += least;
}

Score Evaluator::evaluate(const Position& position) {
  return run_with_simd(simd_, [&]<int kVectorBytes>() { return evaluate_with<kVectorBytes>(position); });
}

void Evaluator::compute_policy(const Position& position, std::span<const Move> moves,
                               std::span<int> policy_costs) const {
  run_with_simd(simd_, [&]<int kVectorBytes>() { compute_policy_with<kVectorBytes>(position, moves, policy_costs); });
}

// A draw is modelled as a band around the score 0. The band is just wide enough to give an even position the share of
// draws that the training games had.
Chances chances_of(Score score, const Weights& weights) {
  if (is_proven(score)) return score > 0 ? Chances{1000, 0, 0} : Chances{0, 0, 1000};
  const double half_band = 2 * std::atanh(weights.draws_per_thousand / 1001.0);
  const auto beyond_band = [half_band](double lead) {
    return static_cast<int>(1000 / (1 + std::exp(half_band - (lead / kScoreScale))));
  };
  return {beyond_band(score), 1000 - beyond_band(score) - beyond_band(-score), beyond_band(-score)};
}

}  // namespace antibase::engine
