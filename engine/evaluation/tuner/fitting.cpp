#include "engine/evaluation/tuner/fitting.h"

#include <cmath>

#include "core/legal_moves.h"
#include "engine/evaluation/rough_math.h"

namespace antibase::engine {
namespace {

using network::kContextUnits;
using network::kScoreUnits;
using network::kUnits;

constexpr float kAdamBeta1 = 0.9F;
constexpr float kAdamBeta2 = 0.998F;
constexpr float kWeightDecay = 0.1F;
constexpr float kRateFactorOfLaterLayers = 3;

// Added to the root of the second moment. It is large, so that a rare feature takes short steps.
constexpr float kAdamEpsilon = 0.03F;

// The weight of the policy's loss, relative to the score's.
constexpr float kWeightOfMoves = 0.04F;

// The squared error has almost no gradient in a lopsided position, so this much cross-entropy is added to it.
constexpr float kWeightOfEntropy = 0.3F;

// The forward and backward pass of one sample. `kBytes` is the size of a vector register.
template <int kBytes>
class Pass {
 public:
  Pass(const float* weights, float* gradients, const Sample& sample)
      : weights_(weights), gradients_(gradients), sample_(sample), features_(find_features()) {
    sums_ = sum_of_rows<kUnits>(network::kFeatures, features_.found());
    for (int unit = 0; unit < kUnits; ++unit) {
      const float root = std::min(std::max(sums_[unit], 0.0F), 1.0F);
      activations_[unit] = root * root;
    }
  }

  // `fit_score` and `fit_move` each return their head's error. They also add to the gradients, unless those are null.
  float fit_score() {
    const int phase = network::phase_of(sample_.position, info_);
    const int biases = network::kScoreBiases.row(phase);
    const int output_weights = network::kScoreOutputWeights.row(phase);
    Row<kScoreUnits> sums = forward_layer<kScoreUnits>(network::kScore.row(phase * kScoreUnits), biases);
    float total = sums[0];
    for (int unit = 1; unit < kScoreUnits; ++unit)
      total += std::min(std::max(sums[unit], 0.0F), 1.0F) * weights_[output_weights + unit];
    const float expected = expected_points(total * network::kScoreGain * kScoreScale);
    const float error = expected - sample_.target;
    if (gradients_ == nullptr) return error * error;

    const float gradient = error * (kWeightOfEntropy + (4 * expected * (1 - expected))) * network::kScoreGain;
    Row<kScoreUnits> unit_gradients;
    for (int unit = 0; unit < kScoreUnits; ++unit) {
      const float activation = std::min(std::max(sums[unit], 0.0F), 1.0F);
      unit_gradients[unit] = activation == sums[unit] ? gradient * weights_[output_weights + unit] : 0;
      gradients_[output_weights + unit] += gradient * activation;
    }
    unit_gradients[0] = gradient;
    backward_layer<kScoreUnits>(network::kScore.row(phase * kScoreUnits), biases, unit_gradients);
    return error * error;
  }

  float fit_move() {
    const Row<kContextUnits> sums =
        forward_layer<kContextUnits>(network::kContext.first, network::kContextBiases.first);
    constexpr float kGreatest = network::kMaxContext;
    Row<kContextUnits> context;
    for (int unit = 0; unit < kContextUnits; ++unit)
      context[unit] = std::min(std::max(sums[unit], -kGreatest), kGreatest);

    const MoveList moves = legal_moves(sample_.position);
    const MoveFeatureFinder finder(sample_.position, info_);
    const int size = std::min(moves.size(), kMostMoves);
    std::array<MoveFeatures, kMostMoves> features;
    std::array<Row<kContextUnits>, kMostMoves> rows;
    std::array<float, kMostMoves> chances;
    float greatest = std::numeric_limits<float>::lowest();
    for (int move = 0; move < size; ++move) features[move] = finder.features_of(moves[move]);
    for (int move = 0; move < size; ++move) {
      rows[move] = sum_of_rows<kContextUnits>(network::kMoves, features[move]);
      greatest = std::max(greatest, chances[move] = dot<kContextUnits>(rows[move].data(), context.data()));
    }
    float all = 0;
    for (int move = 0; move < size; ++move)
      all += chances[move] = rough_exp2(std::max(chances[move] - greatest, -30.0F));

    float policy_cost = 0;
    Row<kContextUnits> unit_gradients{};
    for (int move = 0; move < size; ++move) {
      const bool is_best = moves[move] == sample_.best_move;
      if (is_best) policy_cost = -rough_log2(chances[move] / all);
      if (gradients_ == nullptr) continue;
      const float gradient = kWeightOfMoves * network::kScoreGain * ((chances[move] / all) - (is_best ? 1.0F : 0.0F));
      add<kContextUnits>(unit_gradients.data(), rows[move].data(), gradient);
      for (const std::uint16_t feature : features[move])
        add<kContextUnits>(gradients_ + network::kMoves.row(feature), context.data(), gradient);
    }
    if (gradients_ == nullptr) return policy_cost;
    for (int unit = 0; unit < kContextUnits; ++unit)
      unit_gradients[unit] = context[unit] == sums[unit] ? unit_gradients[unit] : 0;
    backward_layer<kContextUnits>(network::kContext.first, network::kContextBiases.first, unit_gradients);
    return policy_cost;
  }

