#include "engine/prover/tuner/cost_fitting.h"

#include <cmath>

#include "engine/prover/tuner/cost_samples.h"

namespace antibase::engine {
namespace {

constexpr int kCostUnits = CostWeights::kUnits;

constexpr std::size_t kSamplesInARound = 20'000;
constexpr std::size_t kMostSamplesKept = 4'000'000;
constexpr std::size_t kStepsForASample = 6;
constexpr float kFirstRate = 0.0012F;
constexpr float kRateOfRows = 0.005F;

// An estimate that is too high hides a proof, whereas one that is too low only wastes a few nodes.
constexpr float kWeightOfOverestimate = 1.36F;
constexpr float kWeightOfUnderestimate = 0.64F;

class CostFitter {
 public:
  explicit CostFitter(Random& random) : rows_(CostFeatures::kRows) {
    const auto small = [&random] { return static_cast<float>(random_between(random, -100, 100)) / 4000; };
    // The rows of an empty square stay zero. Every position has one row of each group, so each unit starts near 0.35.
    for (int row = kSquares; row < CostFeatures::kRows; ++row) {
      const float start = row < CostFeatures::kSquareRows ? 0 : 0.35F / CostFeatures::kGroups;
      for (float& weight : rows_[row]) weight = start + small();
    }
    for (auto& output_weights : output_weights_) {
      for (int target = 0; target < CostSample::kTargets; ++target) {
        for (int unit = 0; unit < kCostUnits; ++unit) output_weights[target][unit] = (unit + target) % 2 == 0 ? 2 : -1;
      }
    }
    rates_.fill(kRateOfRows);
  }

  // Takes one step for each sample, and returns the root of the costs' mean squared error.
  double learn(std::span<const CostSample> samples, float rate) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return learn_with_avx2(samples, rate);
#endif
    return learn_each(samples, rate);
  }

  // Gives a higher learning rate to the rows that are seldom used.
  void adjust_rates() {
    for (int row = 0; row < CostFeatures::kRows; ++row) {
      rates_[row] =
          kRateOfRows * std::sqrt(0.15F / (0.004F + (static_cast<float>(uses_[row]) / static_cast<float>(steps_))));
    }
  }

  // The weights in fixed-point form. Each output is a blend of the learnt cost and the learnt shortfall, with these
  // factors.
  std::unique_ptr<CostWeights> rounded(float of_cost, float of_shortfall) const {
    const auto whole = [](float weight, float scale) { return static_cast<std::int16_t>(std::lround(weight * scale)); };
    auto weights = std::make_unique<CostWeights>();
    for (int unit = 0; unit < kCostUnits; ++unit) {
      for (int row = 0; row < CostFeatures::kRows; ++row) {
        if (uses_[row] > 0) weights->rows[row][unit] = whole(rows_[row][unit], CostWeights::kUnitFull);
      }
      for (int situation = 0; situation < CostFeatures::kSituations; ++situation) {
        const auto& output_weights = output_weights_[situation];
        for (int output = 0; output < CostWeights::kOutputs; ++output) {
          weights->output_weights[situation][output][unit] =
              whole((of_cost * output_weights[output][unit]) +
                        (of_shortfall * output_weights[CostWeights::kOutputs + output][unit]),
                    CostWeights::kOutputWeightScale);
        }
      }
    }
    return weights;
  }

 private:
  struct alignas(64) Row : std::array<float, kCostUnits> {};

#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2")]] double learn_with_avx2(std::span<const CostSample> samples, float rate) {
    return learn_each(samples, rate);
  }
#endif

  double learn_each(std::span<const CostSample> samples, float rate) {
    double sum = 0;
    for (const CostSample& sample : samples) {
      const float error = step(sample, rate);
      sum += error * error;
    }
    return std::sqrt(sum / static_cast<double>(samples.size()));
  }

  // The additions are done in a fixed order, so that every vector width rounds alike.
  static float dot(const Row& a, const Row& b) {
    std::array<float, 16> parts{};
    for (std::size_t unit = 0; unit < kCostUnits; unit += parts.size()) {
      for (std::size_t lane = 0; lane < parts.size(); ++lane) parts[lane] += a[unit + lane] * b[unit + lane];
    }
    for (std::size_t width = parts.size() / 2; width > 0; width /= 2) {
      for (std::size_t lane = 0; lane < width; ++lane) parts[lane] += parts[lane + width];
    }
    return parts[0];
  }

