#include "game/referee/referee.h"

#include <fmt/format.h>

#include "core/input_error.h"
#include "core/notation.h"

namespace antibase::game {
namespace {

// An engine that answers within this time of its flag's fall was slow. One that does not has stalled.
constexpr system::Milliseconds kLateAnswer{1000};

}  // namespace

void Referee::forfeit_on_fault(Game& game, Color color, const Entrant& entrant, const std::function<void()>& work) {
  const auto lose = [&](Cause cause, const std::exception& error) {
    players_.erase(&entrant);
    if (game.outcome()) return;
    game.forfeit(color, cause);
    game.notes.set_tag("Fault", entrant.name + ": " + error.what());
  };
  try {
    work();
  } catch (const PlayerFault& fault) {
    lose(fault.cause(), fault);
  } catch (const std::runtime_error& error) {
    lose(Cause::kCrash, error);
  }
}

Game Referee::play(const Position& start, const Entrant& white, const Entrant& black) {
  Game game(start, {white.control, black.control});
  game.notes.set_tag("White", white.name);
  game.notes.set_tag("Black", black.name);
  searches_ = {};
  const std::array entrants{&white, &black};
  std::erase_if(players_, [&](const auto& player) { return player.first != &white && player.first != &black; });
  for (const Color color : kColors) {
    forfeit_on_fault(game, color, *entrants[color], [&] {
      std::unique_ptr<Player>& player = players_[entrants[color]];
      if (!player) player = start_player(*entrants[color], game.rules(), cancel_);
      player->start_game(game);
    });
  }
  while (!game.outcome()) {
    const Entrant& mover = *entrants[game.turn()];
    forfeit_on_fault(game, game.turn(), mover, [&] { play_move(game, mover); });
    if (game.outcome() || !rules_.adjudicate || game.position().halfmove_clock() != 0) continue;
    if (const std::optional<Result> result = rules_.adjudicate(game.position())) {
      game.end({winner_of(game.turn(), *result), Cause::kAdjudication});
    }
  }
  for (const Color color : kColors) {
    if (!players_.contains(entrants[color])) continue;
    forfeit_on_fault(game, color, *entrants[color], [&] {
      players_[entrants[color]]->end_game(game);
      if (!players_[entrants[color]]->can_play_again()) players_.erase(entrants[color]);
    });
  }
  return game;
}

void Referee::play_move(Game& game, const Entrant& entrant) {
  Player& player = *players_[&entrant];
  const std::optional<system::Milliseconds> allowed = game.time_for_move();
  player.ask_for_move(game);
  const system::SteadyClock::time_point asked = rules_.now();
  const std::optional<Reply> reply =
      player.await_move(system::deadline_in(allowed ? *allowed + entrant.margin + kLateAnswer : entrant.patience));
  const auto spent = std::chrono::round<system::Milliseconds>(rules_.now() - asked);
  if (!reply) throw PlayerFault(Cause::kStall, "it gave no move in " + seconds_text(spent) + " s");
  if (reply->move.empty()) {
    game.forfeit(game.turn(), Cause::kResignation);
    return;
  }
  Move move = Move::pass();
  try {
    move = parse_move(game.position(), reply->move);
  } catch (const InputError& error) {
    throw PlayerFault(Cause::kIllegalMove, error.what());
  }
  Searches& searches = searches_[game.turn()][count(game.position().men())];
  ++searches.all;
  searches.with_table_hits += reply->has_table_hits ? 1 : 0;
  searches.instant += !reply->has_table_hits && spent < Searches::kInstant ? 1 : 0;
  const bool forgiven = allowed && spent > *allowed && spent <= *allowed + entrant.margin;
  const system::Milliseconds charged = std::max(forgiven ? *allowed : spent, rules_.least_charge);
  Annotation annotation;
  annotation.comments = {fmt::format("{} {}s", reply->score_and_depth, seconds_text(spent))};
  if (!game.play(move, charged, std::move(annotation))) {
    game.notes.set_tag("Fault", fmt::format("{}: it was charged {} s, and had {}", entrant.name, seconds_text(charged),
                                            seconds_text(allowed.value_or(charged))));
  }
}

}  // namespace antibase::game
