// An exercise: the player must win a won position, or hold a drawn one, against the best play. Each of the player's
// moves is judged by the tables, the stored proofs and the prover, and never by an estimate. It is not thread-safe.
#pragma once

#include "analysis/proved_result.h"
#include "core/input_error.h"

namespace antibase::analysis {

inline constexpr int kUsualPliesToHold = 20;
inline constexpr double kUsualJudgingSeconds = 3;

struct ExerciseOptions {
  // A draw counts as held after this many plies.
  int plies_to_hold = kUsualPliesToHold;

  // The time for each search, where the files do not know.
  double seconds = kUsualJudgingSeconds;
};

// The position is lost, over, or not proved.
class NoExercise : public InputError {
 public:
  using InputError::InputError;
};

// What became of a move that the player tried.
struct Ruling {
  // The move's result for the player. Empty if it could be proved neither right nor wrong.
  std::optional<Result> result{};

  // Whether the move keeps the result. Only then was it played.
  bool is_right = false;

  // Set only if it is not right.
  struct Solution {
    // The moves that are proved to keep the result, best first.
    std::vector<Move> right_moves{};

    // How many moves could be proved neither right nor wrong.
    std::size_t unproved_moves = 0;
  } solution{};
};

struct FewestPlies {
  int plies = 0;

  // The quickest win may break the fifty-move rule, so a legal one may take longer.
  bool ignores_fifty_move_rule = false;
};

// The constructor and the functions that search throw MissingAnswer if a table's file cannot be used.
class Exercise {
 public:
  // The player has the side to move. The prover must outlive this object. Throws NoExercise.
  Exercise(engine::Prover& prover, const Position& start, const ExerciseOptions& options);

  const Position& start() const { return positions_.front(); }
  const Position& position() const { return positions_.back(); }
  const std::vector<Move>& moves() const { return moves_; }
  Color player() const { return start().turn(); }
  int plies_to_hold() const { return options_.plies_to_hold; }

  // A win or a draw.
  Result goal() const { return goal_; }

  // The length of the win against the longest defence, if the tables have it.
  const std::optional<FewestPlies>& fewest() const { return fewest_; }

  std::optional<Outcome> outcome() const { return outcome_of(positions_); }
  bool is_over() const;
  bool is_achieved() const;

  // Judges a legal move, in an exercise that is not over. If it is right, it is played, and so is the reply.
  Ruling attempt(Move move);

  Ruling::Solution solution();

  // Plays a legal move of either side without judging it, to take up an exercise again.
  void replay(Move move);

 private:
  engine::ProofSearchLimits limits() const;
  std::optional<Result> result_by_files(Move move);
  void reply();
  Move longest_defence(const probe::Analysis& analysis);
  Move hardest_try(const probe::Analysis& analysis);
  Move provers_move(const probe::Analysis& analysis);

  engine::Prover& prover_;
  ExerciseOptions options_;
  std::vector<Position> positions_;
  std::vector<Move> moves_;
  Result goal_ = Result::kWin;
  std::optional<FewestPlies> fewest_;
};

}  // namespace antibase::analysis
