// The clocks, the ratings, and the referee against engines that misbehave.
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/fen.h"
#include "core/input_error.h"
#include "game/referee/tournament.h"
#include "tests/support/load_game.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

TEST(TimeControl, EveryFormReadsAndIsWrittenAsPgnHasIt) {
  for (const auto& [typed, written] : std::vector<std::pair<std::string, std::string>>{
           {"G/300", "300"},
           {"SD/300", "300"},
           {" 300 ", "300"},
           {"g/300+5", "300+5"},
           {"0.5+0.05", "0.5+0.05"},
           {"30/3600", "30/3600"},
           {"40/7200+10:20/3600+10:SD/1800+10", "40/7200+10:20/3600+10:1800+10"},
           {"H/90", "*90"},
           {"*180", "*180"},
           {"-", "-"},
           {"inf", "-"},
           {"Blitz", "180+2"},
           {"bullet", "60"},
           {"0+1", "0+1"}}) {
    EXPECT_EQ(game::TimeControl::parse(typed).text(), written);
    EXPECT_EQ(game::TimeControl::parse(written), game::TimeControl::parse(typed));
  }
  for (const char* const bad : {"", "0", "-5", "5:00", "x/60", "0/60", "60+", "1e9", "nan", "*", "999999999999"}) {
    EXPECT_TRUE(mentions(message_of<InputError>([bad] { game::TimeControl::parse(bad); }), "bad time control")) << bad;
  }
}

// The knights move to and fro, and each move takes the time given.
game::Game shuffle(std::string_view control, const std::vector<system::Milliseconds>& times) {
  game::Game game(start_position(kAntichess), {game::TimeControl::parse(control), game::TimeControl::parse(control)});
  const std::array<Move, 4> moves{{{square_at(6, 0), square_at(5, 2)},
                                   {square_at(6, 7), square_at(5, 5)},
                                   {square_at(5, 2), square_at(6, 0)},
                                   {square_at(5, 5), square_at(6, 7)}}};
  for (const system::Milliseconds time : times) game.play(moves[game.moves().size() % 4], time);
  return game;
}

TEST(Clocks, TheIncrementIsCreditedAsTheMoveStarts) {
  EXPECT_EQ(shuffle("10+2", {12s, 1s}).clocks(), (game::Clocks{0s, 11s}));
  EXPECT_EQ(shuffle("10+2", {12001ms}).outcome(), (Outcome{kBlack, Cause::kTime}));
}

TEST(Clocks, EachPeriodAddsItsTimeAndTheLastRepeats) {
  EXPECT_EQ(shuffle("2/60:1/30", {1s, 2s, 1s}).clocks(), (game::Clocks{88s, 58s}));
  EXPECT_EQ(shuffle("2/60:1/30", {1s, 2s, 1s, 2s, 1s, 2s, 1s}).clocks(), (game::Clocks{146s, 114s}));
  EXPECT_EQ(shuffle("1/60:SD/30", {1s, 2s, 1s, 2s, 1s}).clocks(), (game::Clocks{87s, 86s}));
}

TEST(Clocks, AnHourglassGivesOneSideWhatTheOtherUses) {
  EXPECT_EQ(shuffle("*90", {10s, 3s}).clocks(), (game::Clocks{83s, 97s}));
}

TEST(Clocks, ARepetitionDrawsWithoutAClaimAndUndoRestoresBothClocks) {
  game::Game game = shuffle("60", std::vector<system::Milliseconds>(8, 1s));
  EXPECT_EQ(game.outcome(), (Outcome{{}, Cause::kRepetition}));
  game.go_back_to(3);
  EXPECT_FALSE(game.outcome());
  EXPECT_EQ(game.clocks(), (game::Clocks{58s, 59s}));
}

// The figures are worked by hand from the formulas.
TEST(Rating, EloAndItsIntervalComeFromThePairs) {
  const game::Rating rating = game::rating_of({10, 20, 100, 40, 30}).value_or(game::Rating{});
  EXPECT_DOUBLE_EQ(rating.score, 0.575);
  EXPECT_NEAR(rating.elo, 52.5, 0.1);
  EXPECT_NEAR(rating.least_elo, 27.9, 0.1);
  EXPECT_NEAR(rating.most_elo, 77.6, 0.1);
  EXPECT_FALSE(game::rating_of({}));
}

TEST(Rating, TheSequentialTestDecidesEachWayOnlyWithEvidence) {
  const game::Sprt sprt{0, 10};
  EXPECT_NEAR(sprt.upper_bound(), 2.944, 0.001);
  EXPECT_NEAR(sprt.log_likelihood_ratio({10, 20, 100, 40, 30}), 3.08, 0.02);
  EXPECT_EQ(sprt.decide({10, 20, 100, 40, 30}), game::Sprt::Decision::kElo1);
  EXPECT_EQ(sprt.decide({30, 40, 100, 20, 10}), game::Sprt::Decision::kElo0);
  EXPECT_EQ(sprt.decide({0, 0, 0, 0, 3}), game::Sprt::Decision::kOpen);
}

