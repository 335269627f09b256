// What the terminal and the page say about an exercise.
#pragma once

#include "analysis/training/exercise.h"
#include "app/output.h"

namespace antibase::app {

// As in "Black to move and win. It takes 32 plies."
std::string task_text(const analysis::Exercise& exercise);

// For an exercise that is over. It sets the plies taken beside the fewest possible.
std::string ending_text(const analysis::Exercise& exercise);

// As in "Rf3 and Rf2 win."
std::string solution_text(const analysis::Exercise& exercise, const analysis::Ruling::Solution& solution);

// For a move that was not played: why not, and which moves are right.
std::string refusal_of_move(const analysis::Exercise& exercise, Move move, const analysis::Ruling& ruling);

Json exercise_json(const analysis::Exercise& exercise);

// These have the fields to add to the exercise's JSON.
Json solution_json(const analysis::Exercise& exercise, const analysis::Ruling::Solution& solution);
Json ruling_json(const analysis::Exercise& exercise, Move move, const analysis::Ruling& ruling);

}  // namespace antibase::app
