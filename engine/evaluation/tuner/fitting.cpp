#include "engine/evaluation/tuner/fitting.h"

#include <cmath>

namespace antibase {
namespace {

// Draws the weights towards 0.
constexpr float kDecay = 1e-4F;

}  // namespace

Fitter::Fitter(Random& random) : features_(feature::kCount) {
  const auto small = [&random] { return static_cast<float>(random_between(random, -100, 100)) / 3000; };
  for (Row& row : features_) std::ranges::generate(row, small);
  // Every position has one of these, so they start each unit about half full.
  for (int men = 0; men < feature::kMen.columns; ++men) features_[feature::kMen.at(0, men)].fill(0.4F);
  for (Row& row : units_) {
    for (int unit = 0; unit < Weights::kUnits; ++unit) row[unit] = unit % 2 == 0 ? 0.4F : -0.4F;
  }
}

float Fitter::learn(const Sample& sample, float rate) {
  found_.clear();
  for_each_feature(sample.position, true, [this](int feature, bool present) {
    if (present) found_.push_back(feature);
  });
  Row sums{};
  for (const int feature : found_) {
    for (int unit = 0; unit < Weights::kUnits; ++unit) sums[unit] += features_[feature][unit];
  }
  Row& worth = units_[phase_of(sample.position)];
  float score = 0;
  for (int unit = 0; unit < Weights::kUnits; ++unit) score += std::clamp(sums[unit], 0.0F, 1.0F) * worth[unit];

  // The gradient of the cross-entropy.
  const float error = expectation(score * kScoreScale) - sample.target;
  Row steps{};
  for (int unit = 0; unit < Weights::kUnits; ++unit) {
    if (sums[unit] > 0 && sums[unit] < 1) steps[unit] = rate * error * worth[unit];
    worth[unit] -= rate * error * std::clamp(sums[unit], 0.0F, 1.0F);
  }
  const float kept = 1 - (rate * kDecay);
  for (const int feature : found_) {
    Row& row = features_[feature];
    for (int unit = 0; unit < Weights::kUnits; ++unit) row[unit] = (row[unit] * kept) - steps[unit];
  }
  return error * error;
}

Weights Fitter::rounded() const {
  const auto round = [](const Row& row, int scale) {
    Weights::Row whole{};
    std::ranges::transform(row, whole.begin(), [scale](float weight) {
      return static_cast<std::int16_t>(std::lround(weight * static_cast<float>(scale)));
    });
    return whole;
  };
  Weights weights;
  for (int feature = 0; feature < feature::kCount; ++feature) {
    weights.features[feature] = round(features_[feature], Weights::kUnitFull);
  }
  for (int phase = 0; phase < Weights::kPhases; ++phase) weights.units[phase] = round(units_[phase], kScoreScale);
  return weights;
}

}  // namespace antibase
