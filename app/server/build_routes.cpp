#include "app/server/build_routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/wording/advice.h"
#include "core/input_error.h"
#include "generator/position_requests.h"

namespace antibase::app {
namespace {

struct BuildCancelled {};

Json cost_of(const generator::Plan& plan) {
  return {{"tables", plan.tables_to_build()},
          {"disk_bytes", plan.disk_bytes},
          {"memory_bytes", plan.peak_memory_bytes},
          {"seconds", plan.seconds()}};
}

}  // namespace

BuildRoutes::BuildRoutes(const Settings& settings, const ServeOptions& options, probe::TableStore& store)
    : settings_(settings),
      store_(store),
      // The page shows the length of a win, so even partial tables get their dtw.
      build_{.folders = settings.folders(),
             .metrics = probe::kAllMetrics,
             .threads = settings.threads(),
             .memory_bytes = options.memory_bytes.value_or(memory_limit({}) / 2)},
      most_disk_bytes_(options.largest_build_bytes) {}

generator::Plan BuildRoutes::plan_for(const Target& target, Extent extent) {
  generator::BuildSettings build = build_;
  build.partial = extent == Extent::kPartial;
  generator::BuildRequest request = std::holds_alternative<Position>(target)
                                        ? generator::request_for_position(build, store_, std::get<Position>(target))
                                        : generator::request_for(build, {std::get<probe::TableId>(target)});
  const std::scoped_lock lock(planning_);
  generator::Plan plan = generator::make_plan(std::move(request));
  generator::check_fit(plan);
  if (plan.disk_bytes > most_disk_bytes_) {
    throw probe::OutOfReach(
        fmt::format("its {} would take about {}, and the server builds at most {} at once; remove a man or a "
                    "power-up, or start the server with a greater --largest-build",
                    counted(plan.tables_to_build(), "table", "tables"), generator::size_text(plan.disk_bytes),
                    generator::size_text(most_disk_bytes_)));
  }
  return plan;
}

Json BuildRoutes::partial_cost(const Target& target) try {
  const generator::Plan plan = plan_for(target, Extent::kPartial);
  return std::ranges::any_of(plan.jobs, &generator::Job::is_partial) ? cost_of(plan) : Json();
} catch (const std::runtime_error&) {
  return {};
}

Json BuildRoutes::cost(const Target& target) {
  Json json;
  try {
    json = cost_of(plan_for(target, Extent::kFull));
  } catch (const probe::OutOfReach& error) {
    json = {{"refusal", with_advice(settings_, error)}};
  } catch (const probe::FileError& error) {
    return {{"refusal", with_advice(settings_, error)}};
  }
  const Position* const position = std::get_if<Position>(&target);
  if (position == nullptr || position->board().power_ups[kSpawn] == 0) return json;
  if (Json partial = partial_cost(target); !partial.is_null()) json["partial"] = std::move(partial);
  return json;
}

Json BuildRoutes::start(const Target& target, Extent extent) try {
  const auto plan = std::make_shared<const generator::Plan>(plan_for(target, extent));
  {
    const std::scoped_lock lock(mutex_);
    if (state_.phase == "building") throw Refusal(409, "a build is under way; wait for it, or cancel it");
    state_ = {.phase = "building", .tables = plan->tables_to_build()};
    cancelled_ = false;
    builder_.post([this, plan] { run(*plan); });
  }
  return state();
} catch (const probe::OutOfReach& error) {
  throw Refusal(413, with_advice(settings_, error));
}

void BuildRoutes::run(const generator::Plan& plan) {
  const auto start = std::chrono::steady_clock::now();
  std::string phase = "done";
  std::string failure;
  try {
    const auto note = [&](const generator::BuildProgress& progress) {
      const std::scoped_lock lock(mutex_);
      if (cancelled_) throw BuildCancelled();
      state_.share_done = progress.share_done;
      state_.tables_done = progress.tables_done;
      state_.table = progress.table.material.name();
      state_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    generator::generate(plan, {.on_progress = note});
  } catch (const BuildCancelled&) {
    phase = "cancelled";
  } catch (const std::exception& error) {
    phase = "failed";
    failure = with_advice(settings_, error);
  }
  const std::scoped_lock lock(mutex_);
  state_.phase = phase;
  state_.error = failure;
}

Json BuildRoutes::cancel() {
  cancelled_ = true;
  return state();
}

Json BuildRoutes::state() {
  const std::scoped_lock lock(mutex_);
  return {{"phase", state_.phase},   {"share_done", state_.share_done}, {"tables_done", state_.tables_done},
          {"tables", state_.tables}, {"table", state_.table},           {"seconds", state_.seconds},
          {"error", state_.error}};
}

}  // namespace antibase::app