  static float weight_of_error(int target, float error) {
    const float of_output = target % CostWeights::kOutputs == CostWeights::kAnyMove ? 1 : 0.5F;
    if (target >= CostWeights::kOutputs) return of_output;
    return of_output * (error > 0 ? kWeightOfOverestimate : kWeightOfUnderestimate);
  }

  float step(const CostSample& sample, float rate) {
    std::array<std::uint16_t, kSquares + CostFeatures::kGroups> found;
    std::size_t size = std::ranges::copy(sample.features.rows, found.begin()).out - found.begin();
    const probe::PackedPosition contents{sample.contents};
    for (const Square square : Squares(contents.differences({}))) {
      found[size++] = static_cast<std::uint16_t>(CostFeatures::square_row(square, contents.content(square)));
    }
    Row activations{};
    for (const std::uint16_t row : std::span(found).first(size)) {
#pragma GCC unroll 64
      for (int unit = 0; unit < kCostUnits; ++unit) activations[unit] += rows_[row][unit];
    }
    Row derivatives;
    for (int unit = 0; unit < kCostUnits; ++unit) {
      const float activation = std::min(std::max(activations[unit], 0.0F), 1.0F);
      // A small derivative is kept beyond the clamp, so that no unit stops learning.
      derivatives[unit] = (activations[unit] == activation ? 2 * activation : 0) + 0.02F;
      activations[unit] = activation * activation;
    }
    Row changes{};
    std::array<float, CostSample::kTargets> errors{};
    for (int target = 0; target < CostSample::kTargets; ++target) {
      if (sample.targets[target] == CostSample::kNoTarget) continue;
      Row& output_row = output_weights_[sample.features.situation][target];
      float& error = errors[target] = dot(activations, output_row) - sample.targets[target];
      if (sample.targets[target] == CostSample::kGreatestCost) error = std::min(error, 0.0F);
      const float change = rate * std::clamp(error, -8.0F, 8.0F) * weight_of_error(target, error);
      for (int unit = 0; unit < kCostUnits; ++unit) {
        changes[unit] += change * output_row[unit] * derivatives[unit];
        output_row[unit] -= change * activations[unit];
      }
    }
    for (const std::uint16_t row : std::span(found).first(size)) {
      Row& weights = rows_[row];
      const float own_rate = rates_[row];
      for (int unit = 0; unit < kCostUnits; ++unit) weights[unit] -= own_rate * changes[unit];
      ++uses_[row];
    }
    ++steps_;
    return errors[CostWeights::kAnyMove];
  }

  std::array<std::array<Row, CostSample::kTargets>, CostFeatures::kSituations> output_weights_{};
  std::vector<Row> rows_;
  std::array<float, CostFeatures::kRows> rates_{};
  std::array<std::uint64_t, CostFeatures::kRows> uses_{};
  std::uint64_t steps_ = 0;
};

}  // namespace

std::unique_ptr<CostWeights> fit_costs(int family, int rounds, probe::Tablebase& tables,
                                       const std::function<void(int, double)>& on_round) {
  Random random(family);
  const auto fitter = std::make_unique<CostFitter>(random);
  std::vector<CostSample> kept;
  std::vector<CostSample> drawn(kSamplesInARound);
  for (int round = 0; round < rounds; ++round) {
    const std::vector<CostSample> fresh =
        cost_samples(family, *fitter->rounded(/*of_cost=*/1, /*of_shortfall=*/0), tables, random(), kSamplesInARound);
    on_round(round + 1, fitter->learn(std::span(fresh).last(kSamplesInARound / 10), /*rate=*/0));
    // Later samples come from better weights, so the buffer holds only a sixth of all, and new ones replace old ones.
    const std::size_t room = std::min(kMostSamplesKept, kSamplesInARound * (6 + round) / 6);
    for (const CostSample& sample : fresh) {
      (kept.size() < room ? kept.emplace_back() : kept[random() % kept.size()]) = sample;
    }
    for (std::size_t pass = 0; pass < kStepsForASample; ++pass) {
      for (CostSample& sample : drawn) sample = kept[random() % kept.size()];
      fitter->learn(drawn, kFirstRate * (1.02F - (static_cast<float>(round) / static_cast<float>(rounds))));
    }
    fitter->adjust_rates();
  }
  return fitter->rounded(CostWeights::kFlattening, CostWeights::kFlattening);
}

}  // namespace antibase::engine
