// antibase match
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "analysis/proved_result.h"
#include "app/match/options.h"
#include "app/output.h"
#include "core/input_error.h"
#include "core/words.h"
#include "game/referee/tournament.h"
#include "game/saves/save_file.h"
#include "probe/folder.h"
#include "probe/verdict.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

constexpr std::array<std::pair<Cause, const char*>, 4> kFaultNames{
    {{Cause::kTime, "time"}, {Cause::kIllegalMove, "illegal"}, {Cause::kCrash, "crash"}, {Cause::kStall, "stall"}}};

std::vector<std::size_t> ranking(const std::vector<game::Standing>& standings) {
  std::vector<std::size_t> order(standings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t one) {
    return std::tuple(standings[one].disqualified(), -standings[one].points(), -standings[one].wins, one);
  });
  return order;
}

int faults_of(const game::Standing& standing, Cause cause) {
  return standing.faults.contains(cause) ? standing.faults.at(cause) : 0;
}

std::string_view decision_name(game::Sprt::Decision decision) {
  return std::array{"open", "H0", "H1"}[static_cast<int>(decision)];
}

std::string standings_text(const game::Tournament& tournament, const std::vector<game::Standing>& standings) {
  std::size_t width = 6;
  for (const game::Entrant& entrant : tournament.entrants) width = std::max(width, printable(entrant.name).size());
  const auto row = [width](std::string_view name, const auto&... cells) {
    std::string line = fmt::format("{:<{}}", printable(name), width) +
                       fmt::format("{:>8}{:>7}{:>7}{:>7}{:>8}{:>7}  {:<16}{}", cells...);
    return line.erase(line.find_last_not_of(' ') + 1) + '\n';
  };
  std::string text = row("engine", "points", "won", "drawn", "lost", "score", "Elo", "95% interval", "faults");
  for (const std::size_t one : ranking(standings)) {
    const game::Standing& standing = standings[one];
    const std::optional<game::Rating> rating = game::rating_of(standing.pairs);
    std::vector<std::string> faults;
    for (const auto& [cause, name] : kFaultNames) {
      if (faults_of(standing, cause) > 0) faults.push_back(fmt::format("{} {}", name, faults_of(standing, cause)));
    }
    if (standing.disqualified()) faults.emplace_back("disqualified");
    text += row(tournament.entrants[one].name, standing.points(), standing.wins, standing.draws, standing.losses,
                rating ? fmt::format("{:.1f}%", 100 * rating->score) : "-",
                rating ? fmt::format("{:+.0f}", rating->elo) : "-",
                rating ? fmt::format("{:+.0f} to {:+.0f}", rating->least_elo, rating->most_elo) : "-",
                faults.empty() ? "none" : fmt::to_string(fmt::join(faults, ", ")));
  }
  if (const std::optional<game::Sprt>& sprt = tournament.sprt) {
    text +=
        fmt::format("SPRT of {:g} against {:g} Elo: log-likelihood ratio {:.2f}, between {:.2f} and {:.2f}: {}\n",
                    sprt->elo1, sprt->elo0, sprt->log_likelihood_ratio(standings[0].tested_pairs()),
                    sprt->lower_bound(), sprt->upper_bound(), decision_name(sprt->decide(standings[0].tested_pairs())));
  }
  return text;
}

