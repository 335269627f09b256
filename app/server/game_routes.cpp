#include "app/server/game_routes.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/server/hosted_game.h"
#include "core/fen.h"
#include "core/input_error.h"

namespace antibase::app {
namespace {

game::Machines machines_of(const Request& request, const game::Game& game) {
  const auto player = [&request](const char* side) {
    return request.has(side) ? std::optional(request.text(side)) : std::nullopt;
  };
  return game::machines_named(player("white"), player("black"),
                              game.notes.machines.value_or(game::machine_as(opponent(game.turn()))));
}

}  // namespace

Response GameRoutes::route(Words steps, const Request& request) {
  if (request.is_post && steps.empty()) {
    const game::TimeControl control = game::TimeControl::parse(request.text("tc", "-"));
    const game::Game game = game::game_through(
        request.has("fen") ? request.positions() : std::vector{start_position(request.rules())}, {control, control});
    return json_response(host({game, machines_of(request, game)}, request));
  }
  if (request.is_post && steps.size() == 1 && steps[0] == "load") {
    return json_response(load(request));
  }
  if (request.is_post && steps.size() == 2 && steps[1] == "close") {
    games_.remove(find(steps[0]));
    return json_response(Json::object());
  }
  if (request.is_post && steps.size() == 2) return json_response(find(steps[0])->act(steps[1], request));
  if (!request.is_post && steps.size() == 1) return json_response(find(steps[0])->state());
  if (!request.is_post && steps.size() == 2 && steps[1] == "save") return find(steps[0])->save(request);
  throw Refusal(404, "there is no such route");
}

Json GameRoutes::load(const Request& request) {
  const game::SavedGames games(request.body);
  const int number = request.number("game", 1, 1, static_cast<int>(games.size()));
  game::LoadedGame loaded = games.load(number, {&request.rules()});
  std::vector<std::string> notices = loaded.notices;
  if (games.size() > 1) notices.push_back(fmt::format("this is game {} of the file's {}", number, games.size()));
  const game::Machines machines = machines_of(request, loaded.game);
  Json json = host({std::move(loaded), machines}, request);
  json["notices"] = notices;
  json["games"] = titles_json(games);
  return json;
}

Json GameRoutes::host(game::GameSession session, const Request& request) {
  const auto game =
      std::make_shared<HostedGame>(random_id(), settings_, std::move(session),
                                   request.number("strength", analysis::kFullStrength, 1, analysis::kFullStrength));
  games_.add(game);
  return game->state();
}

std::shared_ptr<HostedGame> GameRoutes::find(std::string_view id) {
  if (std::shared_ptr<HostedGame> game = games_.find(id)) return game;
  throw Refusal(404, "the server no longer has this game; start another, or load a save");
}

}  // namespace antibase::app
