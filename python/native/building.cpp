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
#include "generator/plan/choice.h"
#include "generator/schedule/builder.h"
#include "python/native/positions.h"
#include "system/process.h"

namespace antibase {
namespace {

// A material, a pattern or a position, and the name of its rules.
using Wanted = std::pair<std::string, std::string>;

bool is_pattern(const Wanted& wanted) {
  return MaterialPattern::has_wildcard(wanted.first) && !is_meant_as_position(wanted.first);
}

std::vector<TableId> tables_named(const Wanted& wanted, const std::string& board, std::optional<int> men) {
  const auto& [text, rules_name] = wanted;
  const Rules& rules = rules_named(rules_name);
  if (is_meant_as_position(text)) return tables_for(game_of_text(text, rules_name, board).back());
  if (is_pattern(wanted)) {
    const MaterialPattern pattern(text);
    std::vector<TableId> tables = pattern.tables(men.value_or(pattern.men()), rules, board_from_text(board));
    if (tables.empty()) throw InputError("no table matches " + quote(text));
    return tables;
  }
  const Material material = Material::parse(text);
  check_material(rules, material);
  return {table_of(rules, board_from_text(board), material)};
}

// Gives the numbers of tables that were built, and that were there.
std::pair<std::size_t, std::size_t> generate(LongCall& call, const std::vector<Wanted>& wanted,
                                             const std::string& rules, const std::string& board, std::optional<int> men,
                                             const std::vector<std::filesystem::path>& folders,
                                             const std::vector<int>& metrics, bool partial, int threads,
                                             std::uint64_t memory_bytes,
                                             const std::optional<std::filesystem::path>& scratch) {
  std::set<TableId> tables;
  for (const Wanted& one : wanted) {
    for (const TableId& table : tables_named(one, board, men)) tables.insert(table);
  }
  if (men && std::ranges::none_of(wanted, is_pattern)) {
    const Counting counting = partial ? Counting::kMenAlone : Counting::kMenAndSpawns;
    for (const TableId& table : tables_up_to(*men, rules_named(rules), board_from_text(board), counting))
      tables.insert(table);
  }
  BuildRequest request{.folder = folders.at(0),
                       .tables = {tables.begin(), tables.end()},
                       .metrics = {Metric::kWdl},
                       .threads = threads,
                       .memory_bytes = memory_bytes,
                       .later_folders = {folders.begin() + 1, folders.end()},
                       .scratch = scratch.value_or("")};
  for (const int metric : metrics) request.metrics.add(kMetrics.at(metric));
  if (partial) request.spawn_limits = same_spawn_limit(spawn_limit_for(request.tables));
  call.set_state({std::nullopt, "planning"});
  const Plan plan = make_plan(std::move(request));
  check_fit(plan);
  allow_most_open_files();
  const std::size_t to_build = plan.tables_to_build();
  build(plan, *supported_kernels().front(), [&](const BuildProgress& progress) {
    if (call.stop_flag()) throw std::runtime_error("the build was stopped");
    call.set_state({progress.share_done, fmt::format("{}/{} tables  {}{}", progress.tables_done, to_build,
                                                     progress.waiting ? "waiting for another process to build " : "",
                                                     progress.table.description())});
  });
  return {to_build, plan.jobs.size() - to_build};
}

}  // namespace

void bind_building(nb::module_& module) {
  const nb::arg given;
  module.def("generate", generate, given, given, given, given, nb::arg().none(), given, given, given, given, given,
             nb::arg().none(), nb::call_guard<WithoutGil>());
}

}  // namespace antibase