// An infinite Elo is written as null, because JSON has no infinity.
Json standings_json(const game::Tournament& tournament, const std::vector<game::Standing>& standings) {
  Json json{{"rules", tournament.rules->name}, {"standings", Json::array()}};
  for (const std::size_t one : ranking(standings)) {
    const game::Standing& standing = standings[one];
    const game::Rating rating = game::rating_of(standing.pairs).value_or(game::Rating{NAN, NAN, NAN, NAN});
    Json entry{{"name", tournament.entrants[one].name},
               {"points", standing.points()},
               {"wins", standing.wins},
               {"draws", standing.draws},
               {"losses", standing.losses},
               {"pairs", standing.pairs},
               {"score", rating.score},
               {"elo", rating.elo},
               {"least_elo", rating.least_elo},
               {"most_elo", rating.most_elo},
               {"disqualified", standing.disqualified()}};
    for (const auto& [cause, name] : kFaultNames) entry["faults"][name] = faults_of(standing, cause);
    entry["searches"] = Json::array();
    for (const auto& [men, searches] : standing.searches)
      entry["searches"].push_back({{"men", men},
                                   {"all", searches.all},
                                   {"with_table_hits", searches.with_table_hits},
                                   {"instant_without", searches.instant}});
    json["standings"].push_back(entry);
  }
  if (const std::optional<game::Sprt>& sprt = tournament.sprt) {
    json["sprt"] = {{"llr", sprt->log_likelihood_ratio(standings[0].tested_pairs())},
                    {"decision", decision_name(sprt->decide(standings[0].tested_pairs()))}};
  }
  return json;
}

std::function<std::optional<Result>(const Position&)> adjudicator(const Settings& settings) {
  if (probe::boards_in(settings.folders(), settings.rules()).empty()) {
    throw std::runtime_error(
        fmt::format("--adjudicate needs tables; build some with: antibase generate --men 4 --rules {}{}",
                    settings.rules().name, settings.folder_argument()));
  }
  const auto store = std::make_shared<probe::TableStore>(settings.folders(), cache_bytes());
  return [store](const Position& position) -> std::optional<Result> {
    const std::optional<probe::Wdl> category = probe::category_of(*store, position);
    if (!category) return std::nullopt;
    return analysis::result_at_clock(*category);
  };
}

game::Tournament tournament_of(const Settings& settings, const MatchOptions& options) {
  if (options.games % 2 != 0) throw InputError("--games must be even, since each opening is played with both colours");
  game::Tournament tournament{&settings.rules(), entrants_of(options), options.games / 2, settings.threads()};
  if (options.sprt) {
    if (tournament.entrants.size() != 2) throw InputError("--sprt is for a match of two engines");
    tournament.sprt = sprt_of(*options.sprt);
  }
  tournament.referee.least_charge = system::time_of(options.least_charge_seconds);
  if (options.adjudicate) tournament.referee.adjudicate = adjudicator(settings);
  tournament.opening = openings_of(settings, options);
  return tournament;
}

}  // namespace

ExitStatus run_match(const Settings& settings, const MatchOptions& options) {
  const game::Tournament tournament = tournament_of(settings, options);
  std::optional<game::PgnLog> pgn;
  std::string write_error;
  if (options.pgn) pgn.emplace(*options.pgn);
  std::int64_t played = 0;
  const auto report = [&](const game::Game& game, const std::vector<game::Standing>& standings) {
    try {
      if (pgn) pgn->add(game);
    } catch (const std::runtime_error& error) {
      write_error = error.what();
      system::SignalTrap::stop_flag() = true;
    }
    const std::string fault = game.notes.tag("Fault");
    inform(fmt::format("{}/{}  {} - {}  {}  {}{}", ++played, tournament.games(), game.notes.tag("White"),
                       game.notes.tag("Black"), result_text(game.outcome()),
                       in_words(game.outcome().value_or(Outcome{})), fault.empty() ? "" : " (" + fault + ")"));
    if (played % std::max<std::int64_t>(10, tournament.games() / tournament.rounds) != 0 ||
        played == tournament.games())
      return;
    const std::string table = standings_text(tournament, standings);
    for (const std::string_view line : split_words(table, "\n")) inform(line);
  };
  const system::SignalTrap trap;
  const std::vector<game::Standing> standings =
      game::play_tournament(tournament, report, system::SignalTrap::stop_flag());
  if (settings.json) {
    print_json(standings_json(tournament, standings));
  } else {
    print(standings_text(tournament, standings));
  }
  flush_output();
  if (!write_error.empty()) throw std::runtime_error(write_error + "; it holds only whole games");
  system::SignalTrap::check("the standings are those of the finished games");
  return ExitStatus::kDone;
}

}  // namespace antibase::app
