// The running game, and the two ways in which `antibase play` talks.
#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "game/game_session.h"
#include "game/saves/save_file.h"
#include "tests/support/load_game.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

using std::chrono_literals::operator""s;

class Session : public testing::Test {
 protected:
  game::GameSession start(const Position& start, game::Machines machines) {
    const game::TimeControl minute = game::TimeControl::parse("60");
    return {game::Game(start, {minute, minute}), machines, [this] { return now_; }};
  }

  void wait(std::chrono::seconds time) { now_ += time; }

  void play(game::GameSession& session, std::string_view moves) {
    for (const std::string& move : split(moves, ' ')) {
      wait(1s);
      session.play(parse_move(session.game().position(), move));
    }
  }

 private:
  std::chrono::steady_clock::time_point now_;
};

TEST_F(Session, UndoTakesBackPairsAndClocksToTheStart) {
  game::GameSession session = start(start_position(kAntichess), {false, true});
  play(session, "e3 e6 a3 Bxa3");
  wait(9s);
  session.undo();
  EXPECT_EQ(session.game().moves().size(), 2);
  EXPECT_EQ(session.snapshot().clocks(), (game::Clocks{59s, 59s}));
  session.undo();
  EXPECT_EQ(session.snapshot().clocks(), (game::Clocks{60s, 60s}));
  EXPECT_TRUE(mentions(message_of<InputError>([&] { session.undo(); }), "no move to take back"));
}

TEST_F(Session, NoClockRunsDuringAHintAndEachStaysWithItsColourOnAFlip) {
  game::GameSession session = start(start_position(kAntichess), {false, true});
  wait(5s);
  session.off_the_clock([this] { wait(100s); });
  session.flip();
  EXPECT_TRUE(session.is_machines_turn());
  EXPECT_TRUE(mentions(message_of<InputError>([&] { session.flip(); }), "engine's turn"));
  play(session, "e3");
  EXPECT_EQ(session.snapshot().clocks(), (game::Clocks{54s, 60s}));
  EXPECT_EQ(session.snapshot().notes.machines, game::machine_as(kWhite));
}

TEST_F(Session, AFlagFallsUnseenAndALateMoveIsNotPlayed) {
  game::GameSession session = start(start_position(kAntichess), {false, false});
  wait(60s);
  play(session, "e3");
  EXPECT_EQ(session.game().outcome(), (Outcome{kBlack, Cause::kTime}));
  EXPECT_TRUE(session.game().moves().empty());
}

TEST_F(Session, UndoTakesBackOnePlyBetweenPeopleAndOnlyAResignationOrAFlag) {
  game::GameSession people = start(start_position(kAntichess), {false, false});
  play(people, "e3 e6 a3");
  people.undo();
  EXPECT_EQ(people.game().moves().size(), 2);
  game::GameSession session = start(start_position(kAntichess), {false, true});
  play(session, "e3 e6");
  for (const bool resigns : {true, false}) {
    wait(resigns ? 1s : 60s);
    if (resigns) session.resign();
    session.undo();
    EXPECT_FALSE(session.game().outcome());
    EXPECT_EQ(session.snapshot().clocks(), (game::Clocks{59s, 59s}));
  }
}

TEST_F(Session, NoClockRunsAndTheEngineWaitsWhileAnEarlierMoveIsShown) {
  game::GameSession session = start(start_position(kAntichess), {false, true});
  play(session, "e3 e6");
  wait(2s);
  session.show_ply(1);
  wait(100s);
  EXPECT_FALSE(session.is_machines_turn());
  EXPECT_EQ(session.whole_game().clocks(), (game::Clocks{57s, 59s}));
  session.show_ply(9);
  wait(1s);
  EXPECT_EQ(session.snapshot().clocks(), (game::Clocks{56s, 59s}));
}

TEST_F(Session, AFlagDrawsWhereTheOtherSideCannotWin) {
  const game::GameSession session = start(position_of("8/8/3N4/8/1n6/8/8/8 w"), {false, false});
  wait(61s);
  EXPECT_EQ(load_game(game::save_game(session.snapshot(), game::SaveFormat::kPgn)).game.outcome(),
            (Outcome{{}, Cause::kTime}));
}

TEST_F(Session, APassIsPlayedUnaskedAndUndoStepsOverIt) {
  game::GameSession session = start(position_of("8/8/8/p7/P7/4Q2K/8/5k2 b", "mit2007"), {false, false});
  play(session, "Kh2");
  EXPECT_EQ(session.game().moves().size(), 3);
  session.undo();
  EXPECT_EQ(to_fen(session.game().position()), "8/8/8/p7/P7/4Q2K/8/5k2 w - - 1 2");
}

class Play : public testing::Test {
 protected:
  Finished run(std::vector<std::string> arguments, std::string_view typed) const {
    arguments.insert(arguments.begin(), "play");
    return run_program(folder_, arguments, typed);
  }
  std::string script(std::string_view commands) const { return run({"--script", "--strength", "2"}, commands).output; }
  std::string file(std::string_view name) const { return folder_.path() / name; }
  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
};

