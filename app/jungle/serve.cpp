// antibase jungle serve. The server keeps nothing: each request's body is a whole game.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/jungle/commands.h"
#include "app/jungle/wording.h"
#include "app/server/http_server.h"
#include "core/input_error.h"
#include "jungle/notation.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

constexpr std::size_t kLongestJungleGame = 100'000;
constexpr std::size_t kRequestCacheBytes = std::size_t{64} << 20;
constexpr int kMostMilliseconds = 10'000;

jungle::Game game_of(const Request& request) {
  if (request.body.size() > kLongestJungleGame)
    throw InputError("a game may have " + grouped(kLongestJungleGame) + " bytes");
  return jungle::read_game(request.body);
}

Json game_json(const Settings& settings, const jungle::Game& game) {
  const jungle::Position& position = game.position();
  std::string file_error;
  jungle::Tables tables(settings.folders(), kRequestCacheBytes,
                        [&](const jungle::FileError& error) { file_error = advised_text(settings, error); });
  const jungle::Verdict verdict = tables.verdict(position);
  Json json = verdict_json(position, verdict);
  json["verdict"] = file_error.empty() ? verdict_text(settings, position, verdict) : file_error;
  const std::optional<jungle::Ending> ending = game.ending();
  json["ending"] = ending ? Json(ending_text(position, *ending)) : Json();
  json["occurrences"] = std::ranges::count(game.positions(), position);
  json["start"] = jungle::to_text(jungle::Game(game.positions().front()));
  json["played"] = Json::array();
  for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
    const jungle::Move move = game.moves()[ply];
    json["played"].push_back({{"move", jungle::to_text(move)},
                              {"from", jungle::square_name(game.positions()[ply].square(move.piece))},
                              {"to", jungle::square_name(move.to)}});
  }
  return json;
}

Json search_json(const Settings& settings, const Request& request) {
  const system::Milliseconds time(request.number("milliseconds", 1000, 1, kMostMilliseconds));
  const jungle::Game game = game_of(request);
  if (game.ending()) throw InputError("the game is over");
  jungle::Tables tables(settings.folders(), kRequestCacheBytes,
                        [&](const jungle::FileError& error) { warn_once(advised_text(settings, error)); });
  const jungle::Choice choice = jungle::Engine(tables).choose(
      game, {.deadline = system::deadline_in(time), .stop = &system::SignalTrap::stop_flag()});
  return {{"move", jungle::to_text(choice.move)}, {"opinion", choice_text(choice)}};
}

Response jungle_response(const Settings& settings, const Request& request) {
  if (request.is_post && request.path == "/api/game") return json_response(game_json(settings, game_of(request)));
  if (request.is_post && request.path == "/api/search") return json_response(search_json(settings, request));
  return file_response(jungle_page_files(), request.path).value_or(error_response(404, "there is no such route"));
}

}  // namespace

ExitStatus run_jungle_serve(const Settings& settings, const JungleOptions& options) {
  ServeOptions on_loopback;
  on_loopback.port = options.port;
  const Access access(on_loopback);
  const std::string folder = jungle::subfolder_of(settings.folder()).string();
  const auto announce = [&](int port) {
    if (settings.json) {
      print_json({{"address", access.url(port)}});
    } else {
      print(fmt::format("Serving {} with the tables in {}. Ctrl-C ends it.\n", access.url(port), folder));
    }
    flush_output();
  };
  const Router router =
      catching_errors([&settings](const Request& request) { return jungle_response(settings, request); },
                      [](const std::exception& error) { return error.what(); });
  const system::SignalTrap trap;
  serve_http(access, announce, router);
  return ExitStatus::kDone;
}

}  // namespace antibase::app
