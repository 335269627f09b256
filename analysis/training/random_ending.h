// Draws a position of a table to practise on.
#pragma once

#include "analysis/find/conditions.h"
#include "analysis/training/exercise.h"
#include "generator/folder/scope.h"

namespace antibase::analysis {

struct EndingRequest {
  Material material{};

  // A win or a draw, for the side to move.
  Result goal = Result::kWin;

  // The plies of a win, by dtw if that is built and otherwise by dtz. A single number that no win has stands for the
  // nearest that one does have. The default is ten or more, or the longest.
  std::optional<PlyRange> length{};

  std::optional<Color> turn{};

  // For a win: exactly one move wins.
  bool only_move = false;

  std::uint64_t seed = 0;
};

// Reads a length in the forms of parse_range. Throws InputError, whose message calls the text `name`.
PlyRange parse_length(std::string_view name, const std::string& text);

// How long a draw is to be held, if this length was asked for.
int plies_to_hold(const std::optional<PlyRange>& length);

// Whether the table has what an exercise needs. That is its dtw, but a larger table, whose dtw takes long to build,
// will do with its dtz.
bool is_built_for_training(probe::TableStore& store, const probe::TableId& table);

// It prefers a position with no capture, and a draw that can be lost. It takes a few seconds at most. Throws NoExercise
// if it finds no such position, InputError for a material that the rules do not allow, and MissingAnswer.
Position draw_ending(probe::Tablebase& tables, const generator::FolderScope& scope, const EndingRequest& request,
                     int threads);

}  // namespace antibase::analysis
