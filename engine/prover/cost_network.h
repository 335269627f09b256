// The cost network, which estimates how many nodes a proof of a position would take, and so sets the initial proof
// numbers. Its inputs are the men's squares, and counts of their safe moves, offers and captures. It only guides the
// search, and no result depends on it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/evaluation/rough_math.h"
#include "engine/prover/cost_features.h"

namespace antibase::engine {

struct CostWeights {
  static constexpr int kUnits = 64;

  // The estimates are rough, so the search does best with about the cube root of each. The built-in weights already
  // include this factor.
  static constexpr float kFlattening = 0.35F;

  // A unit's sum is clamped between 0 and kUnitFull, and squared. Output weights are in units of 1/kOutputWeightScale.
  static constexpr int kUnitFull = 512;
  static constexpr int kOutputWeightScale = 256;

  // Each output is the logarithm to base 2 of a number of nodes. kSafeMove is the cost if the attacker may only play a
  // safe move.
  enum Output : std::uint8_t { kAnyMove, kSafeMove, kOutputs };

  using Row = std::array<std::int16_t, kUnits>;

  alignas(64) std::array<Row, CostFeatures::kRows> rows{};
  std::array<std::array<Row, kOutputs>, CostFeatures::kSituations> output_weights{};

  // Reads the text of a file in data/costs. Throws InputError.
  void parse(std::string_view text);
  std::string to_text() const;
};

// The built-in weights for these rules, which are parsed on first use. Thread-safe.
const CostWeights& standard_cost_weights(const Rules& rules);

// The accumulator: the first layer's sums for the squares of one position. The sums for a similar position are found by
// updating only the squares that differ.
struct SquareSums {
  alignas(64) CostWeights::Row sums{};
  probe::PackedPosition contents{};
};

// Runs the network. `kBytes` is the size of a vector register. The weights and the accumulator must outlive it.
template <int kBytes>
class CostNetwork {
 public:
  using Row = CostWeights::Row;

  CostNetwork(const CostWeights& weights, SquareSums& base) : weights_(weights), base_(base) {}

  // Makes this position the accumulator's base.
  void move_to(const probe::PackedPosition& contents) const {
    base_ = {std::bit_cast<Row>(sums_of(contents)), contents};
  }

  float output(const probe::PackedPosition& contents, const CostFeatures& features, CostWeights::Output output) const {
    Sums sums = sums_of(contents);
#pragma GCC unroll 4
    for (const std::uint16_t row : features.rows) {
#pragma GCC unroll 16
      for (int part = 0; part < kParts; ++part) sums.parts[part] += parts_of(row)[part];
    }
    return weigh(std::bit_cast<Row>(sums), weights_.output_weights[features.situation][output]);
  }

 private:
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias in a template.
  typedef std::uint16_t Part __attribute__((vector_size(kBytes), may_alias));
  static constexpr int kParts = sizeof(Row) / kBytes;

  struct Sums {
    Part parts[kParts];  // NOLINT(modernize-avoid-c-arrays): std::array would drop the attribute.
  };

  static float weigh(const Row& sums, const Row& output_row) {
    // The shift lets the square of an activation fit in 16 bits.
    constexpr int kShift = 2;
    constexpr int kFull = CostWeights::kUnitFull >> kShift;
    int total = 0;
    for (int unit = 0; unit < CostWeights::kUnits; ++unit) {
      const auto activation = static_cast<std::int16_t>(
          std::min<std::int16_t>(std::max<std::int16_t>(sums[unit], 0), CostWeights::kUnitFull) >> kShift);
      total += static_cast<std::int16_t>(activation * activation) * output_row[unit];
    }
    return static_cast<float>(total) / (kFull * kFull * CostWeights::kOutputWeightScale);
  }

  const Part* parts_of(int row) const { return reinterpret_cast<const Part*>(weights_.rows[row].data()); }

  // The rows of an empty square are zeros.
  Sums sums_of(const probe::PackedPosition& contents) const {
    auto sums = std::bit_cast<Sums>(base_.sums);
    for (const Square square : Squares(contents.differences(base_.contents))) {
      const Part* const gone = parts_of(CostFeatures::square_row(square, base_.contents.content(square)));
      const Part* const come = parts_of(CostFeatures::square_row(square, contents.content(square)));
#pragma GCC unroll 16
      for (int part = 0; part < kParts; ++part) sums.parts[part] += come[part] - gone[part];
    }
    return sums;
  }

  const CostWeights& weights_;
  SquareSums& base_;
};

}  // namespace antibase::engine
