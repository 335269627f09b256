// Trains the network's weights on samples, by gradient descent with Adam. It uses only arithmetic that rounds the same
// way on every machine, in a fixed order, so the result is reproducible. Not thread-safe.
#pragma once

#include <memory>
#include <span>

#include "core/random_position.h"
#include "engine/evaluation/tuner/self_play.h"
#include "system/page_array.h"

namespace antibase::engine {

// The errors of some samples, summed.
struct FitErrors {
  double scores = 0;  // the squared error of the expected points
  double moves = 0;   // the policy cost of the best move, in bits
  std::size_t samples = 0;
  std::size_t samples_with_moves = 0;

  void operator+=(const FitErrors& more) {
    *this = {scores + more.scores, moves + more.moves, samples + more.samples,
             samples_with_moves + more.samples_with_moves};
  }

  double mean_score_error() const { return scores / static_cast<double>(std::max<std::size_t>(samples, 1)); }
  double mean_move_error() const { return moves / static_cast<double>(std::max<std::size_t>(samples_with_moves, 1)); }
};

class Fitter {
 public:
  // Starts from small random weights.
  explicit Fitter(Random& random);
  explicit Fitter(const Weights& start);

  // Takes one step for the whole batch.
  void learn(std::span<const Sample> batch, float rate);

  FitErrors errors_on(std::span<const Sample> samples);

  // The weights, rounded to the engine's fixed-point form.
  std::unique_ptr<Weights> rounded() const;

 private:
  FitErrors pass_over(std::span<const Sample> samples, bool learns);
  void take_step(float rate);
  void step_range(std::size_t first, std::size_t end, float step, float kept);

  // Each is laid out as Weights::numbers is.
  system::PageArray<float> weights_{network::kSize};
  system::PageArray<float> gradients_{network::kSize};
  system::PageArray<float> first_moments_{network::kSize};
  system::PageArray<float> second_moments_{network::kSize};

  // Adam's beta2 to the power of the number of steps, which corrects the bias of the second moments.
  float beta2_power_ = 1;
};

}  // namespace antibase::engine
