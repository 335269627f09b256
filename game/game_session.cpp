#include "game/game_session.h"

#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/words.h"

namespace antibase {

Machines machines_named(const std::optional<std::string>& white, const std::optional<std::string>& black,
                        Machines usual) {
  const auto is_engine = [](const std::string& player) {
    const std::string word = lower_cased(player);
    if (word == "engine" || word == "computer" || word == "human") return word != "human";
    throw InputError("a player is human or engine, and not " + quote(player));
  };
  if (white) return {is_engine(*white), black ? is_engine(*black) : !is_engine(*white)};
  return black ? Machines{!is_engine(*black), is_engine(*black)} : usual;
}

void pass_if_forced(Game& game) {
  if (legal_moves(game.position()).contains(Move::pass())) game.play(Move::pass(), {});
}

GameSession::GameSession(Game game, Machines machines, std::optional<SaveFormat> loaded_as, Now now)
    : game_(std::move(game)), machines_(machines), loaded_as_(loaded_as), now_(std::move(now)) {
  start_turn();
}

void GameSession::start_turn() {
  if (!game_.outcome()) pass_if_forced(game_);
  turn_start_ = now_();
}

Milliseconds GameSession::turn_so_far() const {
  return game_.outcome() ? Milliseconds(0) : std::chrono::floor<Milliseconds>(now_() - turn_start_);
}

Game GameSession::snapshot() const {
  Game game = game_;
  game.spend(turn_so_far());
  game.notes.machines = machines_;
  return game;
}

void GameSession::look_at_clock() {
  const std::optional<Milliseconds> allowed = game_.time_for_move();
  if (const Milliseconds spent = turn_so_far(); allowed && spent > *allowed && !game_.outcome()) game_.spend(spent);
}

void GameSession::play(Move move) {
  game_.play(move, turn_so_far());
  start_turn();
}

void GameSession::require_humans_turn() {
  look_at_clock();
  if (const std::optional<Outcome>& outcome = game_.outcome())
    throw InputError("the game is over: " + in_words(*outcome));
  if (is_machines_turn()) throw InputError("it is the engine's turn");
}

// It goes back to the last real choice of the person who is to move, or who last moved against the engine.
void GameSession::undo() {
  look_at_clock();
  if (is_machines_turn()) throw InputError("it is the engine's turn");
  std::size_t plies = game_.moves().size();
  const std::optional<Outcome>& outcome = game_.outcome();
  if (plies == 0 && (!outcome || outcome->is_on_the_board())) throw InputError("there is no move to take back");
  const Color person = machines_[game_.turn()] ? opponent(game_.turn()) : game_.turn();
  while (plies > 0) {
    --plies;
    if (game_.positions()[plies].turn() == person && game_.moves()[plies].move != Move::pass()) break;
  }
  game_.go_back_to(plies);
  start_turn();
}

void GameSession::flip() {
  require_humans_turn();
  if (machines_[kWhite] == machines_[kBlack]) throw InputError("there is no engine to change sides with");
  std::swap(machines_[kWhite], machines_[kBlack]);
}

void GameSession::resign() {
  require_humans_turn();
  game_.spend(turn_so_far());
  Clocks clocks = game_.clocks();
  clocks[game_.turn()] = game_.time_for_move().value_or(Milliseconds(0));
  game_.set_clocks(clocks);
  game_.forfeit(game_.turn(), Cause::kResignation);
}

void GameSession::off_the_clock(const std::function<void()>& work) {
  const auto used = now_() - turn_start_;
  work();
  turn_start_ = now_() - used;
}

}  // namespace antibase
