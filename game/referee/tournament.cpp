#include "game/referee/tournament.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <mutex>

#include "core/input_error.h"
#include "system/parallel.h"
#include "system/process.h"

namespace antibase::game {
namespace {

class TournamentRun {
 public:
  TournamentRun(const Tournament& tournament, const GameObserver& observer, std::atomic<bool>& cancel)
      : tournament_(tournament), observer_(observer), cancel_(cancel), standings_(tournament.entrants.size()) {
    for (std::size_t first = 0; first < standings_.size(); ++first) {
      for (std::size_t second = first + 1; second < standings_.size(); ++second) pairings_.push_back({first, second});
    }
  }

  std::vector<Standing> run() {
    const auto boards = static_cast<int>(std::min<std::int64_t>(tournament_.games_at_once, tournament_.games()));
    system::parallel_for(boards, boards, [this](std::size_t /*board*/, int /*thread*/) { run_board(); });
    return standings_;
  }

 private:
  using Pairing = std::array<std::size_t, 2>;

  void run_board() try {
    Referee referee(tournament_.referee, &cancel_);
    while (const std::optional<std::int64_t> number = next_game()) {
      const auto round = static_cast<int>(*number / 2 / std::ssize(pairings_));
      Pairing sides = pairings_[*number / 2 % pairings_.size()];
      if (*number % 2 == 1) std::swap(sides[kWhite], sides[kBlack]);
      const Position start = tournament_.opening(round);
      const std::optional<Game> unplayed = forfeited(start, sides);
      Game game = unplayed
                      ? *unplayed
                      : referee.play(start, tournament_.entrants[sides[kWhite]], tournament_.entrants[sides[kBlack]]);
      game.notes.set_tag("Event", standings_.size() == 2 ? "Antibase match" : "Antibase round robin");
      game.notes.set_tag("Date", fmt::format("{:%Y.%m.%d}", system::local_time()));
      game.notes.set_tag("Round", fmt::format("{}.{}", round + 1, (*number % (2 * pairings_.size())) + 1));
      const std::scoped_lock lock(mutex_);
      score(*number / 2, sides, game.outcome().value_or(Outcome{}), /*played=*/!unplayed);
      if (!unplayed) add_searches(referee, sides);
      observer_(game, standings_);
    }
  } catch (const system::Cancelled&) {
    return;
  } catch (...) {
    cancel_ = true;
    throw;
  }

  // After the sequential test has decided, the second game of a pair is still played.
  std::optional<std::int64_t> next_game() {
    const std::scoped_lock lock(mutex_);
    const bool decided = standings_[0].deciding_pairs.has_value();
    if (cancel_ || started_ == tournament_.games() || (decided && started_ % 2 == 0)) return std::nullopt;
    return started_++;
  }

  // The forfeited game, if exactly one side is disqualified. Two disqualified engines play each other as usual.
  std::optional<Game> forfeited(const Position& start, const Pairing& sides) {
    const std::scoped_lock lock(mutex_);
    if (standings_[sides[kWhite]].disqualified() == standings_[sides[kBlack]].disqualified()) return std::nullopt;
    const Color loser = standings_[sides[kWhite]].disqualified() ? kWhite : kBlack;
    Game game(start);
    for (const Color color : kColors)
      game.notes.set_tag(std::string(color_name(color)), tournament_.entrants[sides[color]].name);
    game.notes.set_tag("Fault", tournament_.entrants[sides[loser]].name + ": it was disqualified in an earlier game");
    game.forfeit(loser, Cause::kIllegalMove);
    return game;
  }

  void score(std::int64_t pair, const Pairing& sides, const Outcome& outcome, bool played) {
    const auto first_game = open_pairs_.find(pair);
    std::array<int, 2> halves{1, 1};
    for (const Color color : kColors) {
      Standing& standing = standings_[sides[color]];
      if (outcome.winner) halves[color] = outcome.winner == color ? 2 : 0;
      ++*std::array{&standing.losses, &standing.draws, &standing.wins}[halves[color]];
      const bool at_fault = outcome.cause >= Cause::kTime && outcome.cause <= Cause::kStall && halves[color] == 0;
      if (at_fault && played) ++standing.faults[outcome.cause];
      if (first_game != open_pairs_.end()) ++standing.pairs[halves[color] + first_game->second[opponent(color)]];
    }
    if (open_pairs_.erase(pair) == 0) open_pairs_[pair] = halves;
    Standing& tested = standings_[0];
    if (tournament_.sprt && tournament_.sprt->decide(tested.tested_pairs()) != Sprt::Decision::kOpen) {
      tested.deciding_pairs = tested.tested_pairs();
    }
  }

  void add_searches(const Referee& referee, const Pairing& sides) {
    for (const Color color : kColors) {
      for (const auto& [men, searches] : referee.searches(color)) {
        Searches& sum = standings_[sides[color]].searches[men];
        sum.all += searches.all;
        sum.with_table_hits += searches.with_table_hits;
        sum.instant += searches.instant;
      }
    }
  }

  const Tournament& tournament_;
  const GameObserver& observer_;
  std::atomic<bool>& cancel_;
  std::vector<Pairing> pairings_;

  std::mutex mutex_;
  std::int64_t started_ = 0;
  std::vector<Standing> standings_;
  std::map<std::int64_t, std::array<int, 2>> open_pairs_;  // each colour's half points in the game that is over
};

}  // namespace

std::vector<Standing> play_tournament(const Tournament& tournament, const GameObserver& observer,
                                      std::atomic<bool>& cancel) {
  for (const Entrant& entrant : tournament.entrants) {
    try {
      start_player(entrant, *tournament.rules, &cancel);
    } catch (const system::Cancelled&) {
      break;
    } catch (const std::runtime_error& error) {
      throw InputError(fmt::format("{} ({}) cannot play: {}", entrant.name, quote(entrant.command[0]), error.what()));
    }
  }
  return TournamentRun(tournament, observer, cancel).run();
}

}  // namespace antibase::game
