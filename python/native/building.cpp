// Builds tables.
#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <set>

#include "core/input_error.h"
#include "core/position_text.h"
#include "data/named_boards.h"
#include "generator/folder/table_choice.h"
#include "generator/generate.h"
#include "python/native/positions.h"

namespace antibase::python {
namespace {

// A material, a pattern or a position, and the name of the rules that a position is read by.
using Wanted = std::pair<std::string, std::string>;

generator::TableChoice table_choice_of(const std::vector<Wanted>& wanted, const std::string& board,
                                       std::optional<int> men) {
  generator::TableChoice choice{.men = men};
  for (const auto& [text, rules] : wanted) {
    if (is_meant_as_position(text)) {
      choice.positions.push_back(game_of_text(text, rules, board).back());
    } else if (generator::MaterialPattern::has_wildcard(text)) {
      choice.patterns.emplace_back(text);
    } else {
      choice.materials.push_back(Material::parse(text));
    }
  }
  return choice;
}

// Returns the number of tables built, and the number that were already there. Empty `metrics` means the default ones.
std::pair<std::size_t, std::size_t> build_tables(
    LongCall& call, const std::vector<Wanted>& wanted, const std::string& rules, const std::string& board,
    std::optional<int> men, const std::vector<std::filesystem::path>& folders, const std::vector<int>& metrics,
    bool partial, int threads, std::uint64_t memory_bytes, const std::optional<std::filesystem::path>& scratch) {
  generator::BuildSettings settings{.folders = folders,
                                    .threads = threads,
                                    .memory_bytes = memory_bytes,
                                    .scratch = scratch.value_or(""),
                                    .partial = partial};
  probe::MetricSet named;
  for (const int metric : metrics) named.add(probe::kMetrics.at(metric));
  if (!named.empty()) settings.metrics = named;
  const generator::ChosenTables chosen = generator::choose_tables(
      {folders, &rules_named(rules), data::board_from_text(board)}, table_choice_of(wanted, board, men),
      partial ? generator::Purpose::kBuildingPartial : generator::Purpose::kBuilding,
      generator::JobContext().on_warning);

  call.set_state({std::nullopt, "planning"});
  const generator::Plan plan = generator::make_plan(generator::request_for(settings, chosen.all()));
  const std::size_t to_build = plan.tables_to_build();
  const auto show = [&](const generator::BuildProgress& progress) {
    if (call.stop_flag()) throw std::runtime_error("the build was stopped");
    call.set_state({progress.share_done, fmt::format("{}/{} tables  {}{}", progress.tables_done, to_build,
                                                     progress.waiting ? "waiting for another process to build " : "",
                                                     progress.table.description())});
  };
  const generator::BuildSummary summary = generator::generate(plan, {.on_progress = show});
  return {summary.tables_built, summary.tables_kept};
}

}  // namespace

void bind_building(nb::module_& module) {
  const nb::arg given;
  module.def("generate", build_tables, given, given, given, given, nb::arg().none(), given, given, given, given, given,
             nb::arg().none(), nb::call_guard<WithoutGil>());
}

}  // namespace antibase::python