class Match : public testing::Test {
 protected:
  // An engine that greets properly, and answers `go` with these shell commands.
  std::vector<std::string> scripted(const std::string& on_go) const {
    const std::filesystem::path script = folder_.path() / "engine.sh";
    write_file(script,
               "while read -r word rest; do case $word in\n"
               "uci) echo 'option name UCI_Variant type combo default antichess var antichess'; echo uciok;;\n"
               "isready) echo readyok;;\ngo) " +
                   on_go + ";;\nesac; done\n");
    return {"name=bad", "cmd=sh", "arg=" + script.string()};
  }

  std::vector<std::string> arguments(const std::vector<std::string>& first,
                                     const std::vector<std::string>& more) const {
    std::vector<std::string> words{"match", "--json", "--pgn", pgn_path(), "--engine"};
    words.insert(words.end(), first.begin(), first.end());
    words.insert(words.end(), {"--engine", "name=good", "depth=2", "tc=inf", "option.Hash=1"});
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  // By name.
  std::map<std::string, nlohmann::json> play(const std::vector<std::string>& first,
                                             const std::vector<std::string>& more) {
    const Finished finished = run_program(folder_, arguments(first, more));
    EXPECT_EQ(finished.status, 0) << finished.errors;
    const nlohmann::json results = nlohmann::json::parse(finished.output);
    std::map<std::string, nlohmann::json> standings;
    for (const nlohmann::json& entry : results["standings"]) standings[entry["name"]] = entry;
    return standings;
  }

  std::string pgn_path() const { return folder_.path() / "games.pgn"; }
  std::string pgn() const { return read_file(pgn_path()); }
  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
};

TEST_F(Match, ACrashLosesTheGameAndTheMatchGoesOn) {
  auto standings = play(scripted("exit 3"), {"--games", "4"});
  EXPECT_EQ(standings["bad"]["faults"]["crash"], 4);
  EXPECT_EQ(standings["good"]["points"], 12);
  EXPECT_TRUE(mentions(pgn(), "[Termination \"abandoned\"]"));
}

TEST_F(Match, AHangLosesTheGameEvenIfItKeepsTalking) {
  EXPECT_EQ(play(scripted("sleep 1000"), {"--tc", "0.05"})["bad"]["faults"]["stall"], 2);
  EXPECT_EQ(play(scripted("yes info depth 1"), {"--tc", "0.05"})["bad"]["faults"]["stall"], 2);
}

TEST_F(Match, ASlowMoveLosesOnTimeAndAFastOneIsChargedTheLeast) {
  const std::string script = scripted("echo bestmove a1b2").back().substr(std::strlen("arg="));
  const game::Entrant entrant{.command = {"sh", script}, .control = game::TimeControl::parse("600")};
  // The referee's clock shows that the move took this long, however long it took.
  const auto game_with = [&](system::Milliseconds taken, system::Milliseconds least_charge) {
    const game::RefereeRules rules{.least_charge = least_charge,
                                   .now = [taken, now = system::Deadline()]() mutable { return now += taken; }};
    return game::Referee(rules, nullptr).play(position_of("8/8/8/8/8/8/1r6/K7 w"), entrant, entrant);
  };
  EXPECT_EQ(game_with(600s, 0s).outcome(), (Outcome{kBlack, Cause::kNothingLeft}));
  EXPECT_EQ(game_with(600'001ms, 0s).outcome(), (Outcome{kBlack, Cause::kTime}));
  EXPECT_EQ(game_with(5ms, 1s).clocks()[kWhite], 599s);
  EXPECT_EQ(game_with(5ms, 601s).outcome(), (Outcome{kBlack, Cause::kTime}));
}

TEST_F(Match, ASecondMayBeChargedForEachMove) {
  write_file(folder().path() / "start.epd",
             "\xEF\xBB\xBF# White has one move\r\n\r\n8/8/8/8/8/8/1r6/K7 w - - id \"x\";\r\n");
  // With its margin, no move is late by the time that it really takes.
  std::vector<std::string> engine = scripted("echo bestmove a1b2");
  engine.emplace_back("margin=600");
  const std::vector<std::string> options{"--openings", folder().path() / "start.epd", "--tc", "0.9"};
  EXPECT_EQ(play(engine, options)["bad"]["faults"]["time"], 0);
  std::vector<std::string> charged = options;
  charged.emplace_back("--charge-second");
  EXPECT_EQ(play(engine, charged)["bad"]["faults"]["time"], 1);
  for (const auto& [seconds, losses] : {std::pair("0.9", 0), {"0.901", 1}}) {
    charged.back() = std::string("--least-charge=") + seconds;
    EXPECT_EQ(play(engine, charged)["bad"]["faults"]["time"], losses);
  }
}

TEST_F(Match, AnIllegalMoveDisqualifies) {
  auto standings = play(scripted("echo bestmove a1a1k"), {"--games", "4", "--threads", "1"});
  EXPECT_EQ(standings["bad"]["disqualified"], true);
  EXPECT_EQ(standings["bad"]["faults"]["illegal"], 1);
  EXPECT_EQ(standings["bad"]["losses"], 4);
  EXPECT_TRUE(mentions(pgn(), "disqualified in an earlier game"));
}

TEST_F(Match, ItCountsTheSearchesThatHadTableHits) {
  folder().build("KvR");
  const std::filesystem::path openings = folder().path() / "openings.epd";
  write_file(openings, kLongWin);
  auto standings = play({"name=bare", "depth=2", "tc=inf", "option.TablePath=<empty>"}, {"--openings", openings});
  const nlohmann::json good = standings["good"]["searches"].at(0);
  const nlohmann::json bare = standings["bare"]["searches"].at(0);
  EXPECT_EQ(good["men"], 2);
  EXPECT_GT(good["with_table_hits"], 0);
  EXPECT_GT(bare["all"], 0);
  EXPECT_EQ(bare["with_table_hits"], 0);
}

TEST_F(Match, ARoundRobinOfBothProtocolsPlaysEachOpeningWithBothColours) {
  auto standings = play({"name=x \"1\"", "proto=xboard", "depth=2"},
                        {"--engine", "name=third", "nodes=500", "--tc", "inf", "--rules", "mit2007", "--power-ups", "1",
                         "--holes", "1", "--games", "4", "--each", "option.Hash=1"});
  ASSERT_EQ(standings.size(), 3);
  for (auto& [name, standing] : standings) {
    EXPECT_EQ(int{standing["wins"]} + int{standing["draws"]} + int{standing["losses"]}, 8) << name;
    EXPECT_EQ(standing["points"], (3 * int{standing["wins"]}) + int{standing["draws"]});
    for (const nlohmann::json& faults : standing["faults"]) EXPECT_EQ(faults, 0) << name;
  }
  std::map<std::string, int> starts;
  for (const std::string& line : split(pgn(), '\n'))
    starts[line] += line.starts_with("[FEN") && mentions(line, "*") && mentions(line, "S") ? 1 : 0;
  EXPECT_EQ(std::ranges::count_if(starts, [](const auto& start) { return start.second == 6; }), 2);
  EXPECT_TRUE(mentions(pgn(), R"([White "x \"1\""])"));
}

TEST_F(Match, TheTablesMayAdjudicate) {
  folder().build("KvR");
  write_file(folder().path() / "start.epd", "8/8/8/3n4/3K4/8/8/5r2 w\n");
  play({"depth=1"}, {"--openings", folder().path() / "start.epd", "--adjudicate"});
  EXPECT_TRUE(mentions(pgn(), "[Result \"0-1\"]"));
  EXPECT_TRUE(mentions(pgn(), "[Termination \"adjudication\"]"));
  EXPECT_FALSE(mentions(pgn(), "1... "));
}

TEST_F(Match, TheSequentialTestEndsALopsidedMatchEarly) {
  EXPECT_LT(play(scripted("exit"), {"--games", "1000", "--sprt", "0,50"})["good"]["wins"], 100);
}

TEST_F(Match, ADecisionStandsWhateverTheGamesUnderWayDo) {
  // Every pair is even, and the first is held back until the test has decided.
  const std::string script = scripted("exit").back().substr(std::strlen("arg="));
  game::Tournament tournament{.rounds = 1000, .games_at_once = 3, .sprt = game::Sprt{0, 50}};
  tournament.entrants = {{.name = "one", .command = {"sh", script}, .depth = 1},
                         {.name = "two", .command = {"sh", script}, .depth = 1}};
  std::atomic<bool> decided = false;
  tournament.opening = [&](int round) {
    if (round == 0) decided.wait(false);
    return position_of("8/8/8/8/8/8/8/K7 w");
  };
  std::optional<game::PairCounts> deciding;
  const auto watch = [&](const game::Game& /*game*/, const std::vector<game::Standing>& standings) {
    if (!deciding && tournament.sprt->decide(standings[0].pairs) != game::Sprt::Decision::kOpen)
      deciding = standings[0].pairs;
    decided = deciding.has_value();
    decided.notify_all();
  };
  std::atomic<bool> cancel = false;
  const game::Standing first = game::play_tournament(tournament, watch, cancel)[0];
  EXPECT_EQ(first.tested_pairs(), deciding);
  EXPECT_EQ(first.pairs[2], first.tested_pairs()[2] + 1);
}

TEST_F(Match, AFullDiskLeavesOnlyWholeGames) {
  const std::vector<std::string> words = arguments({"depth=1"}, {"--games", "40", "--threads", "1"});
  const Finished cut = Process(folder(), words, "", 6000).wait();
  EXPECT_EQ(cut.status, 1);
  EXPECT_TRUE(mentions(cut.output, "standings"));
  const std::size_t kept = games_in(pgn()).size();
  EXPECT_TRUE(pgn().ends_with("\n\n"));
  play({"depth=1"}, {});
  const std::vector<game::SavedGame> games = games_in(pgn());
  ASSERT_EQ(games.size(), kept + 2);
  for (std::size_t number = 1; number <= games.size(); ++number)
    EXPECT_TRUE(games.at(number - 1).load({}).game.outcome());
}

TEST_F(Match, AnEscapeInANameReachesNoTerminal) {
  const Finished finished =
      run_program(folder(), {"match", "--engine", "name=a\x1B[31m\xC2\x9B", "--engine", "name=b", "--each", "depth=1",
                             "--pgn", pgn_path(), "--openings", source_path("games/two-games.pgn")});
  EXPECT_TRUE(mentions(finished.output, "a\\x1b[31m\\x9b"));
  EXPECT_FALSE(mentions(finished.output + finished.errors + pgn(), "\x1B"));
}

TEST_F(Match, TheRefereeFollowsTheXBoardProtocol) {
  const std::string heard = folder().path() / "heard";
  const auto game_with = [&](const std::string& on_go) {
    write_file(folder().path() / "x.sh", "while read -r word rest; do echo $word $rest >>" + heard +
                                             "; case $word in\n"
                                             "protover) echo 'feature variants=\"giveaway\" setboard=1 sigint=1 "
                                             "colors=0 novel=1 reuse=0 done=1';;\ngo) " +
                                             on_go + ";;\nesac; done\n");
    const game::Entrant entrant{.command = {"sh", folder().path() / "x.sh"}, .speaks_xboard = true};
    const game::RefereeRules rules;
    return game::Referee(rules, nullptr).play(position_of("8/8/8/8/8/8/1r6/K7 w"), entrant, entrant).outcome();
  };
  for (const char* const move : {"move a1b2", "1. ... a1b2", "1 ... Kxb2"}) {
    EXPECT_EQ(game_with(std::string("echo '1. h2h3'; echo '") + move + "'"), (Outcome{kBlack, Cause::kNothingLeft}))
        << move;
  }
  for (const char* const words :
       {"resign", "White resigns", "computer resigns", "0-1 {White resigns}", "opponent mates"}) {
    EXPECT_EQ(game_with(std::string("echo '") + words + "'"), (Outcome{kBlack, Cause::kResignation})) << words;
  }
  for (const char* const answer : {"rejected sigint", "accepted colors", "rejected novel", "accepted reuse"}) {
    EXPECT_TRUE(mentions(read_file(heard), answer));
  }
}

TEST_F(Match, CtrlCKeepsTheFinishedGamesAndPrintsTheStandings) {
  Process match(folder(), arguments({"depth=1"}, {"--games", "100000"}));
  while (!std::filesystem::exists(pgn_path()) || pgn().empty()) std::this_thread::sleep_for(10ms);
  match.send(SIGINT);
  const Finished finished = match.wait();
  EXPECT_EQ(finished.status, 128 + SIGINT);
  EXPECT_TRUE(mentions(finished.output, "standings"));
  EXPECT_TRUE(pgn().ends_with("\n\n"));
}

TEST_F(Match, WhatCannotBePlayedIsRefusedBeforeAnyGame) {
  using Arguments = std::vector<std::string>;
  for (const auto& [engine, more, cause] : std::vector<std::tuple<Arguments, Arguments, std::string>>{
           {{"no-such-engine"}, {}, "cannot be started"},
           {scripted("exit"), {"--rules", "losers"}, "does not list losers"},
           {{"option.Hush=1"}, {}, "no option"},
           {{"option.Hash=0"}, {}, "Hash must be"},
           {{"colour=red"}, {}, "no setting"},
           {{"tc=inf"}, {}, "needs depth="},
           {{"depth=1"}, {"--games", "3"}, "must be even"},
           {{"depth=1"}, {"--sprt", "5,0"}, "ELO0"},
           {{"depth=1"}, {"--endings", "8-5"}, "--endings"},
           {{"depth=1"}, {"--power-ups", "9"}, "do not fit"},
           {{"depth=1"}, {"--openings", "/nowhere"}, "cannot be read"}}) {
    const Finished finished = run_program(folder(), arguments(engine, more));
    EXPECT_EQ(finished.status, 2) << cause;
    EXPECT_TRUE(mentions(finished.errors, cause));
  }
}

}  // namespace
}  // namespace antibase
