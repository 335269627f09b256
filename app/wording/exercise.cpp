#include "app/wording/exercise.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"

namespace antibase::app {
namespace {

std::string plies_text(std::size_t plies) { return counted(plies, "ply", "plies"); }

const char* name_of_goal(const analysis::Exercise& exercise) {
  return exercise.goal() == Result::kWin ? "win" : "draw";
}

std::string fewest_text(const analysis::FewestPlies& fewest) {
  return fmt::format("The fewest possible is {}{}.", fewest.plies,
                     fewest.ignores_fifty_move_rule ? ", without the fifty-move rule" : "");
}

}  // namespace

std::string task_text(const analysis::Exercise& exercise) {
  const std::string_view player = color_name(exercise.player());
  if (exercise.goal() == Result::kDraw)
    return fmt::format("{} to move and hold the draw for {}.", player, plies_text(exercise.plies_to_hold()));
  const std::optional<analysis::FewestPlies>& fewest = exercise.fewest();
  if (!fewest) return fmt::format("{} to move and win.", player);
  return fmt::format("{} to move and win, in {} or more.", player, plies_text(fewest->plies));
}

std::string ending_text(const analysis::Exercise& exercise) {
  const std::string taken = plies_text(exercise.moves().size());
  const std::optional<Outcome> outcome = exercise.outcome();
  if (!outcome) return fmt::format("You held the draw for {}.", taken);
  if (!exercise.is_achieved())
    return fmt::format("The {} is gone, after {}. {}.", name_of_goal(exercise), taken, in_words(*outcome));
  if (!outcome->winner) return fmt::format("You held the draw for {}. {}.", taken, in_words(*outcome));
  const std::optional<analysis::FewestPlies>& fewest = exercise.fewest();
  return fmt::format(
      "You won in {}. {}", taken,
      fewest ? fewest_text(*fewest) : "The fewest possible is not known without this position's dtw table.");
}

std::string solution_text(const analysis::Exercise& exercise, const analysis::Ruling::Solution& solution) {
  const std::vector<Move>& moves = solution.right_moves;
  std::string text = moves.empty() ? "No move" : "";
  for (std::size_t place = 0; place < moves.size(); ++place) {
    if (place > 0) text += place + 1 == moves.size() ? " and " : ", ";
    text += to_san(exercise.position(), moves[place]);
  }
  const bool is_unsure = moves.empty() && solution.unproved_moves > 0;
  text += fmt::format(" {}keep{} the {}.", is_unsure ? "is proved to " : "", moves.size() > 1 || is_unsure ? "" : "s",
                      name_of_goal(exercise));
  if (solution.unproved_moves == 0) return text;
  return fmt::format("{} {} proved neither right nor wrong.", text,
                     counted(solution.unproved_moves, "move is", "moves are"));
}

std::string refusal_of_move(const analysis::Exercise& exercise, Move move, const analysis::Ruling& ruling) {
  const std::string san = to_san(exercise.position(), move);
  const std::string cause =
      ruling.result ? fmt::format("{} throws the {} away: it {}.", san, name_of_goal(exercise),
                                  ruling.result == Result::kDraw ? "only draws" : "loses")
                    : fmt::format("{} could not be proved in the time, so it does not count as a mistake.", san);
  return fmt::format("{} {} Try again.", cause, solution_text(exercise, ruling.solution));
}

Json exercise_json(const analysis::Exercise& exercise) {
  const std::optional<analysis::FewestPlies>& fewest = exercise.fewest();
  Json json{{"rules", exercise.start().rules().name},
            {"start", to_fen(exercise.start())},
            {"fen", to_fen(exercise.position())},
            {"goal", name_of_goal(exercise)},
            {"task", task_text(exercise)},
            {"fewest_plies", fewest ? Json(fewest->plies) : Json()},
            {"achieved", exercise.is_achieved()},
            {"ending", exercise.is_over() ? Json(ending_text(exercise)) : Json()},
            {"moves", Json::array()},
            {"legal", Json::array()}};
  Position position = exercise.start();
  const auto named = [&position](Move move) { return Json{{"uci", to_uci(move)}, {"san", to_san(position, move)}}; };
  for (const Move move : exercise.moves()) {
    json["moves"].push_back(named(move));
    position = position.after(move);
  }
  if (exercise.is_over()) return json;
  for (const Move move : legal_moves(position)) json["legal"].push_back(named(move));
  return json;
}

Json solution_json(const analysis::Exercise& exercise, const analysis::Ruling::Solution& solution) {
  Json moves = Json::array();
  for (const Move move : solution.right_moves) moves.push_back(to_uci(move));
  return {{"right_moves", moves}, {"remark", solution_text(exercise, solution)}};
}

Json ruling_json(const analysis::Exercise& exercise, Move move, const analysis::Ruling& ruling) {
  if (ruling.is_right) return {{"ruling", "right"}};
  Json json{{"ruling", ruling.result ? "wrong" : "unproved"}};
  json.update(solution_json(exercise, ruling.solution));
  json["remark"] = refusal_of_move(exercise, move, ruling);
  return json;
}

}  // namespace antibase::app
