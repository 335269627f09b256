#include "engine/evaluation/evaluation.h"

#include <cmath>
#include <span>

#include "core/input_error.h"
#include "core/words.h"
#include "data/weights.h"

namespace antibase {
namespace {

// Half a row. It is one register with AVX2, and two without.
using Lanes = std::uint16_t __attribute__((vector_size(32), may_alias));

inline Score weigh(const Position& position, const Weights& weights, bool with_power_ups) {
  // Listing the features first leaves the sums free to stay in registers. No man has more than six, nor a power-up
  // more than fourteen.
  std::array<std::uint16_t, std::size_t{16} * kSquares> found;
  std::size_t size = 0;
  for_each_feature(position, with_power_ups, [&](int feature, bool present) {
    found[size] = static_cast<std::uint16_t>(feature);
    size += present ? 1 : 0;
  });
  struct {
    Lanes low{};
    Lanes high{};
  } sums;
  static_assert(sizeof sums == sizeof(Weights::Row));
  for (const std::uint16_t feature : std::span(found).first(size)) {
    const auto* const row = reinterpret_cast<const Lanes*>(weights.features[feature].data());
    sums.low += row[0];
    sums.high += row[1];
  }
  const auto units = std::bit_cast<Weights::Row>(sums);
  const Weights::Row& worth = weights.units[phase_of(position)];
  int sum = 0;
  for (int unit = 0; unit < Weights::kUnits; ++unit) {
    sum += std::min<std::int16_t>(std::max<std::int16_t>(units[unit], 0), Weights::kUnitFull) * worth[unit];
  }
  return std::clamp(sum / Weights::kUnitFull, -kLargestEstimate, kLargestEstimate);
}

[[gnu::flatten]] Score weigh_portably(const Position& position, const Weights& weights, bool with_power_ups) {
  return weigh(position, weights, with_power_ups);
}

#ifdef __x86_64__
[[gnu::flatten, gnu::target("avx2,bmi,popcnt")]] Score weigh_with_avx2(const Position& position, const Weights& weights,
                                                                       bool with_power_ups) {
  return weigh(position, weights, with_power_ups);
}
#endif

}  // namespace

Score evaluate(const Position& position, const Weights& weights, bool with_power_ups) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) {
    return weigh_with_avx2(position, weights, with_power_ups);
  }
#endif
  return weigh_portably(position, weights, with_power_ups);
}

Weights Weights::parse(std::string_view text) {
  std::vector<std::int16_t> numbers;
  for (const std::string_view line : split_words(text, "\r\n")) {
    for (const std::string_view word : split_words(line.substr(0, line.find('#')))) {
      const std::optional<std::int64_t> number = parse_integer(word);
      if (!number || std::abs(*number) > INT16_MAX) throw InputError(quote(word) + " is not a weight");
      numbers.push_back(static_cast<std::int16_t>(*number));
    }
  }
  constexpr std::size_t kNumbers = 1 + ((kPhases + feature::kCount) * kUnits);
  if (numbers.size() != kNumbers) {
    throw InputError("there are " + std::to_string(numbers.size()) + " weights, and not " + std::to_string(kNumbers));
  }
  Weights weights;
  auto next = numbers.begin();
  weights.draws_per_thousand = *next++;
  for (Row& row : weights.units) next = std::ranges::copy_n(next, kUnits, row.begin()).in;
  for (Row& row : weights.features) next = std::ranges::copy_n(next, kUnits, row.begin()).in;
  return weights;
}

std::string Weights::to_text() const {
  std::string text = "# Draws in a thousand games\n" + std::to_string(draws_per_thousand) + '\n';
  const auto append = [&text](const Row& row) {
    for (const std::int16_t weight : row) text.append(std::to_string(weight)).append(" ");
    text.back() = '\n';
  };
  text += "# The units' worth, a line for each phase\n";
  std::ranges::for_each(units, append);
  text += "# A line for each feature of engine/evaluation/features.h\n";
  std::ranges::for_each(features, append);
  return text;
}

const Weights& standard_weights(const Rules& rules) {
  static const std::array all{Weights::parse(embedded::kWeights[0]), Weights::parse(embedded::kWeights[1]),
                              Weights::parse(embedded::kWeights[2])};
  return all[family_of(rules)];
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
