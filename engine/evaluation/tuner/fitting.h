// Fits the evaluation's weights to samples, by stochastic gradient descent.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/random_position.h"
#include "engine/evaluation/tuner/self_play.h"

namespace antibase {

class Fitter {
 public:
  // Starts from small random weights.
  explicit Fitter(Random& random);

  // Takes one step for one sample, and returns its squared error before the step.
  float learn(const Sample& sample, float rate);

  Weights rounded() const;

 private:
  using Row = std::array<float, Weights::kUnits>;

  // In full units, and in kScoreScale.
  std::vector<Row> features_;
  std::array<Row, Weights::kPhases> units_{};

  std::vector<int> found_;
};

}  // namespace antibase
