#include "app/server/search_routes.h"

#include "app/server/live_search.h"

namespace antibase::app {
namespace {

constexpr TaskLimits kAnalysisLimits{std::chrono::minutes(2), std::chrono::seconds(10)};

}  // namespace

Json SearchRoutes::route(Words steps, const Request& request) {
  const std::string action = request.action(steps);
  if (action == "POST ") return start(request.positions());
  if (action == "POST cancel") {
    analyses_.stop(request.text("id", ""));
  } else if (action != "GET ") {
    throw Refusal(404, "there is no such route");
  }
  return analyses_.state();
}

Json SearchRoutes::start(std::vector<Position> game) {
  refuse_if_over(game);
  const Json nothing = findings_json(game.back(), {});
  const auto work = [this, game = std::move(game)](Task& task) {
    return search_live(task, analyst_, explorer_, game, analysis::kNoNodeLimit,
                       [&](const analysis::LiveFindings& findings) { proved_.add(game, findings); });
  };
  return analyses_.start(kAnalysisLimits, nothing, work)->state();
}

}  // namespace antibase::app