TEST_F(Play, MovesMayBeTypedInAnyNotationAndAnIllegalOneGetsItsReason) {
  const Finished finished = run({"--white", "human", "--black", "human"}, "e2-e4\r\n\nd7d5\nNf3\nfrob\nexd5\nfen\n");
  EXPECT_TRUE(mentions(finished.errors, "you must capture: exd5"));
  EXPECT_TRUE(mentions(finished.errors, "type help"));
  EXPECT_TRUE(mentions(finished.output, "rnbqkbnr/ppp1pppp/8/3P4/8/8/PPPP1PPP/RNBQKBNR b"));
  EXPECT_FALSE(mentions(finished.output, "\x1B"));
}

TEST_F(Play, UndoReachesPastALoadAndABadFileKeepsTheGame) {
  run({"--rules", "mit2002", "--strength", "1", "--tc", "600"}, "a3\nsave " + file("my game") + "\n");
  EXPECT_TRUE(read_file(file("my game")).starts_with("white\n"));
  write_file(file("bad.txt"), "white\n1\n1\nrnbqkbnr\nppp?pppp\n");
  const Finished finished =
      run({file("my game")}, "load " + file("bad.txt") + "\nundo\nfen\nsave " + file("old.txt") + " --1994\n");
  EXPECT_TRUE(mentions(finished.errors, "bad.txt: line 5"));
  EXPECT_TRUE(mentions(finished.output, to_fen(start_position(rules_named("mit2002")))));
  EXPECT_TRUE(read_file(file("old.txt")).starts_with("B W "));
}

TEST_F(Play, AHintIsExactWhenTheTablesKnowAndAFlipHasTheEngineMove) {
  folder().build("KvR");
  const std::string output = run({"--fen", kLongWin}, "hint\nflip\n").output;
  EXPECT_TRUE(mentions(output, "Hint: Rf3 wins in 32 plies, by the tables."));
  EXPECT_TRUE(mentions(output, "Black plays Rf3."));
}

TEST_F(Play, TwoEnginesPlayToTheEnd) {
  const std::string output =
      run({"--white", "engine", "--black", "engine", "--strength", "1", "--board", "power-ups"}, "pgn\n").output;
  EXPECT_TRUE(load_game(output.substr(output.find("[Event"))).game.outcome());
}

TEST_F(Play, ProbeTakesASavedGameWithItsHistory) {
  folder().build("KvR");
  write_file(
      file("game.pgn"),
      "[Variant \"Antichess\"]\n[FEN \"8/8/8/8/8/8/2r5/K7 b\"]\n1... Rd2 Kb1 Rd3 Ka1 Rd4 Kb1 Rd3 Ka1 Rd4 Kb1 Rd3");
  EXPECT_TRUE(mentions(run_program(folder(), {"probe", file("game.pgn")}).output, "Ka1      b1a1   draw"));
  EXPECT_TRUE(
      mentions(run_program(folder(), {"probe", file("game.pgn"), "--rules", "suicide"}).errors, "KvR of suicide"));
  const std::string of_2002 = source_path("games/start-2002.txt");
  EXPECT_TRUE(mentions(run_program(folder(), {"probe", of_2002, "--rules", "losers"}).errors, "a game of mit2002"));
  EXPECT_TRUE(mentions(run_program(folder(), {"probe", file("none.xml")}).errors, "cannot be read"));
}

TEST_F(Play, TheScriptGivesEachReplyOfTheInterface) {
  EXPECT_EQ(
      script("QuitGame\nLoadGame " + file("none") +
             "\n# a remark\nStartNewGame human 20 human 0\nGetNextMove\nMakeNextMove\n"
             "MakeMove c2-c4 2\nGetTime white\nGetTime black\nIsLegalMove d7-d5\nIsLegalMove d7-d4\nMakeMove d7-d4 1\n"
             "MakeMove d7-d5\nMakeMove d7-d5 -1\nMakeMove d7-d5 9\nPrintAllMoves\nSaveGame " +
             file("game") + "\nMakeMove c4-d5 19\nPrintAllMoves\nLoadGame " + file("game") +
             "\nGetTime white\nQuitGame\nPrintBoard\n"),
      "Input error\nCorrupt file\nNew game started\nHuman turn\nPlease specify human "
      "move\nc2-c4\n18\nunlimited\nlegal\n"
      "illegal\nIllegal move\nInput error\nInput error\nd7-d5\nc4-d5\nGame saved\nc4-d5\nBlack Player has won\n"
      "Input error\nGame loaded\n18\nExiting game\n");
  EXPECT_EQ(load_game(read_file(file("game"))).format, game::SaveFormat::kXml);
}

TEST_F(Play, TheScriptsComputerNamesItsMoveBeforeItPlaysIt) {
  const std::string output = script(
      "StartNewGame computer 0 human 0\nMakeMove a2-a3 "
      "0\nMakeNextMove\nGetNextMove\nGetNextMove\nMakeNextMove\nPrintBoard\n");
  const std::vector<std::string> lines = split(output, '\n');
  EXPECT_EQ(lines.at(1), "First GetNextMove");
  EXPECT_EQ(lines.at(2), lines.at(3));
  EXPECT_TRUE(mentions(output, "<move side=\"white\" value=\"" + lines.at(2)));
}

}  // namespace
}  // namespace antibase
