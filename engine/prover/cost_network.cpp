#include "engine/prover/cost_network.h"

#include <charconv>
#include <memory>
#include <mutex>
#include <span>

#include "core/input_error.h"
#include "core/words.h"
#include "data/costs.h"
#include "engine/evaluation/weights.h"

namespace antibase::engine {
namespace {

// The rows in the order of a file's lines: the output weights, and then the first layer.
template <class AnyWeights>
auto lines_of(AnyWeights& weights) {
  std::vector<decltype(weights.rows.data())> lines;
  for (auto& outputs : weights.output_weights) {
    for (auto& output_row : outputs) lines.push_back(&output_row);
  }
  for (auto& row : weights.rows) lines.push_back(&row);
  return lines;
}

void read_row(std::string_view line, CostWeights::Row& row) {
  const char* const end = line.data() + line.size();
  const char* next = line.data();
  row = {};
  for (std::int16_t& weight : row) {
    const auto [after, error] = std::from_chars(next, end, weight);
    if (error != std::errc()) break;
    if (after == end) return;
    next = after + 1;
  }
  throw InputError(quote(line) + " is not a row of weights");
}

}  // namespace

void CostWeights::parse(std::string_view text) {
  std::vector<std::string_view> given = split_words(text, "\r\n");
  std::erase_if(given, [](std::string_view line) { return line.starts_with('#'); });
  const std::vector<Row*> lines = lines_of(*this);
  if (given.size() != lines.size()) {
    throw InputError("there are " + std::to_string(given.size()) + " rows, and not " + std::to_string(lines.size()));
  }
  for (std::size_t line = 0; line < lines.size(); ++line) read_row(given[line], *lines[line]);
}

std::string CostWeights::to_text() const {
  std::string text =
      "# The units' worth for each situation and output, and then each row of engine/prover/cost_features.h\n";
  for (const Row* const row : lines_of(*this)) {
    // A row of zeros, for a feature that no position has, is written as a single 0.
    for (const std::int16_t weight : std::span(*row).first(*row == Row{} ? 1 : kUnits)) {
      text.append(std::to_string(weight)).append(" ");
    }
    text.back() = '\n';
  }
  return text;
}

const CostWeights& standard_cost_weights(const Rules& rules) {
  static std::array<std::once_flag, kFamilies.size()> read;
  static std::array<std::unique_ptr<CostWeights>, kFamilies.size()> all;
  const int family = family_of(rules);
  std::call_once(read[family], [family] {
    all[family] = std::make_unique<CostWeights>();
    all[family]->parse(data::kCosts[family]);
  });
  return *all[family];
}

}  // namespace antibase::engine
