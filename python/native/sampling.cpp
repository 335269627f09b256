// Draws a sample of the tables' positions.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "analysis/find/condition_text.h"
#include "analysis/find/finder.h"
#include "core/position_text.h"
#include "data/named_boards.h"
#include "probe/c_api/boundary.h"
#include "python/native/positions.h"

namespace antibase::python {
namespace {

constexpr std::uint64_t kSampleCacheBytes = std::uint64_t{256} << 20;

using Texts = std::vector<std::string>;

analysis::Conditions conditions_of(const std::optional<Texts>& results, const std::optional<std::string>& turn,
                                   const std::optional<std::string>& dtz, const std::optional<std::string>& dtw,
                                   const Texts& men_on_squares, bool no_capture, bool only_move, bool underpromotion,
                                   bool zugzwang) {
  analysis::Conditions conditions{.men_on_squares = analysis::parse_men_on_squares("on", men_on_squares),
                                  .no_capture = no_capture,
                                  .only_move = only_move,
                                  .underpromotion = underpromotion,
                                  .zugzwang = zugzwang};
  if (results) conditions.results = analysis::parse_results("result", *results);
  if (turn) conditions.turn = analysis::parse_turn("turn", *turn);
  if (dtz) conditions.dtz = analysis::parse_range("dtz", *dtz);
  if (dtw) conditions.dtw = analysis::parse_range("dtw", *dtw);
  return conditions;
}

struct DrawnSample {
  std::vector<antibase_position> positions;
  std::size_t missing_tables = 0;
  Texts warnings;
};

DrawnSample draw_sample(LongCall& call, const generator::FolderScope& scope, const analysis::FindRequest& request,
                        int threads) {
  const WithoutGil release;
  DrawnSample drawn;
  const auto stop_if_asked = [&call] {
    if (call.stop_flag()) throw std::runtime_error("the sample was stopped");
  };
  const generator::JobContext job{
      .threads = threads,
      .cache_bytes = kSampleCacheBytes,
      .on_progress =
          [&](const generator::JobProgress& progress) {
            stop_if_asked();
            call.set_state(
                {progress.share_done, progress.table ? "searching " + progress.table->description() : "drawing"});
          },
      .on_warning = [&drawn](const std::runtime_error& problem) { drawn.warnings.emplace_back(problem.what()); },
      // A sample that left out a damaged table would be uneven.
      .on_error =
          [](const std::runtime_error& problem) {
            const auto& missing = dynamic_cast<const probe::MissingAnswer&>(problem);
            throw probe::MissingAnswer(missing.failure(), missing.what());
          }};
  analysis::Finder finder(scope, request, job);
  drawn.missing_tables = finder.missing_tables();
  finder.run([&](std::span<const Position> batch) {
    stop_if_asked();
    std::ranges::transform(batch, std::back_inserter(drawn.positions), probe::c_position_from);
  });
  return drawn;
}

// Returns the packed positions, the number of chosen tables that are not built, and the warnings.
nb::tuple sample(LongCall& call, std::uint64_t size, std::uint64_t seed, const Texts& tables, std::optional<int> men,
                 bool pawnless, const analysis::Conditions& conditions, const std::optional<std::string>& rules,
                 const std::optional<std::string>& board, const std::vector<std::filesystem::path>& folders,
                 int threads) try {
  generator::FolderScope scope{folders};
  if (rules) scope.named_rules = &rules_named(*rules);
  if (board) scope.named_board = data::board_from_text(*board);
  // The positions are held twice while they are copied to Python.
  analysis::FindRequest request{.choice = {.men = men, .pawnless = pawnless},
                                .conditions = conditions,
                                .sample = analysis::SampleRequest{size, seed, 2 * sizeof(antibase_position)}};
  for (const std::string& text : tables) {
    if (is_meant_as_position(text))
      throw InputError("a sample takes a material, as in KRvKN, or a pattern, and not a position");
    if (generator::MaterialPattern::has_wildcard(text)) {
      request.choice.patterns.emplace_back(text);
    } else {
      request.choice.materials.push_back(Material::parse(text));
    }
  }
  const DrawnSample drawn = draw_sample(call, scope, request, threads);
  nb::list warnings;
  for (const std::string& warning : drawn.warnings) warnings.append(nb::bytes(warning.c_str()));
  return nb::make_tuple(bytes_of(drawn.positions), drawn.missing_tables, warnings);
} catch (const analysis::NoTablesToSearch& error) {
  raise_error(ANTIBASE_MISSING_TABLE, std::string(error.what()) + "; antibase.generate builds them");
} catch (const analysis::NoTableHasTheMen& error) {
  throw InputError(std::string(error.what()) + " of on=; a capital letter is White's, and a small one Black's");
} catch (const analysis::SampleTooLarge& error) {
  raise_error(ANTIBASE_NO_MEMORY, error.what());
}

}  // namespace

void bind_sampling(nb::module_& module) {
  const nb::arg given;
  const auto or_none = nb::arg().none();
  module.attr("LARGEST_SAMPLE") = analysis::kLargestSample;
  const nb::class_<analysis::Conditions> conditions(module, "Conditions");
  module.def("conditions", conditions_of, or_none, or_none, or_none, or_none, given, given, given, given, given);
  module.def("sample", sample, given, given, given, given, or_none, given, given, or_none, or_none, given, given);
}

}  // namespace antibase::python
