#include "app/server/game_routes.h"

#include <nlohmann/json.hpp>

#include "app/server/hosted_game.h"
#include "core/fen.h"
#include "core/input_error.h"

namespace antibase::app {
namespace {

// A save that names its players or its strength keeps them. The request's are for a game that does not.
game::Machines machines_of(const Request& request, const game::Game& game) {
  const auto player = [&request](const char* side) {
    return request.has(side) ? std::optional(request.text(side)) : std::nullopt;
  };
  return game.notes.machines.value_or(
      game::machines_named(player("white"), player("black"), game::machine_as(opponent(game.turn()))));
}

int strength_of(const Request& request, const game::Game& game) {
  return analysis::Opponent::strength_of(game).value_or(
      request.number("strength", analysis::kFullStrength, 1, analysis::kFullStrength));
}

}  // namespace

Response GameRoutes::route(Words steps, const Request& request) {
  if (request.is_post && steps.empty()) {
    const game::TimeControl control = game::TimeControl::parse(request.text("tc", "-"));
    const game::Game game = game::game_through(
        request.has("fen") ? request.positions() : std::vector{start_position(request.rules())}, {control, control});
    return json_response(host(random_id(), {game, machines_of(request, game)}, strength_of(request, game)));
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

// With an `id`, it brings back a game that the browser has kept, unless another tab has done so already.
Json GameRoutes::load(const Request& request) {
  game::LoadedGame loaded = files_.games_of(request)().value_or(game::SavedGame()).load({&request.rules()});
  const std::vector<std::string> notices = loaded.notices;
  const game::Machines machines = machines_of(request, loaded.game);
  const int strength = strength_of(request, loaded.game);
  Json json =
      host(request.has("id") ? checked_id(request.text("id")) : random_id(), {std::move(loaded), machines}, strength);
  json["notices"] = notices;
  return json;
}

Json GameRoutes::host(const std::string& id, game::GameSession session, int strength) {
  const auto make = [&] { return std::make_shared<HostedGame>(id, settings_, std::move(session), strength); };
  return games_.find_or_add(id, make)->state();
}

std::shared_ptr<HostedGame> GameRoutes::find(std::string_view id) {
  if (std::shared_ptr<HostedGame> game = games_.find(id)) return game;
  throw Refusal(404, "the server no longer has this game; start another, or load a save");
}

}  // namespace antibase::app
