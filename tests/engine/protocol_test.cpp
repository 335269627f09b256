// Talks to antibase-engine as a GUI would.
#include <fstream>
#include <thread>

#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/words.h"
#include "system/child_process.h"
#include "system/machine.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::engine {
namespace {

class Gui : public testing::Test {
 protected:
  // Returns all that the engine says, up to and including a line that starts with `last`.
  std::string ask(std::string_view commands, std::string_view last) {
    const system::Deadline deadline = system::deadline_in(std::chrono::minutes(2));
    if (!commands.empty() && !engine_.write_line(commands, deadline)) throw std::runtime_error("it reads no input");
    std::string heard;
    while (const std::optional<std::string> line = engine_.read_line(deadline)) {
      heard += *line + '\n';
      last_line_ = *line;
      if (line->starts_with(last)) return heard;
    }
    throw std::runtime_error("no " + std::string(last) + " came after " + heard);
  }

  std::string word_of_last_line(std::size_t number) const { return std::string(split_words(last_line_).at(number)); }

  // Throws unless it is legal.
  Move move_in(const Position& position) const { return parse_move(position, word_of_last_line(1)); }

  // Repeats a search, while tables are built in the background, until the engine's output is accepted.
  std::string search_until(const std::function<bool(const std::string&)>& will_do) {
    const system::Deadline deadline = system::deadline_in(std::chrono::minutes(2));
    std::string said;
    while (!will_do(said = ask("go depth 2", "bestmove"))) {
      if (system::SteadyClock::now() > deadline) throw std::runtime_error("it still says " + said);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return said;
  }

  const Folder& usual_folder() const { return folder_; }
  const Folder& temporary_folder() const { return temporary_; }

 private:
  static system::ChildProcess start_with(const Folder& usual, const Folder& temporary) {
    const std::string own_temporary = system::path_text(std::filesystem::temp_directory_path());
    const auto set_temporary = [](const std::string& name) {
      for (const char* const variable : {"TMPDIR", "TMP"}) set_environment_variable(variable, name);
    };
    set_environment_variable("ANTIBASE_DIR", usual.name());
    set_temporary(temporary.name());
    const std::shared_ptr<void> restore(nullptr, [&](void* /*nothing*/) { set_temporary(own_temporary); });
    return system::ChildProcess({ANTIBASE_ENGINE});
  }

  Folder folder_;
  Folder temporary_;
  system::ChildProcess engine_ = start_with(folder_, temporary_);
  std::string last_line_;
};

using Uci = Gui;
using XBoard = Gui;

TEST_F(Uci, ItDeclaresTheOptionsThatBotsSet) {
  const std::string options = ask("uci", "uciok");
  for (const char* const name : {"UCI_Variant", "Threads", "Hash", "Move Overhead", "Ponder", "MultiPV", "UCI_ShowWDL",
                                 "TablePath", "SyzygyPath", "Contempt", "BuildTables", "BuildMemory", "BuildDisk"}) {
    EXPECT_TRUE(mentions(options, std::string("option name ") + name + " type "));
  }
  for (const Rules& rules : kRuleSets) EXPECT_TRUE(mentions(options, " var " + std::string(rules.name)));
}

TEST_F(Uci, BadInputIsNamedAndNeverEndsIt) {
  for (const auto& [command, complaint] :
       std::vector<std::pair<std::string, std::string>>{{"frobnicate", "unknown command"},
                                                        {"setoption name Hash value -1", "Hash must be a whole number"},
                                                        {"setoption name Colour value red", "no option"},
                                                        {"setoption name UCI_Variant value chess", "unknown rule set"},
                                                        {"setoption", "write setoption name"},
                                                        {"position", "needs startpos"},
                                                        {"position startpos moves e2e4 d7d5 a2a3", "you must capture"},
                                                        {"position fen " + std::string(200'000, '8'), "at most"},
                                                        {"position fen 8/8/8/8/8/8/8 w", "ranks"}}) {
    EXPECT_TRUE(mentions(ask(command + "\nisready", "readyok"), complaint));
  }
  EXPECT_TRUE(mentions(ask("go depth 1", "bestmove"), "bestmove (none)"));
  EXPECT_TRUE(mentions(ask("position startpos\r\ngo depth x", "bestmove"), "depth needs a number"));
  EXPECT_NO_THROW(move_in(start_position(kAntichess)));
}

TEST_F(Uci, NoTimeAtAllStillGivesALegalMove) {
  usual_folder().build("KvR");
  for (const char* const limits :
       {"movetime 0", "btime 0 wtime 0", "btime -40 wtime 5", "nodes 0", "depth 0", "infinite\nstop"}) {
    ask(std::string("ucinewgame\nposition fen ") + kLongWin + "\ngo " + limits, "bestmove");
    EXPECT_NO_THROW(move_in(position_of(kLongWin))) << limits;
  }
}

TEST_F(Uci, ItReadsItsInputWhileACommandWaitsForASearch) {
  for (const std::string waiting : {"ucinewgame", "go depth 60", "setoption name Hash value 2", "bench 60"}) {
    EXPECT_FALSE(mentions(ask("go depth 60\n" + waiting + "\nisready", "readyok"), "bestmove"));
    ask("stop\nuci", "uciok");
  }
  EXPECT_THROW(ask("go depth 60\nucinewgame\nquit", "nothing"), system::ProcessEnded);
}

TEST_F(Uci, TheSearchesOfAScriptRunOneAfterAnother) {
  EXPECT_TRUE(mentions(ask("go depth 5\nucinewgame\ngo depth 1", "bestmove"), "info depth 5"));
}

TEST_F(Uci, SendingTheDeclaredDefaultsChangesNothing) {
  usual_folder().build("KvR");
  const std::string introduction = ask("uci", "uciok");
  EXPECT_TRUE(mentions(introduction, "found 1 table in " + usual_folder().name()));
  const std::string go = std::string("\nposition fen ") + kLongWin + "\ngo depth 1";
  for (const std::string& line : split(introduction, '\n')) {
    if (!line.starts_with("option")) continue;
    const std::string value = line.substr(line.find(" default ") + 9);
    const std::string said = ask("set" + line.substr(0, line.find(" type")) + " value " +
                                     value.substr(0, std::min(value.find(" min "), value.find(" var "))) + go,
                                 "bestmove");
    EXPECT_TRUE(mentions(said, "mate 16") && !mentions(said, "error")) << line << said;
  }
  EXPECT_TRUE(mentions(
      ask("setoption name TablePath value " + usual_folder().name() + "/antichess/plain" + go, "bestmove"), "mate 16"));
}

TEST_F(Uci, OptionsWorkInAnyOrderAndPathsMayHoldSpaces) {
  const Folder spaced;
  spaced.build({table_named("KNvKN", "mit2007")}, {probe::Metric::kWdl, probe::Metric::kDtz});
  const std::filesystem::path path = spaced.path() / "my  tables";
  std::filesystem::create_directory(path);
  std::filesystem::rename(spaced.path() / "mit2007", path / "mit2007");
  const std::string go = "\ngo depth 3";
  const std::string with =
      ask("position fen 8/8/2k5/8/n7/8/8/4K1N1 w\nsetoption name syzygypath value /nowhere" +
              std::string(system::kFolderSeparator) + path.string() +
              "\nsetoption name TablePath value <empty>\nsetoption name UCI_Variant value mit2007" + go,
          "bestmove");
  EXPECT_FALSE(mentions(with, "tbhits 0"));
  EXPECT_TRUE(mentions(ask("setoption name SyzygyPath value <empty>" + go, "bestmove"), "tbhits 0"));
}

TEST_F(Uci, ATableWinComesWithItsDistanceAndChances) {
  usual_folder().build("KvR");
  const std::string said =
      ask(std::string("setoption name UCI_ShowWDL value true\nsetoption name MultiPV value 2\nposition fen ") +
              kLongWin + "\ngo depth 9",
          "bestmove");
  EXPECT_TRUE(mentions(said, "multipv 1 score mate 16 wdl 1000 0 0"));
  EXPECT_TRUE(mentions(said, "multipv 2 score mate 17"));
  EXPECT_TRUE(mentions(said, "bestmove f1f3"));
  EXPECT_TRUE(mentions(ask("setoption name SyzygyPath value ./syzygy/\nisready", "readyok"), "is not there"));
  EXPECT_TRUE(mentions(ask("go infinite", "info depth"), "mate 16"));
}

TEST_F(Uci, ABookIsUsedOnlyOnceOwnBookIsOn) {
  const auto play = [this] { return ask("position startpos\ngo depth 4 wtime 9000000 btime 9000000", "bestmove"); };
  EXPECT_FALSE(mentions(play(), "book"));
  ask("setoption name OwnBook value true\nisready", "readyok");
  EXPECT_TRUE(mentions(play(), "from the book"));
  const std::string file = temporary_folder().name() + "/my book.epd";
  std::ofstream(system::path_from_utf8(file)) << to_fen(start_position(kAntichess)) << " bm d4;\n";
  EXPECT_TRUE(mentions(ask("setoption name BookFile value " + file + "\nisready", "readyok"), "1 position"));
  EXPECT_TRUE(mentions(ask("setoption name BookFile value " + file + "x\nisready", "readyok"), "no such file"));
  EXPECT_TRUE(mentions(play(), "bestmove d2d4"));
  ask("setoption name OwnBook value false\nisready", "readyok");
  EXPECT_FALSE(mentions(play(), "bestmove d2d4"));
}

TEST_F(Uci, PassesKingPromotionsAndFinishedGames) {
  EXPECT_TRUE(
      mentions(ask("position fen 8/P7/8/7p/8/8/8/8 w\ngo depth 2 searchmoves a7a8k", "bestmove"), "bestmove a7a8k"));
  EXPECT_TRUE(mentions(ask("position fen 8/8/8/7p/8/8/8/8 w\ngo depth 2", "bestmove"), "bestmove (none)"));
  const std::string stuck = "setoption name UCI_Variant value mit2007\nposition fen 8/8/8/p7/P7/4Q2K/8/5k2 b";
  EXPECT_TRUE(mentions(ask(stuck + "\ngo depth 2", "bestmove"), "bestmove 0000"));
  for (const char* const pass : {"0000", "f1f1"}) {
    ask(stuck + " moves " + pass + "\ngo depth 2", "bestmove");
    EXPECT_NO_THROW(move_in(position_of("8/8/8/p7/P7/4Q2K/8/5k2 w", "mit2007")));
  }
}

TEST_F(Uci, APonderingSearchAnswersOnlyAfterTheHit) {
  ask("position startpos\ngo ponder depth 1 wtime 100 btime 100", "info depth 1");
  EXPECT_EQ(ask("isready", "readyok"), "readyok\n");
  ask("ponderhit", "bestmove");
  EXPECT_NO_THROW(move_in(start_position(kAntichess)));
}

TEST_F(Uci, ItBuildsTheTablesOfTheBoardThatItPlaysOn) {
  const std::string fen = "8/8/2*5/8/3K4/5*2/8/r7 b";
  ask("setoption name BuildTables value 2\nposition fen " + fen + "\ngo depth 1", "bestmove");
  EXPECT_NO_THROW(move_in(position_of(fen)));
  search_until([](const std::string& said) { return !mentions(said, "tbhits 0"); });
  EXPECT_TRUE(std::filesystem::exists(
      usual_folder().file(table_named("KvR", "antichess", "8/8/2*5/8/8/5*2/8/8"), probe::Metric::kWdl)));
}

constexpr std::string_view kOneOffLayout =
    "setoption name UCI_Variant value mit2007\nsetoption name BuildTables value 4\n"
    "position fen ********/********/********/k2n****/1S2****/3U****/2S1****/KB2**** w\n";

TEST_F(Uci, ForALayoutWithPowerUpsItBuildsWhatTheGameNeedsAndLeavesNothing) {
  ask(std::string(kOneOffLayout) + "isready", "readyok");
  search_until(
      [](const std::string& said) { return mentions(said, "tables for this game") && mentions(said, "KQvKN"); });
  search_until([](const std::string& said) { return !mentions(said, "tbhits 0"); });
  const auto has = [this](std::string_view name) {
    std::error_code going;
    for (std::filesystem::recursive_directory_iterator file(temporary_folder().path(), going), end; file != end;
         file.increment(going)) {
      if (file->path().filename() == name) return true;
    }
    return static_cast<bool>(going);
  };
  EXPECT_TRUE(has("KQvKN.wdl"));
  ask("position fen ********/********/********/k2n****/1S2****/4****/2S1****/KB2**** w\nisready", "readyok");
  search_until([&](const std::string& /*said*/) { return !has("KQvKN.wdl"); });
  EXPECT_THROW(ask("quit", "nothing"), system::ProcessEnded);
  EXPECT_TRUE(std::filesystem::is_empty(temporary_folder().path()));
  EXPECT_TRUE(std::filesystem::is_empty(usual_folder().path()));
}

TEST_F(Uci, ItsTablesStayWithinTheirDisk) {
  ask("setoption name BuildDisk value 1\nsetoption name UCI_Variant value mit2007\nsetoption name BuildTables value 4\n"
      "position fen 4k3/1n6/U6D/8/8/8/6R1/4K3 w\nisready",
      "readyok");
  search_until([](const std::string& said) { return mentions(said, "BuildDisk has room for no more"); });
  std::uint64_t bytes = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(temporary_folder().path()))
    bytes += file.is_regular_file() ? file.file_size() : 0;
  EXPECT_GT(bytes, 0U);
  EXPECT_LE(bytes, 1U << 20);
  ask("ucinewgame\nisready", "readyok");
  for (const system::Deadline deadline = system::deadline_in(std::chrono::minutes(2));
       !std::filesystem::is_empty(temporary_folder().path());) {
    ASSERT_LT(system::SteadyClock::now(), deadline) << "a new game leaves the last one's tables";
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

TEST_F(XBoard, ItPlaysUnderEitherNameOfTheGame) {
  const std::string features = ask("xboard\nprotover 2", "feature done=1");
  EXPECT_TRUE(mentions(features, "antichess,giveaway"));
  EXPECT_TRUE(mentions(features, "egt="));
  for (const std::string variant : {"giveaway", "antichess"}) {
    const std::string said = ask("new\nvariant " + variant + "\nsd 3\nusermove e2e3\nping 7", "pong 7");
    EXPECT_TRUE(said.starts_with("move ")) << said;
  }
}

TEST_F(XBoard, AnMitGameIsSetUpAsOneThatABareKingWins) {
  EXPECT_EQ(ask("xboard\nnew\nvariant mit2002\nping 1", "pong"),
            "setup (PNBRQKpnbrqk) 8x8+0_losers rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1\npong 1\n");
}

TEST_F(XBoard, BadInputIsNamedAndNeverEndsIt) {
  EXPECT_TRUE(mentions(ask("xboard\nnew\nfrobnicate\nping 1", "pong"), "Error (unknown command): frobnicate"));
  EXPECT_TRUE(mentions(ask("usermove e2e5\nping 2", "pong"), "Illegal move"));
  EXPECT_TRUE(mentions(ask("level x\nundo\nping 3", "pong"), "Error (no move to take back)"));
  const std::string said = ask("setboard 9/8/8/8/8/8/8/8 w\ngo\nping 4", "pong");
  EXPECT_TRUE(mentions(said, "tellusererror Illegal position"));
  EXPECT_FALSE(mentions(said, "\nmove "));
}

TEST_F(XBoard, ItUsesTablesAnalysesAndClaimsTheResult) {
  const Folder tables;
  tables.build("KvR");
  const std::string start = "xboard\nnew\nforce\negtpath syzygy " + tables.path().string() + "\nsetboard ";
  EXPECT_TRUE(mentions(ask(start + kLongWin + "\npost\ngo", "move"), " 100016 "));
  EXPECT_EQ(word_of_last_line(1), "f1f3");
  EXPECT_TRUE(mentions(ask("force\nsetboard 8/8/8/8/8/8/1r6/K7 w\ngo", "0-1"), "move a1b2\n0-1 {Black wins"));
  EXPECT_FALSE(mentions(ask("new\nanalyze", "3 "), "move"));
  ask("e2e3\nundo\nexit\nping 1", "pong 1");
}

TEST_F(XBoard, ItPondersOnItsGuessAndAnswersAnyMove) {
  std::vector game{start_position(kAntichess)};
  ask("xboard\nnew\nhard\nsd 4\nlevel 0 0:30 0\ngo", "move");
  for (const bool as_guessed : {true, false, true}) {
    game.push_back(game.back().after(move_in(game.back())));
    ask("hint", "Hint:");
    const Move guess = move_in(game.back());
    const MoveList moves = legal_moves(game.back());
    const Move reply = as_guessed ? guess : moves[guess == moves[0] ? moves.size() - 1 : 0];
    game.push_back(game.back().after(reply));
    ask("time 3000\nusermove " + to_uci(reply), "move");
  }
  EXPECT_NO_THROW(move_in(game.back()));
}

TEST_F(Uci, ASearchForAMateAnswersWhenThereIsNone) {
  EXPECT_TRUE(mentions(ask("position startpos moves e2e3 d7d5 f1a6\ngo mate 20", "bestmove"), "score mate -"));
  ask("position startpos\ngo mate 1", "bestmove");
  EXPECT_NO_THROW(move_in(start_position(kAntichess)));
}

TEST_F(Uci, ALineThatIsOnlyABoundSaysSo) {
  int bounds = 0;
  for (int nodes = 4000; nodes <= 80'000; nodes += 2000) {
    const std::string said =
        ask("ucinewgame\nposition startpos moves e2e3 b7b5\ngo nodes " + std::to_string(nodes), "bestmove");
    const std::string last = said.substr(said.rfind("info depth"));
    bounds += mentions(last, " lowerbound ") ? 1 : 0;
    EXPECT_TRUE(mentions(last, " ponder ") || mentions(last, " lowerbound ")) << last;
  }
  EXPECT_GT(bounds, 0);
}

TEST_F(Uci, ItSearchesOnNoMoreThreadsThanItHasCores) {
  EXPECT_TRUE(mentions(ask("setoption name Threads value 1024\nisready", "readyok"),
                       "Threads is " + std::to_string(system::usable_cores())));
}

TEST_F(Uci, ItThinksForTheLeastChargeEvenOverAForcedMove) {
  const std::string said = ask(
      "setoption name LeastCharge value 210\nposition startpos moves e2e3 b7b5\ngo wtime 2000 btime 2000", "bestmove");
  EXPECT_GE(std::stoi(said.substr(said.rfind(" time ") + 6)), 200);
}

TEST_F(Uci, ItSaysWhoseFilesAFolderOfSyzygysHas) {
  write_file(usual_folder().path() / "KvR.gtbw", "theirs");
  EXPECT_TRUE(mentions(ask("uci", "uciok"), "has Syzygy's files"));
}

TEST_F(XBoard, ItPlaysOnInADeadPosition) {
  const std::string said =
      ask("xboard\nnew\nvariant antichess\nforce\nsd 2\nsetboard 8/8/8/8/8/2n5/b7/B7 w - - 0 1\nplayother\nusermove "
          "a1c3\nping 1",
          "pong");
  EXPECT_TRUE(said.starts_with("move a2")) << said;
  EXPECT_FALSE(mentions(said, "1/2"));
}

TEST_F(XBoard, NoOptionHasASpaceInItsName) {
  EXPECT_TRUE(mentions(ask("xboard\nprotover 2", "feature done=1"), "option=\"MoveOverhead -spin 10 "));
  EXPECT_EQ(ask("option MoveOverhead=100\noption Move Overhead=100\nping 1", "pong"), "pong 1\n");
}

}  // namespace
}  // namespace antibase::engine
