#include "app/server/router.h"

#include <nlohmann/json.hpp>

#include "app/server/build_routes.h"
#include "app/server/game_routes.h"
#include "app/server/public_searches.h"
#include "app/server/reading_routes.h"
#include "app/server/review_routes.h"
#include "app/server/search_routes.h"
#include "app/wording/public_error.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/random_layout.h"
#include "data/named_boards.h"

namespace antibase::app {
namespace {

Json layout(const Request& request) {
  const auto pairs = [&request](const char* name) { return request.number(name, 0, 0, kSquares); };
  const LayoutPairs wanted{pairs("holes"), {pairs("upgrades"), pairs("destroys"), pairs("spawns")}};
  return {{"board", to_fen(random_layout({}, wanted, request.number("seed", 1, 0, std::numeric_limits<int>::max())))}};
}

class PrivateRoutes {
 public:
  PrivateRoutes(const Settings& settings, const ServeOptions& options)
      : explorer_(settings.folders(), cache_bytes()),
        reading_(settings, explorer_, /*searches=*/true),
        builds_(settings, options, explorer_.tables().store()),
        searches_(settings, options, explorer_),
        games_(settings),
        reviews_(settings) {}

  Response answer(const Request& request) {
    if (std::optional<Response> response = reading_.route(request)) return std::move(*response);
    const std::vector<std::string_view> steps = split_words(request.path, "/");
    const std::string_view group = steps.size() >= 2 && steps[0] == "api" ? steps[1] : "";
    if (group == "games") return games_.route(Words(steps).subspan(2), request);
    if (group == "reviews") return reviews_.route(Words(steps).subspan(2), request);
    if (group == "analysis" || group == "proof")
      return json_response(searches_.route(Words(steps).subspan(1), request));
    if (const std::optional<Json> json = request.is_post ? change(request) : look_up(request))
      return json_response(*json);
    return error_response(404, "there is no such route");
  }

  static std::string message_for(const std::exception& error) { return error.what(); }

 private:
  std::optional<Json> change(const Request& request) {
    if (request.path == "/api/build")
      return builds_.start(request.position(), request.number("partial", 0, 0, 1) == 1 ? BuildRoutes::Extent::kPartial
                                                                                       : BuildRoutes::Extent::kFull);
    if (request.path == "/api/build/cancel") return builds_.cancel();
    return std::nullopt;
  }

  std::optional<Json> look_up(const Request& request) {
    const std::string& path = request.path;
    if (path == "/api/cost") return builds_.cost(request.position());
    if (path == "/api/build") return builds_.state();
    if (path == "/api/layout") return layout(request);
    if (path == "/api/start")
      return Json{
          {"fen", to_fen(start_position(request.rules(), data::board_from_text(request.text("board", "plain"))))}};
    return std::nullopt;
  }

  analysis::Explorer explorer_;
  ReadingRoutes reading_;
  BuildRoutes builds_;
  SearchRoutes searches_;
  GameRoutes games_;
  ReviewRoutes reviews_;
};

// It owns nothing that can build or store, so no request can reach such a thing.
class PublicRoutes {
 public:
  PublicRoutes(Settings settings, system::Milliseconds search_time)
      : settings_(std::move(settings)),
        has_search_(search_time.count() > 0),
        explorer_(settings_.folders(), cache_bytes()),
        reading_(settings_, explorer_, has_search_),
        searches_(settings_, search_time, explorer_) {}

  Response answer(const Request& request) {
    if (std::optional<Response> response = reading_.route(request)) return std::move(*response);
    if (has_search_ && request.path == "/api/analysis") {
      return request.is_post ? searches_.start(request.client, request.positions())
                             : json_response(searches_.state(request.text("id")));
    }
    if (has_search_ && request.path == "/api/analysis/cancel" && request.is_post)
      return json_response(searches_.cancel(request.text("id")));
    return error_response(404, "there is no such route on this server, which only reads");
  }

  static std::string message_for(const std::exception& error) { return public_message(error); }

 private:
  const Settings settings_;
  const bool has_search_;
  analysis::Explorer explorer_;
  ReadingRoutes reading_;
  PublicSearches searches_;
};

template <class Routes>
Router router_of(std::shared_ptr<Routes> routes) {
  return [routes = std::move(routes)](const Request& request) {
    try {
      return routes->answer(request);
    } catch (const Refusal& refusal) {
      return error_response(refusal.status(), refusal.what());
    } catch (const InputError& error) {
      return error_response(400, error.what());
    } catch (const std::exception& error) {
      return error_response(500, Routes::message_for(error));
    }
  };
}

}  // namespace

Router private_router(const Settings& settings, const ServeOptions& options) {
  return router_of(std::make_shared<PrivateRoutes>(settings, options));
}

Router public_router(const Settings& settings, const ServeOptions& options) {
  Settings for_visitors = settings;
  for_visitors.is_public = true;
  const double search_seconds = options.search_seconds.value_or(ServeOptions::kUsualSearchSeconds);
  return router_of(std::make_shared<PublicRoutes>(std::move(for_visitors), system::time_of(search_seconds)));
}

}  // namespace antibase::app
