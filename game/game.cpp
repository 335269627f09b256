#include "game/game.h"

#include <algorithm>

#include "core/legal_moves.h"

namespace antibase::game {

std::string GameNotes::tag(std::string_view name) const {
  const auto found = std::ranges::find_if(tags, [name](const auto& tag) { return tag.first == name; });
  return found != tags.end() ? found->second : "";
}

void GameNotes::set_tag(const std::string& name, const std::string& value) {
  const auto found = std::ranges::find_if(tags, [&name](const auto& tag) { return tag.first == name; });
  (found != tags.end() ? *found : tags.emplace_back(name, "")).second = value;
}

std::optional<system::Milliseconds> commented_clock(const PlayedMove& played) {
  std::optional<system::Milliseconds> clock;
  for (const std::string& comment : played.annotation.comments) {
    if (const std::optional<system::Milliseconds> time = clock_in_comment(comment)) clock = time;
  }
  return clock;
}

Game::Game(const Position& start, TimeControls controls, const std::optional<Clocks>& clocks)
    : positions_{start}, controls_(std::move(controls)), outcome_(outcome_of(positions_)) {
  set_clocks(clocks.value_or(Clocks{controls_[kWhite].first_time(), controls_[kBlack].first_time()}));
  start_clocks_ = clocks_;
}

bool Game::is_annotated() const {
  return !notes.comments.empty() ||
         std::ranges::any_of(moves_, [](const PlayedMove& played) { return !played.annotation.empty(); });
}

void Game::set_clocks(const Clocks& clocks) {
  for (const Color color : kColors) {
    clocks_[color] = is_timed(color) ? std::min(clocks[color], kLongestTime) : system::Milliseconds(0);
  }
}

void Game::give_clock(Color color, system::Milliseconds time) {
  controls_[color] = TimeControl::sudden_death(time);
  start_clocks_[color] = clocks_[color] = time;
  for (std::size_t ply = 0; ply < moves_.size(); ++ply) {
    moves_[ply].clocks[color] = time;
    if (positions_[ply].turn() == color) moves_[ply].shows_clock = false;
  }
}

Period Game::period(Color color) const {
  return controls_[color].period_after(static_cast<int>(moves_.size() + (color == start().turn() ? 1 : 0)) / 2);
}

std::optional<system::Milliseconds> Game::time_for_move() const {
  return is_timed(turn()) ? std::optional(clocks_[turn()] + period(turn()).increment) : std::nullopt;
}

bool Game::spend(system::Milliseconds spent) {
  const Color mover = turn();
  const std::optional<system::Milliseconds> allowed = time_for_move();
  if (!allowed) return true;
  if (spent > *allowed) {
    clocks_[mover] = system::Milliseconds(0);
    end(outcome_on_timeout(position()));
    return false;
  }
  // It goes below 0 if the increment is being spent.
  clocks_[mover] -= spent;
  if (controls_[opponent(mover)].hourglass) clocks_[opponent(mover)] += spent;
  return true;
}

bool Game::play(Move move, system::Milliseconds spent, Annotation annotation) {
  if (!spend(spent)) return false;
  const Color mover = turn();
  const Period ending = period(mover);
  Clocks clocks = clocks_;
  clocks[mover] += ending.increment;
  if (ending.moves == 1) clocks[mover] += controls_[mover].period_after(static_cast<int>(moves_.size() / 2) + 1).time;
  record({move, clocks, std::move(annotation)});
  return true;
}

void Game::record(PlayedMove move) {
  set_clocks(move.clocks);
  move.clocks = clocks_;
  positions_.push_back(position().after(move.move));
  moves_.push_back(std::move(move));
  judge_position();
}

// A game from another program may have gone on past a third repetition. Repetition then does not end it until after the
// next zeroing move.
void Game::judge_position() {
  outcome_ = outcome_of(positions_);
  if (!outcome_ || outcome_->cause != Cause::kRepetition) return;
  const int clock = position().halfmove_clock();
  for (int back = 1; back < std::min({static_cast<int>(positions_.size()), clock, kFiftyMovePlies}); ++back) {
    const std::optional<Outcome> earlier = outcome_of(std::span(positions_).first(positions_.size() - back));
    if (!earlier || earlier->cause != Cause::kRepetition) continue;
    outcome_ = clock >= kFiftyMovePlies ? std::optional(Outcome{{}, Cause::kFiftyMoves}) : std::nullopt;
    return;
  }
}

void Game::go_back_to(std::size_t plies) {
  const auto kept = static_cast<std::ptrdiff_t>(std::min(plies, moves_.size()));
  moves_.erase(moves_.begin() + kept, moves_.end());
  positions_.erase(positions_.begin() + kept + 1, positions_.end());
  clocks_ = clocks_at_last_move();
  judge_position();
}

Game game_through(std::span<const Position> positions, const TimeControls& controls) {
  Game game(positions.front(), controls);
  for (const Position& next : positions.subspan(1)) {
    const MoveList moves = legal_moves(game.position());
    const auto leads_there = [&](Move move) { return game.position().after(move).setup() == next.setup(); };
    game.record({.move = *std::ranges::find_if(moves, leads_there), .clocks = game.clocks(), .shows_clock = false});
  }
  return game;
}

}  // namespace antibase::game