  // Propagates the gradients of both heads back to the first layer. Call it last.
  void fit_features() {
    Row<kUnits> unit_gradients;
    for (int unit = 0; unit < kUnits; ++unit) {
      const float root = std::max(sums_[unit], 0.0F);
      unit_gradients[unit] = activation_gradients_[unit] * (root < 1 ? 2 * root : 0.0F);
    }
    for (const std::uint16_t feature : features_.found())
      add<kUnits>(gradients_ + network::kFeatures.row(feature), unit_gradients.data(), 1);
  }

  template <int kSize>
  static void add(float* sum, const float* row, float factor) {
#pragma GCC unroll 64
    for (int part = 0; part < kSize / kLanes; ++part)
      reinterpret_cast<Part*>(sum)[part] += factor * reinterpret_cast<const Part*>(row)[part];
  }

 private:
  // No position in the training games has more moves than this.
  static constexpr int kMostMoves = 128;

  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias in a template.
  typedef float Part __attribute__((vector_size(kBytes), may_alias, aligned(4)));
  static constexpr int kLanes = kBytes / sizeof(float);

  template <int kSize>
  struct alignas(64) Row : std::array<float, kSize> {};

  // The additions are done in the same order for every vector width, so that all widths round alike.
  template <int kSize>
  static float dot(const float* first, const float* second) {
    using Four = float __attribute__((vector_size(16), may_alias));
    Row<16> lanes{};
#pragma GCC unroll 64
    for (int part = 0; part < kSize / kLanes; ++part) {
      reinterpret_cast<Part*>(lanes.data())[part % (16 / kLanes)] +=
          reinterpret_cast<const Part*>(first)[part] * reinterpret_cast<const Part*>(second)[part];
    }
    const auto* const fours = reinterpret_cast<const Four*>(lanes.data());
    const Four sum = (fours[0] + fours[2]) + (fours[1] + fours[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
  }

  template <int kSize>
  Row<kSize> sum_of_rows(const network::Layer& layer, std::span<const std::uint16_t> rows) const {
    struct {
      Part parts[kSize / kLanes];  // NOLINT(modernize-avoid-c-arrays): std::array would drop the attribute.
    } sums{};
    for (const std::uint16_t row : rows) {
#pragma GCC unroll 64
      for (int part = 0; part < kSize / kLanes; ++part)
        sums.parts[part] += reinterpret_cast<const Part*>(weights_ + layer.row(row))[part];
    }
    return std::bit_cast<Row<kSize>>(sums);
  }

  template <int kSize>
  Row<kSize> forward_layer(int first, int biases) const {
    Row<kSize> sums;
    for (int unit = 0; unit < kSize; ++unit)
      sums[unit] = dot<kUnits>(&weights_[first + (unit * kUnits)], activations_.data()) + weights_[biases + unit];
    return sums;
  }

  template <int kSize>
  void backward_layer(int first, int biases, const Row<kSize>& unit_gradients) {
    const Row<kUnits> activations = activations_;
    Row<kUnits> activation_gradients = activation_gradients_;
    for (int unit = 0; unit < kSize; ++unit) {
      if (unit_gradients[unit] == 0) continue;
      add<kUnits>(activation_gradients.data(), &weights_[first + (unit * kUnits)], unit_gradients[unit]);
      add<kUnits>(&gradients_[first + (unit * kUnits)], activations.data(), unit_gradients[unit]);
    }
    add<kSize>(gradients_ + biases, unit_gradients.data(), 1);
    activation_gradients_ = activation_gradients;
  }

  Features find_features() {
    info_.fill_in(sample_.position, /*with_power_ups=*/true);
    return {sample_.position, info_};
  }

  const float* weights_;
  float* gradients_;
  const Sample& sample_;
  AttackInfo info_;
  Features features_;
  Row<kUnits> sums_;
  Row<kUnits> activations_;
  Row<kUnits> activation_gradients_{};
};

}  // namespace

Fitter::Fitter(Random& random) {
  const auto fill = [&](const network::Layer& layer, float middle, float spread) {
    for (int place = layer.first; place < layer.end(); ++place)
      weights_[place] = middle + (spread * static_cast<float>(random_between(random, -100, 100)) / 100);
  };
  fill(network::kFeatures, 0, 0.03F);
  fill({network::kFeatures.row(feature::kStalemate.first), feature::kStalemate.end() - feature::kStalemate.first,
        kUnits},
       0.25F, 0);
  fill(network::kScore, 0, 0.1F);
  fill(network::kScoreBiases, 0.1F, 0);
  fill(network::kScoreOutputWeights, 0, 0.3F);
  fill(network::kContext, 0, 0.15F);
  fill(network::kContextBiases, 0, 0.5F);
  fill(network::kMoves, 0, 0.03F);
}

Fitter::Fitter(const Weights& start) {
  for (int place = 0; place < network::kSize; ++place)
    weights_[place] = static_cast<float>(start.numbers[place]) / network::kOne;
}

FitErrors Fitter::pass_over(std::span<const Sample> samples, bool learns) {
  return run_with_simd(best_simd_level(), [&]<int kBytes>() {
    FitErrors errors{.samples = samples.size()};
    for (const Sample& sample : samples) {
      Pass<kBytes> pass(&weights_[0], learns ? &gradients_[0] : nullptr, sample);
      errors.scores += pass.fit_score();
      if (sample.best_move != kNoMove) {
        errors.moves += pass.fit_move();
        ++errors.samples_with_moves;
      }
      if (learns) pass.fit_features();
    }
    return errors;
  });
}

FitErrors Fitter::errors_on(std::span<const Sample> samples) { return pass_over(samples, /*learns=*/false); }

void Fitter::learn(std::span<const Sample> batch, float rate) {
  pass_over(batch, /*learns=*/true);
  take_step(rate);
}

void Fitter::take_step(float rate) {
  beta2_power_ = beta2_power_ < 1e-6F ? 0 : beta2_power_ * kAdamBeta2;
  // The last factor is a warm-up: the first steps are short, since the second moments are not yet reliable.
  const float step = rate * std::sqrt(1 - beta2_power_) * std::min(1.0F, 10 * (1 - beta2_power_));
  const float kept = 1 - (rate * kWeightDecay);
  run_with_simd(best_simd_level(), [&]<int>() {
    step_range(0, network::kFeatures.end(), step, kept);
    step_range(network::kFeatures.end(), network::kSize, kRateFactorOfLaterLayers * step, kept);
  });
}

inline void Fitter::step_range(std::size_t first, std::size_t end, float step, float kept) {
  constexpr float kGreatest = static_cast<float>(network::kMaxWeight) / network::kOne;
  // Added to every gradient, to keep the moments from decaying into denormal numbers, which are slow.
  constexpr float kTrace = 1e-12F;
  float* const weights = &weights_[0];
  float* const gradients = &gradients_[0];
  float* const first_moments = &first_moments_[0];
  float* const second_moments = &second_moments_[0];
#pragma omp simd
  for (std::size_t place = first; place < end; ++place) {
    const float gradient = gradients[place] + kTrace;
    gradients[place] = 0;
    const float mean = first_moments[place] = (kAdamBeta1 * first_moments[place]) + ((1 - kAdamBeta1) * gradient);
    const float square = second_moments[place] =
        (kAdamBeta2 * second_moments[place]) + ((1 - kAdamBeta2) * gradient * gradient);
    const float weight = (kept * weights[place]) - (step * mean / (std::sqrt(square) + kAdamEpsilon));
    const float capped = weight < kGreatest ? weight : kGreatest;
    weights[place] = capped > -kGreatest ? capped : -kGreatest;
  }
}

std::unique_ptr<Weights> Fitter::rounded() const {
  auto weights = std::make_unique<Weights>();
  for (int place = 0; place < network::kSize; ++place)
    weights->numbers[place] = static_cast<std::int16_t>(std::lrint(weights_[place] * network::kOne));
  return weights;
}

}  // namespace antibase::engine
