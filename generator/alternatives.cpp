#include "generator/alternatives.h"

#include <algorithm>

namespace antibase::generator {

std::optional<Plan> partial_plan_for(BuildRequest refused, probe::MetricSet metrics) try {
  const int limit = spawn_limit_for(refused.tables);
  const auto spawns = [limit](const probe::TableId& table) { return table.may_spawn_past(limit); };
  if (refused.spawn_limits || std::ranges::none_of(refused.tables, spawns)) return std::nullopt;
  refused.metrics = metrics;
  refused.spawn_limits = same_spawn_limit(limit);
  Plan plan = make_plan(std::move(refused));
  check_fit(plan);
  return plan;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

WayToBuild way_to_build(const BuildSettings& settings, const probe::FileId& file) {
  BuildRequest request = request_for(settings, {file.table});
  WayToBuild full;
  try {
    check_fit(full.plan.emplace(make_plan(request)));
  } catch (const std::runtime_error& refusal) {
    const bool needs_dtw = file.metric == probe::Metric::kDtw;
    const auto* const shortage = dynamic_cast<const ShortOfMemory*>(&refusal);
    if (!needs_dtw && shortage != nullptr && shortage->bytes_without_dtw) {
      request.metrics = {probe::Metric::kWdl, probe::Metric::kDtz};
      return {WayToBuild::Kind::kWithoutDtw, make_plan(request)};
    }
    if (std::optional<Plan> partial = partial_plan_for(request, needs_dtw ? probe::kAllMetrics : kPartialMetrics))
      return {WayToBuild::Kind::kPartial, std::move(partial)};
  }
  return full;
}

}  // namespace antibase::generator
