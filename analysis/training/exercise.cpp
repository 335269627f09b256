#include "analysis/training/exercise.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/legal_moves.h"

namespace antibase::analysis {

Exercise::Exercise(engine::Prover& prover, const Position& start, const ExerciseOptions& options)
    : prover_(prover), options_(options), positions_{start} {
  if (const std::optional<Outcome> ended = outcome()) throw NoExercise("the game is over. " + in_words(*ended));
  const std::optional<ProvedResult> proved = proved_result(prover_, positions_, limits());
  if (!proved)
    throw NoExercise(fmt::format("no table has this position, and {} s of search proved nothing", options.seconds));
  goal_ = proved->result;
  if (goal_ == Result::kLoss)
    throw NoExercise(fmt::format("{} is to move and is lost, so there is nothing to find", color_name(player())));
  const probe::Answer answer = prover_.tables().answer(positions_, {.with_line = true});
  if (const std::optional<probe::Dtw>& dtw = answer.analysis.verdict.dtw; dtw && goal_ == Result::kWin)
    fewest_ = FewestPlies{dtw->plies, answer.line && std::ssize(*answer.line) > dtw->plies};
}

engine::ProofSearchLimits Exercise::limits() const {
  return {.deadline = system::deadline_in(system::time_of(options_.seconds))};
}

bool Exercise::is_over() const {
  return outcome() || (goal_ == Result::kDraw && std::ssize(moves_) >= options_.plies_to_hold);
}

bool Exercise::is_achieved() const {
  const std::optional<Color> winner = outcome().value_or(Outcome()).winner;
  return is_over() && (winner == player() || (!winner && goal_ == Result::kDraw));
}

void Exercise::replay(Move move) {
  moves_.push_back(move);
  positions_.push_back(position().after(move));
}

// For a move that no search could settle because a position has been repeated. The files' result is then the best that
// there is to go by.
std::optional<Result> Exercise::result_by_files(Move move) {
  const std::vector<probe::RankedMove> moves = prover_.tables().answer(positions_).analysis.moves;
  const std::optional<probe::Wdl> outcome = std::ranges::find(moves, move, &probe::RankedMove::move)->outcome();
  return outcome ? std::optional(result_at_clock(*outcome)) : std::nullopt;
}

Ruling Exercise::attempt(Move move) {
  Ruling ruling{settle_moves(prover_, positions_, limits(), move).front().result};
  if (!ruling.result) ruling.result = result_by_files(move);
  if (!ruling.result && legal_moves(position()).size() == 1) ruling.result = goal_;
  ruling.is_right = ruling.result >= goal_;
  if (!ruling.is_right) {
    ruling.solution = solution();
    // The longer search may have proved it after all.
    if (std::ranges::count(ruling.solution.right_moves, move) == 0) return ruling;
    ruling = {.result = goal_, .is_right = true};
  }
  replay(move);
  reply();
  return ruling;
}

Ruling::Solution Exercise::solution() {
  Ruling::Solution solution;
  for (const SettledMove& move : settle_moves(prover_, positions_, limits())) {
    const std::optional<Result> result = move.result ? move.result : result_by_files(move.move);
    if (result >= goal_) solution.right_moves.push_back(move.move);
    if (!result) ++solution.unproved_moves;
  }
  if (!solution.right_moves.empty() || solution.unproved_moves == 0) return solution;
  // The search of the whole position can put all its time into the likeliest move.
  const std::optional<ProvedResult> proved = proved_result(prover_, positions_, limits());
  if (proved && proved->result >= goal_ && !proved->line.empty())
    solution = {{proved->line.front()}, solution.unproved_moves - 1};
  return solution;
}

// It also makes the player's passes, which are forced.
void Exercise::reply() {
  while (!is_over()) {
    if (position().turn() != player()) {
      const probe::Analysis analysis = prover_.tables().answer(positions_).analysis;
      replay(goal_ == Result::kWin ? longest_defence(analysis) : hardest_try(analysis));
    } else if (legal_moves(position()).contains(Move::pass())) {
      replay(Move::pass());
    } else {
      return;
    }
  }
}

// Beyond the tables, a proof's line has the reply that was hardest to refute.
Move Exercise::provers_move(const probe::Analysis& analysis) {
  const std::optional<ProvedResult> proved = proved_result(prover_, positions_, limits());
  return proved && !proved->line.empty() ? proved->line.front() : analysis.moves.front().move;
}

Move Exercise::longest_defence(const probe::Analysis& analysis) {
  if (!analysis.verdict.category) return provers_move(analysis);
  // The tablebase's own order goes by dtz where the fifty-move rule is in reach, which may end the game much sooner.
  const auto has_length = [](const probe::RankedMove& move) {
    return move.outcome() == probe::Wdl::kLoss && move.dtw_at_most();
  };
  const auto length = [](const probe::RankedMove& move) { return move.dtw_at_most().value_or(probe::Dtw()).plies; };
  if (!std::ranges::all_of(analysis.moves, has_length)) return analysis.moves.front().move;
  return std::ranges::max_element(analysis.moves, {}, length)->move;
}

// Of the moves that keep the draw, it takes the one after which the largest share of the player's moves loses. It
// avoids repeating a position, or ending the game.
Move Exercise::hardest_try(const probe::Analysis& analysis) {
  if (!analysis.verdict.category) return provers_move(analysis);
  Move hardest = analysis.moves.front().move;
  double most_danger = -2;
  for (const probe::RankedMove& move : analysis.moves) {
    if (move.outcome() != analysis.moves.front().outcome()) continue;
    const Position after = position().after(move.move);
    const std::vector<probe::RankedMove> replies = prover_.tables().answer({&after, 1}).analysis.moves;
    const auto losing = std::ranges::count(replies, probe::Wdl::kLoss, &probe::RankedMove::outcome);
    const double danger = move.after.is_by_rules() || move.repetitions > 0
                              ? -1
                              : static_cast<double>(losing) / static_cast<double>(replies.size());
    if (danger > most_danger) hardest = move.move;
    most_danger = std::max(most_danger, danger);
  }
  return hardest;
}

}  // namespace antibase::analysis
