#include "app/server/training_routes.h"

#include "analysis/find/condition_text.h"
#include "analysis/training/random_ending.h"
#include "app/wording/advice.h"
#include "app/wording/exercise.h"
#include "core/fen.h"
#include "core/notation.h"
#include "game/game.h"

namespace antibase::app {

Json TrainingRoutes::route(Words steps, const Request& request) try {
  const std::string action = request.action(steps);
  if (action == "POST ending") return draw(request);
  if (action == "POST exercise") return play(request);
  throw Refusal(404, "there is no such route");
} catch (const probe::MissingAnswer& error) {
  throw Refusal(500, with_advice(settings_, error));
}

Json TrainingRoutes::draw(const Request& request) {
  const generator::FolderScope scope{settings_.folders(), &request.rules(), request.board()};
  analysis::EndingRequest ending{.material = request.material(),
                                 .goal = request.flag("draw") ? Result::kDraw : Result::kWin,
                                 .only_move = request.flag("only_move"),
                                 .seed = static_cast<std::uint64_t>(request.seed())};
  if (request.has("length")) ending.length = analysis::parse_length("the length", request.text("length"));
  if (request.has("turn")) ending.turn = analysis::parse_turn("the side", request.text("turn"));
  probe::Tablebase& tables = explorer_.tables();
  tables.rescan();
  if (!analysis::is_built_for_training(tables.store(), scope.table(ending.material)))
    throw Refusal(409, "the table " + ending.material.name() + " is not built, or has no dtw");
  return {{"fen", to_fen(analysis::draw_ending(tables, scope, ending, search_threads(settings_)))},
          {"material", ending.material.name()},
          {"hold", analysis::plies_to_hold(ending.length)}};
}

Json TrainingRoutes::play(const Request& request) {
  const Position start = request.position();
  const int hold = request.number("hold", analysis::kUsualPliesToHold, 1, std::numeric_limits<int>::max());
  const std::vector<std::string_view> moves = split_words(request.body);
  if (moves.size() > game::kMostGamePlies) throw InputError("the exercise has too many moves");
  const std::scoped_lock lock(mutex_);
  analyst_.start_task(start);
  analysis::Exercise exercise(analyst_.prover(), start, {.plies_to_hold = hold});
  for (const std::string_view move : moves) exercise.replay(parse_move(exercise.position(), move));
  Json more = Json::object();
  if (request.has("move") || request.flag("hint")) {
    if (exercise.is_over()) throw InputError("this exercise is over");
    if (exercise.position().turn() != exercise.player()) throw InputError("it is not the player's turn");
  }
  if (request.has("move")) {
    const Move move = parse_move(exercise.position(), request.text("move"));
    more = ruling_json(exercise, move, exercise.attempt(move));
  } else if (request.flag("hint")) {
    more = solution_json(exercise, exercise.solution());
  }
  Json json = exercise_json(exercise);
  json.update(more);
  return json;
}

}  // namespace antibase::app
