#include "game/game_session.h"

#include <algorithm>
#include <utility>

#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/words.h"

namespace antibase::game {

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

GameSession::GameSession(Game game, Machines machines, Now now)
    : game_(std::move(game)), machines_(machines), now_(std::move(now)) {
  start_turn();
}

GameSession::GameSession(LoadedGame loaded, Machines machines) : GameSession(std::move(loaded.game), machines) {
  loaded_as_ = loaded.format;
  add_own_version(std::move(loaded.version));
  if (!game_.notes.machines) imported_plies_ = plies() + (game_.outcome() ? 1 : 0);
}

void GameSession::start_turn() {
  if (!game_.outcome()) pass_if_forced(game_);
  turn_start_ = now_();
}

system::Milliseconds GameSession::turn_so_far() const {
  return game_.outcome() || is_looking_back() ? system::Milliseconds(0)
                                              : std::chrono::floor<system::Milliseconds>(now_() - turn_start_);
}

Game GameSession::snapshot() const {
  Game game = game_;
  if (!game.outcome()) game.spend(turn_so_far());
  game.notes.machines = machines_;
  return game;
}

Game GameSession::whole_game() const {
  GameSession at_end = *this;
  at_end.show_ply(plies());
  return at_end.snapshot();
}

void GameSession::show_ply(std::size_t ply) {
  check_clock();
  if (whole_) {
    game_ = std::move(*whole_);
    whole_.reset();
    turn_start_ += now_() - looked_back_at_;
  }
  if (ply >= plies()) return;
  looked_back_at_ = now_();
  whole_ = game_;
  game_.go_back_to(ply);
}

void GameSession::branch(Move move, const Game& whole) {
  const std::size_t ply = game_.moves().size();
  Variation rest;
  rest.moves.assign(whole.moves().begin() + static_cast<std::ptrdiff_t>(ply), whole.moves().end());
  for (std::size_t later = 0; later < rest.moves.size(); ++later) {
    PlayedMove& played = rest.moves[later];
    const Color mover = whole.positions()[ply + later].turn();
    if (played.shows_clock && whole.is_timed(mover))
      played.annotation.comments.push_back(clock_command(played.clocks[mover]));
  }
  if (const std::optional<Outcome>& outcome = whole.outcome())
    rest.moves.back().annotation.comments.push_back(in_words(*outcome));
  Annotation annotation;
  annotation.variations = std::exchange(rest.moves.front().annotation.variations, {});
  annotation.variations.insert(annotation.variations.begin(), std::move(rest));
  if (machines_[kWhite] != machines_[kBlack]) machines_ = machine_as(opponent(game_.turn()));
  imported_plies_ = std::min(imported_plies_, ply);
  game_.play(move, {}, std::move(annotation));
}

void GameSession::check_clock() {
  const std::optional<system::Milliseconds> allowed = game_.time_for_move();
  if (const system::Milliseconds spent = turn_so_far(); allowed && spent > *allowed && !game_.outcome())
    game_.spend(spent);
}

void GameSession::play(Move move) {
  if (!whole_) {
    game_.play(move, turn_so_far());
  } else if (whole_->moves()[game_.moves().size()].move == move) {
    show_ply(game_.moves().size() + 1);
    return;
  } else {
    branch(move, *whole_);
    whole_.reset();
  }
  start_turn();
}

void GameSession::require_last_position() const {
  if (is_looking_back()) throw InputError("an earlier position is shown; step to the end of the game first");
}

void GameSession::require_humans_turn() {
  check_clock();
  if (const std::optional<Outcome>& outcome = game_.outcome())
    throw InputError("the game is over: " + in_words(*outcome));
  if (is_machines_turn()) throw InputError("it is the engine's turn");
}

// If the game ended off the board, as by resignation, only that is taken back. Otherwise it goes back to before the
// last move that a person chose.
void GameSession::undo() {
  require_last_position();
  check_clock();
  if (is_machines_turn()) throw InputError("it is the engine's turn");
  const std::vector<PlayedMove>& moves = game_.moves();
  const std::optional<Outcome>& outcome = game_.outcome();
  std::size_t kept = moves.size();
  if (!outcome || outcome->is_on_the_board()) {
    if (kept == 0) throw InputError("there is no move to take back");
    const auto was_chosen = [&](std::size_t ply) {
      return moves[ply].move != Move::pass() &&
             (machines_[kWhite] == machines_[kBlack] || !machines_[game_.positions()[ply].turn()]);
    };
    do {
      --kept;
    } while (kept > 0 && !was_chosen(kept));
  }
  const auto is_annotated = [](const PlayedMove& played) { return !played.annotation.empty(); };
  if (kept < imported_plies_ || std::ranges::any_of(std::span(moves).subspan(kept), is_annotated))
    own_versions_.clear();
  imported_plies_ = std::min(imported_plies_, kept);
  game_.go_back_to(kept);
  start_turn();
}

void GameSession::flip() {
  require_last_position();
  require_humans_turn();
  if (machines_[kWhite] == machines_[kBlack]) throw InputError("there is no engine to change sides with");
  std::swap(machines_[kWhite], machines_[kBlack]);
}

void GameSession::resign() {
  require_last_position();
  require_humans_turn();
  game_.spend(turn_so_far());
  Clocks clocks = game_.clocks();
  clocks[game_.turn()] = game_.time_for_move().value_or(system::Milliseconds(0));
  game_.set_clocks(clocks);
  game_.forfeit(game_.turn(), Cause::kResignation);
}

void GameSession::off_the_clock(const std::function<void()>& work) {
  const auto start = now_();
  work();
  if (!is_looking_back()) turn_start_ += now_() - start;
}

}  // namespace antibase::game
