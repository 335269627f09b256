// antibase serve
#include "app/server/serve.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/server/build_routes.h"
#include "app/server/game_routes.h"
#include "app/server/http_server.h"
#include "app/server/origins.h"
#include "app/server/page_files.h"
#include "app/server/review_routes.h"
#include "app/server/search_routes.h"
#include "app/server/table_routes.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/position_text.h"
#include "core/random_layout.h"
#include "data/named_boards.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

std::optional<Response> page_file(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kTypes{
      {{".js", "text/javascript"}, {".css", "text/css"}, {".svg", "image/svg+xml"}}};
  const auto file = std::ranges::find(page_files(), path, &PageFile::path);
  if (file == page_files().end()) return std::nullopt;
  const auto* const type = std::ranges::find_if(kTypes, [path](const auto& one) { return path.ends_with(one.first); });
  return Response{200, fmt::format("{}; charset=utf-8", type != kTypes.end() ? type->second : "text/html"),
                  std::string(file->bytes)};
}

Json about(const Settings& settings) {
  Json json{
      {"version", ANTIBASE_VERSION}, {"usual_rules", settings.rules().name}, {"usual_board", to_fen(settings.board())}};
  for (const Rules& rules : kRuleSets) {
    json["rules"].push_back({{"name", rules.name},
                             {"royal", rules.royal_king},
                             {"castling", rules.castling},
                             {"en_passant", rules.en_passant}});
  }
  for (const data::NamedBoard& board : data::named_boards()) {
    json["boards"].push_back({{"name", board.name}, {"board", to_fen(board.board)}, {"about", board.about}});
  }
  return json;
}

Json layout(const Request& request) {
  const auto pairs = [&request](const char* name) { return request.number(name, 0, 0, kSquares); };
  const LayoutPairs wanted{pairs("holes"), {pairs("upgrades"), pairs("destroys"), pairs("spawns")}};
  return {{"board", to_fen(random_layout({}, wanted, request.number("seed", 1, 0, std::numeric_limits<int>::max())))}};
}

class Router {
 public:
  Router(const Settings& settings, const ServeOptions& options)
      : settings_(settings),
        explorer_(settings.folders(), cache_bytes()),
        tables_(settings, explorer_),
        builds_(settings, options, explorer_.tables().store()),
        searches_(settings, options, explorer_),
        games_(settings),
        reviews_(settings) {}

  Response answer(const Request& request) try {
    const std::vector<std::string_view> steps = split_words(request.path, "/");
    const std::string_view group = steps.size() >= 2 && steps[0] == "api" ? steps[1] : "";
    if (group == "games") return games_.route(Words(steps).subspan(2), request);
    if (group == "reviews") return reviews_.route(Words(steps).subspan(2), request);
    if (group == "analysis" || group == "proof")
      return json_response(searches_.route(Words(steps).subspan(1), request));
    if (const std::optional<Json> json = request.is_post ? change(request) : look_up(request, steps))
      return json_response(*json);
    if (const std::optional<Response> file = page_file(request.path); file && !request.is_post) return *file;
    return error_response(404, "there is no such route");
  } catch (const Refusal& refusal) {
    return error_response(refusal.status(), refusal.what());
  } catch (const InputError& error) {
    return error_response(400, error.what());
  } catch (const std::exception& error) {
    return error_response(500, error.what());
  }

 private:
  std::optional<Json> change(const Request& request) {
    if (request.path == "/api/build")
      return builds_.start(request.position(), request.number("partial", 0, 0, 1) == 1 ? BuildRoutes::Extent::kPartial
                                                                                       : BuildRoutes::Extent::kFull);
    if (request.path == "/api/build/cancel") return builds_.cancel();
    return std::nullopt;
  }

  std::optional<Json> look_up(const Request& request, Words steps) {
    const std::string& path = request.path;
    if (is_probing_route(path)) {
      const std::vector<Position> game =
          read_position(request.position_text(), {.rules = &rules_named(steps[0]), .overrides_text = true});
      return steps.size() == 1 ? tables_.probe(game) : tables_.mainline(game.back());
    }
    if (path == "/api/about") return about(settings_);
    if (path == "/api/explore") return tables_.explore(request.positions());
    if (path == "/api/map") return tables_.map(request.position(), request.text("square"));
    if (path == "/api/cost") return builds_.cost(request.position());
    if (path == "/api/build") return builds_.state();
    if (path == "/api/layout") return layout(request);
    if (path == "/api/start")
      return Json{
          {"fen", to_fen(start_position(request.rules(), data::board_from_text(request.text("board", "plain"))))}};
    return std::nullopt;
  }

  const Settings& settings_;
  analysis::Explorer explorer_;
  TableRoutes tables_;
  BuildRoutes builds_;
  SearchRoutes searches_;
  GameRoutes games_;
  ReviewRoutes reviews_;
};

}  // namespace

ExitStatus run_serve(const Settings& settings, const ServeOptions& options) {
  // This call throws for a bad --rules or --board now, so that the error is not repeated for every request.
  about(settings);
  std::set<std::string> origins;
  for (const std::string& address : options.allowed_origins) origins.insert(origin_of(address));
  Router router(settings, options);
  const system::SignalTrap trap;
  const auto announce = [&settings](int port) {
    const std::string address = fmt::format("http://127.0.0.1:{}/", port);
    if (settings.json) {
      print_json({{"address", address}});
    } else {
      print(fmt::format("Serving {} with the tables in {}. Ctrl-C ends it.\n", address, settings.folder().string()));
    }
    flush_output();
  };
  serve_http(options.port, origins, announce, [&router](const Request& request) { return router.answer(request); });
  return ExitStatus::kDone;
}

}  // namespace antibase::app
