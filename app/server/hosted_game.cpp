#include "app/server/hosted_game.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "analysis/text_digest.h"
#include "app/wording/hint.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"

namespace antibase::app {
namespace {

Json move_as_json(const Position& position, Move move) {
  return {{"uci", to_uci(move)}, {"san", to_san(position, move)}};
}

// It is made of the game alone, so it stays the same when the game is brought back after a restart.
std::string version_of(const game::Game& game) {
  std::string text = fmt::format("{} {}", game.notes.machines.value_or(game::Machines{}), result_text(game.outcome()));
  for (const game::PlayedMove& played : game.moves()) text += ' ' + to_uci(played.move);
  return analysis::text_digest(text);
}

}  // namespace

HostedGame::HostedGame(std::string id, const Settings& settings, game::GameSession session, int strength)
    : id_(std::move(id)), session_(std::move(session)), opponent_(settings.folders(), settings.threads(), strength) {
  events_.post_and_wait([this] { let_engine_think(); });
}

HostedGame::~HostedGame() {
  events_.post_and_wait([this] {
    ++version_;
    opponent_.stop();
  });
}

void HostedGame::let_engine_think() {
  const int version = ++version_;
  opponent_.stop();
  if (!session_.is_machines_turn()) {
    if (session_.machines()[opponent(session_.game().turn())]) opponent_.keep_thinking(session_.game());
    return;
  }
  opponent_.start_move(session_.snapshot(), [this, version](Move move) {
    events_.post([this, version, move] {
      if (version != version_ || !session_.is_machines_turn()) return;
      session_.play(move);
      let_engine_think();
    });
  });
}

Json HostedGame::state() {
  return events_.post_and_wait([this] {
    Json json;
    add_state(json);
    return json;
  });
}

game::Game HostedGame::game_to_save() const {
  game::Game game = session_.snapshot();
  opponent_.record_strength_in(game);
  return game;
}

void HostedGame::add_state(Json& json) {
  session_.check_clock();
  const game::Game game = game_to_save();
  const std::optional<Outcome>& outcome = game.outcome();
  json["id"] = id_;
  json["version"] = version_of(game);
  json["save"] = game::save_game(game, game::usual_format(game, session_.loaded_as()));
  json["rules"] = game.rules().name;
  json["start"] = to_fen(game.start());
  json["fen"] = to_fen(game.position());
  json["machines"] = session_.machines();
  json["strength"] = opponent_.strength();
  json["check"] = game.position().in_check(game.turn());
  json["result"] = result_text(outcome);
  json["outcome"] = outcome ? Json(in_words(*outcome)) : Json();
  for (const Color color : kColors) {
    const system::Milliseconds increment =
        color == game.turn() && !outcome ? game.period(color).increment : system::Milliseconds(0);
    json["clocks"].push_back(game.is_timed(color) ? Json((game.clocks()[color] + increment).count()) : Json());
  }
  json["hourglass"] = game.is_timed(game.turn()) && game.controls()[opponent(game.turn())].hourglass;
  json["moves"] = json["legal"] = Json::array();
  for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
    json["moves"].push_back(move_as_json(game.positions()[ply], game.moves()[ply].move));
  }
  if (outcome) return;
  for (const Move move : legal_moves(game.position())) json["legal"].push_back(move_as_json(game.position(), move));
}

Json HostedGame::act(std::string_view action, const Request& request) {
  return events_.post_and_wait([&] {
    if (request.has("version") && request.text("version") != version_of(session_.snapshot()))
      throw Refusal(409, "the game had moved on, so that was not done; this is how it stands now");
    Json json;
    if (action == "move") {
      session_.require_humans_turn();
      session_.play(parse_move(session_.game().position(), request.text("move")));
    } else if (action == "hint") {
      session_.require_humans_turn();
      session_.off_the_clock([&] {
        const engine::ScoredLine hint = opponent_.hint(session_.game());
        json["hint"] = {{"uci", to_uci(hint.moves.front())},
                        {"exact", hint.certain},
                        {"words", hint_in_words(session_.game().position(), hint)}};
      });
    } else if (action == "undo") {
      session_.undo();
    } else if (action == "flip") {
      session_.flip();
    } else if (action == "resign") {
      session_.resign();
    } else if (action == "strength") {
      opponent_.set_strength(request.number("strength", analysis::kFullStrength, 1, analysis::kFullStrength));
    } else {
      throw Refusal(404, "a game has no action " + quote(action));
    }
    let_engine_think();
    add_state(json);
    return json;
  });
}

Response HostedGame::save(const Request& request) {
  return events_.post_and_wait([&] {
    const game::Game game = game_to_save();
    const game::SaveFormat format = request.has("format") ? game::format_named(request.text("format"))
                                                          : game::usual_format(game, session_.loaded_as());
    const std::string_view extension = game::kSaveFormatNames[static_cast<int>(
        format == game::SaveFormat::kText1994 ? game::SaveFormat::kText2002 : format)];
    return Response{200, "text/plain; charset=utf-8", game::save_game(game, format), "game." + std::string(extension)};
  });
}

}  // namespace antibase::app
