// Plays exercises in the terminal.
#pragma once

#include "analysis/training/exercise.h"
#include "app/output.h"
#include "app/play/keyboard.h"
#include "app/settings.h"

namespace antibase::app {

class Practice {
 public:
  // The settings and the prover must outlive it.
  Practice(const Settings& settings, engine::Prover& prover, const analysis::ExerciseOptions& options);

  // Returns true if the player asks for another exercise, and false if the player leaves. Throws NoExercise.
  bool play(const Position& start, std::string_view title);

  // Whether the last exercise was played to its end.
  bool has_ended_last() const { return has_ended_last_; }

 private:
  // Takes moves and commands until one that ends the exercise, and returns that.
  std::string converse(analysis::Exercise& exercise);

  void obey(analysis::Exercise& exercise, std::string_view line);
  void try_move(analysis::Exercise& exercise, Move move);
  void show(const analysis::Exercise& exercise) const;

  // Prints the text, or with --json the exercise and the fields of `more`.
  void tell(const analysis::Exercise& exercise, const std::string& text, const Json& more) const;

  const Settings& settings_;
  engine::Prover& prover_;
  const analysis::ExerciseOptions options_;
  Keyboard keyboard_;
  std::size_t mistakes_ = 0;
  bool has_ended_last_ = false;
};

}  // namespace antibase::app
