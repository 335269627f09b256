#include "app/commands/find_options.h"

#include <random>

#include "analysis/find/condition_text.h"
#include "core/words.h"

namespace antibase::app {
namespace {

probe::Metric parse_distance_metric(const std::string& text) {
  for (const probe::Metric metric : {probe::Metric::kDtz, probe::Metric::kDtw}) {
    if (equals_ignoring_case(trimmed(text), probe::metric_name(metric))) return metric;
  }
  throw InputError("--by must be dtz or dtw, and " + quote(text) + " is neither");
}

analysis::Conditions read_conditions(const FindOptions& options) {
  analysis::Conditions conditions{.men_on_squares = analysis::parse_men_on_squares("--on", options.men_on_squares),
                                  .no_capture = options.no_capture,
                                  .only_move = options.only_move,
                                  .underpromotion = options.underpromotion,
                                  .zugzwang = options.zugzwang};
  if (!options.results.empty()) conditions.results = analysis::parse_results("--result", options.results);
  if (options.turn) conditions.turn = analysis::parse_turn("--turn", *options.turn);
  if (options.dtz) conditions.dtz = analysis::parse_range("--dtz", *options.dtz);
  if (options.dtw) conditions.dtw = analysis::parse_range("--dtw", *options.dtw);
  return conditions;
}

analysis::SampleRequest read_sample(const FindOptions& options, std::uint64_t size) {
  if (options.longest || options.records)
    throw InputError(
        "--sample gives a random order, so it cannot go with --longest or --records; use --dtz or --dtw to ask for "
        "long wins");
  if (options.limit) throw InputError("--sample already says how many positions to give, so leave out --limit");
  if (options.count) throw InputError("--count counts every match, so it cannot go with --sample");
  return {.size = size, .seed = options.seed ? *options.seed : std::random_device()()};
}

}  // namespace

analysis::FindRequest read_find_request(const Settings& settings, const FindOptions& options) {
  if (options.metric && !options.longest && !options.records)
    throw InputError("--by needs --longest or --records, since it says what length means");
  if (options.seed && !options.sample) throw InputError("--seed needs --sample, since nothing else is random");
  analysis::FindRequest request{.choice = read_choice(settings, options.choice),
                                .conditions = read_conditions(options)};
  if (!request.choice.positions.empty())
    throw InputError("find takes a material, as in KRvKN, or a pattern, and not a position");
  if (options.longest) request.order = analysis::FindRequest::Order::kLongestFirst;
  if (options.records) request.order = analysis::FindRequest::Order::kRecords;
  if (options.metric) request.length_by = parse_distance_metric(*options.metric);
  if (options.limit) request.limit = *options.limit;
  if (options.sample) request.sample = read_sample(options, *options.sample);
  return request;
}

}  // namespace antibase::app
