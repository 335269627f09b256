#include "app/server/router.h"

#include <nlohmann/json.hpp>

#include "app/server/build_routes.h"
#include "app/server/game_routes.h"
#include "app/server/proof_routes.h"
#include "app/server/public_searches.h"
#include "app/server/reading_routes.h"
#include "app/server/report_routes.h"
#include "app/server/review_routes.h"
#include "app/server/search_routes.h"
#include "app/server/training_routes.h"
#include "app/wording/public_error.h"
#include "core/fen.h"
#include "core/random_layout.h"

namespace antibase::app {
namespace {

// A pawn may not face a hole, and no man may share a square.
bool suits_men(const Board& board, const Position& position) {
  const auto have_room = [&](Color color) {
    return (position.men({color, kPawn}) & ~board.squares_for({color, kPawn})) == 0;
  };
  return (position.men() & (board.holes | board.all_power_ups())) == 0 && have_room(kWhite) && have_room(kBlack);
}

// Given a position, it looks for a layout that leaves its men where they stand.
Json layout(const Request& request) {
  constexpr int kMostLayoutsTried = 20'000;
  const auto pairs = [&request](const char* name) { return request.number(name, 0, 0, kSquares); };
  const LayoutPairs wanted{pairs("holes"), {pairs("upgrades"), pairs("destroys"), pairs("spawns")}};
  const std::uint64_t seed = request.seed();
  Board board = random_layout({}, wanted, seed);
  if (request.has("fen")) {
    const Position position = request.position();
    for (int tried = 1; tried < kMostLayoutsTried && !suits_men(board, position); ++tried)
      board = random_layout({}, wanted, seed + tried);
  }
  return {{"board", to_fen(board)}};
}

BuildRoutes::Target build_target(const Request& request) {
  if (!request.has("material")) return request.position();
  return probe::table_of(request.rules(), request.board(), request.material());
}

class PrivateRoutes {
 public:
  PrivateRoutes(const Settings& settings, const ServeOptions& options)
      : explorer_(settings.folders(), cache_bytes()),
        reading_(settings, explorer_, /*searches=*/true),
        builds_(settings, options, explorer_.tables().store()),
        proved_(explorer_.tables()),
        searches_(settings, explorer_, proved_),
        proofs_(settings, options, explorer_.tables(), proved_),
        files_(settings),
        games_(settings, files_),
        reviews_(settings, files_, proved_),
        report_(settings, files_),
        training_(settings, explorer_) {}

  Response answer(const Request& request) {
    if (std::optional<Response> response = reading_.route(request)) return std::move(*response);
    const std::vector<std::string_view> steps = split_words(request.path, "/");
    const std::string_view group = steps.size() >= 2 && steps[0] == "api" ? steps[1] : "";
    const Words rest = Words(steps).subspan(std::min<std::size_t>(steps.size(), 2));
    if (group == "games") return games_.route(rest, request);
    if (group == "reviews") return reviews_.route(rest, request);
    if (group == "report") return report_.route(rest, request);
    if (group == "files") return json_response(files_.route(rest, request));
    if (group == "analysis") return json_response(searches_.route(rest, request));
    if (group == "proof") return json_response(proofs_.route(rest, request));
    if (group == "training") return json_response(training_.route(rest, request));
    if (const std::optional<Json> json = request.is_post ? change(request) : look_up(request))
      return json_response(*json);
    return error_response(404, "there is no such route");
  }

  static std::string message_for(const std::exception& error) { return error.what(); }

 private:
  std::optional<Json> change(const Request& request) {
    if (request.path == "/api/build")
      return builds_.start(build_target(request),
                           request.flag("partial") ? BuildRoutes::Extent::kPartial : BuildRoutes::Extent::kFull);
    if (request.path == "/api/build/cancel") return builds_.cancel();
    return std::nullopt;
  }

  std::optional<Json> look_up(const Request& request) {
    const std::string& path = request.path;
    if (path == "/api/cost") return builds_.cost(build_target(request));
    if (path == "/api/build") return builds_.state();
    if (path == "/api/layout") return layout(request);
    if (path == "/api/start") return Json{{"fen", to_fen(start_position(request.rules(), request.board()))}};
    return std::nullopt;
  }

  analysis::Explorer explorer_;
  ReadingRoutes reading_;
  BuildRoutes builds_;
  ProvedPositions proved_;
  SearchRoutes searches_;
  ProofRoutes proofs_;
  FileRoutes files_;
  GameRoutes games_;
  ReviewRoutes reviews_;
  ReportRoutes report_;
  TrainingRoutes training_;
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
  return catching_errors([routes = std::move(routes)](const Request& request) { return routes->answer(request); },
                         Routes::message_for);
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
