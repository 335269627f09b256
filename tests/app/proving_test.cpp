// prove, analyse and probe --search, and what the other commands do with stored proofs.
#include <csignal>
#include <nlohmann/json.hpp>

#include "game/saves/save.h"
#include "probe/proofs/proof_file.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

// Nobody knows its result.
constexpr const char* kOpenQuestion = "startpos moves b3";

class Proving : public testing::Test {
 protected:
  Finished run(const std::vector<std::string>& arguments, std::string_view input = {}) const {
    return run_program(folder, arguments, input);
  }
  nlohmann::json json_of(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(run(arguments).output);
  }

  Folder folder;
};

TEST_F(Proving, ItGivesTheVerdictTheMoveAndAMainLine) {
  const Finished text = run({"prove", "startpos", "moves", "e3", "d5"});
  EXPECT_EQ(text.status, 0);
  EXPECT_TRUE(mentions(text.output, "White to move. White wins with "));
  EXPECT_TRUE(mentions(text.output, "Main line: 2. "));
  const nlohmann::json json = json_of({"prove", "startpos moves e3 d5"});
  EXPECT_EQ(json["category"], "win");
  EXPECT_EQ(json["source"], "search");
  EXPECT_GT(json["proof_positions"], 10);
  EXPECT_GT(json["nodes"], 0);
  EXPECT_EQ(json_of({"prove", "startpos moves e3 d5 " + json["move"].get<std::string>()})["category"], "loss");
  EXPECT_TRUE(folder.contents().empty());
}

TEST_F(Proving, ABatchHasTheTimeForEachLineAndTheGravestStatus) {
  const std::string lines = std::string(kOpenQuestion) + "\n8/8/8/8/8/8/8/K7 b\n" + kLongWin + " - - 100 80\n";
  const Finished finished = run({"prove", "-", "--time", "0.05", "--json"}, lines);
  EXPECT_EQ(finished.status, 1);
  const std::vector<std::string> answers = split(finished.output, '\n');
  EXPECT_TRUE(answers.at(0).starts_with(R"({"category":"unknown","move":null,"source":null)")) << answers[0];
  EXPECT_TRUE(answers.at(1).starts_with(R"({"category":"win","move":null,"source":"rules")")) << answers[1];
  EXPECT_TRUE(answers.at(2).starts_with(R"({"category":"draw","move":null,"source":"rules")")) << answers[2];
  EXPECT_EQ(run({"prove", "-", "--time", "0.05"}, "nonsense\n" + lines).status, 2);
}

TEST_F(Proving, BadOptionsAreRefusedByName) {
  for (const auto& [option, value] :
       {std::pair("--time", "soon"), {"--time", "-1"}, {"--time", "nan"}, {"--memory", "1M"}}) {
    const Finished finished = run({"prove", kOpenQuestion, std::string(option) + '=' + value});
    EXPECT_EQ(finished.status, 2) << value;
    EXPECT_TRUE(mentions(finished.errors, option));
  }
}

TEST_F(Proving, CtrlCKeepsTheWorkAndTheSameCommandGoesOn) {
  Process process(folder, {"prove", kOpenQuestion, "--save", "--threads", "1", "--memory", "64M"});
  process.await_message("replies proved");
  process.send(SIGINT);
  const Finished stopped = process.wait();
  EXPECT_EQ(stopped.status, 128 + SIGINT);
  EXPECT_TRUE(mentions(stopped.errors, "the work is kept"));
  ASSERT_EQ(folder.contents().size(), 1U);
  EXPECT_TRUE(mentions(run({"prove", kOpenQuestion, "--save", "--time", "0.01"}).output, "after the saved work"));
}

TEST_F(Proving, AStoredProofServesProbeStatsAndVerify) {
  EXPECT_EQ(json_of({"probe", "startpos moves e4"})["category"], "unknown");
  const nlohmann::json proved = json_of({"prove", "startpos moves e4", "--save"});
  const nlohmann::json probed = json_of({"probe", "startpos moves e4", "--line"});
  EXPECT_EQ(probed["category"], "win");
  EXPECT_EQ(probed["source"], "proof");
  EXPECT_TRUE(probed["dtz"].is_null());
  EXPECT_GT(probed["dtz_at_most"], 0);
  EXPECT_EQ(probed["moves"][0]["uci"], proved["move"]);
  EXPECT_EQ(probed["line"], proved["line"]);
  EXPECT_EQ(json_of({"probe", "startpos"})["moves"].back()["uci"], "e2e4");
  EXPECT_EQ(json_of({"probe", "startpos moves e4", "--rules", "suicide"})["category"], "unknown");

  EXPECT_EQ(json_of({"stats"})["proofs"][0]["positions"], proved["proof_positions"]);
  EXPECT_TRUE(mentions(run({"stats"}).output, "Black wins"));
  EXPECT_EQ(json_of({"verify", "--deep"})["proof_positions_checked"], proved["proof_positions"]);
}

TEST_F(Proving, ADamagedProofIsAnErrorThatNamesIt) {
  const std::string path = json_of({"prove", "startpos moves e4", "--save"})["saved"];
  std::string bytes = read_file(path);
  BlockReader reader;
  for (const ProofFile file(path, reader); const ProofSegment& segment : file.index().segments) {
    for (const ProofBlock& block : segment) bytes[block.frame.offset + (block.frame.bytes / 2)] ^= 1;
  }
  write_file(path, bytes);
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"probe", "startpos moves e4"}, {"prove", "startpos moves e4"}, {"verify"}}) {
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, 1) << command[0];
    EXPECT_TRUE(mentions(finished.errors, path + " is damaged"));
    EXPECT_FALSE(mentions(finished.output, "wins"));
  }
  const Finished batch = run({"prove", "-", "--json"}, "startpos moves e4\n8/8/8/8/8/8/8/K7 b\n");
  EXPECT_TRUE(mentions(batch.errors, "line 1: " + path + " is damaged"));
  EXPECT_TRUE(split(batch.output, '\n').at(1).starts_with(R"({"category":"win")"));
}

TEST_F(Proving, AStoredWinIsNotClaimedThroughAThirdRepetition) {
  const std::string holes = "********/********/********/";
  ASSERT_EQ(
      json_of({"prove", holes + "5***/2k2***/5***/4R***/R4*** w - - 0 60", "--save", "--threads", "1"})["category"],
      "win");
  const std::string game = holes + "2k2***/5***/5***/5***/R3R*** w - - 2 61 moves a1a3 c5b5 a3a1 b5c5 e1e2 c5c4";
  ASSERT_EQ(json_of({"prove", game})["category"], "draw");
  EXPECT_NE(json_of({"probe", game})["category"], "win");
  EXPECT_NE(json_of({"probe", game, "--search", "600"})["category"], "win");
}

TEST_F(Proving, ProbeSearchesOnlyWhenAskedOrWatched) {
  const nlohmann::json searched = json_of({"probe", "startpos moves e4", "--search", "600"});
  EXPECT_EQ(searched["category"], "win");
  EXPECT_EQ(searched["source"], "search");
  EXPECT_FALSE(searched.contains("estimate"));
  EXPECT_EQ(run({"probe", "startpos moves e4"}).status, 1);
  // However slow the machine, the answer is a proof or an estimate.
  OnTerminal terminal(folder, {"probe", kOpenQuestion});
  terminal.await("The engine's estimate, which is not proved");

  const nlohmann::json guessed = json_of({"probe", kOpenQuestion, "--search", "0.05"});
  EXPECT_EQ(guessed["category"], "unknown");
  EXPECT_TRUE(guessed["source"].is_null());
  EXPECT_TRUE(guessed["estimate"].is_number_integer());
}

TEST_F(Proving, AdviceToBuildATableGivesItsCost) {
  EXPECT_TRUE(mentions(run({"probe", "3k1n2/1P6/p2p4/3P4/8/8/8/8 w"}).errors, "GiB of disk"));
}

TEST_F(Proving, AnalyseMarksEachMoveThatGaveAResultAwayAndGoesOnPastABadGame) {
  folder.build("KvR");
  const std::string tags = std::string("[Variant \"Antichess\"]\n[FEN \"") + kLongWin + " - - 0 1\"]\n\n";
  const std::string bad = "[Event \"Bad\"]\n[Variant \"Antichess\"]\n\n1. e5 *\n\n";
  const std::string games = tags + "1... Rf4 {mine} 2. Kc6 *\n\n" + bad + tags + "1... Rf3 *\n";
  const Finished finished = run({"analyse", "-"}, games);
  EXPECT_EQ(finished.status, 2);
  EXPECT_TRUE(mentions(finished.errors, "game 2: "));
  EXPECT_TRUE(mentions(finished.output, bad));

  const SavedGames written(finished.output);
  ASSERT_EQ(written.size(), 3U);
  const Game first = written.load(1, {}).game;
  for (const PlayedMove& move : first.moves()) EXPECT_EQ(move.annotation.glyphs, std::vector<std::string>{"$4"});
  EXPECT_EQ(first.moves().at(0).annotation.comments, std::vector<std::string>{"mine"});
  EXPECT_TRUE(mentions(first.notes.comments.at(0), "White lost the game with 2. Kc6; 2. Kc4 wins."));
  EXPECT_TRUE(mentions(first.notes.comments.at(0), "Black gave away a win with 1... Rf4; 1... Rf3 wins."));
  EXPECT_EQ(first.moves().at(0).annotation.variations.at(0).moves.at(0).move, Move(square_at(5, 0), square_at(5, 2)));
  EXPECT_TRUE(written.load(3, {}).game.moves().at(0).annotation.empty());
  EXPECT_EQ(run({"analyse", "-"}, finished.output).output, finished.output);
}

TEST_F(Proving, AnalyseDoesNotSayThatTheWinnerLostTheGame) {
  folder.build("KvR");
  const std::string game = std::string("[Variant \"Antichess\"]\n[Result \"1-0\"]\n[FEN \"") + kLongWin +
                           " - - 0 1\"]\n\n1... Rf4 2. Kc6 1-0\n";
  const nlohmann::json json = nlohmann::json::parse(run({"analyse", "-", "--json"}, game).output);
  EXPECT_TRUE(json["losing_ply"].is_null());
  EXPECT_TRUE(
      mentions(std::string(json["summary"]), "White was lost after 2. Kc6, but the game did not end that way."));
  EXPECT_TRUE(mentions(std::string(json["summary"]), "White gave away a win with 2. Kc6"));
}

TEST_F(Proving, AnalyseMarksNoMoveThatItHasNotProvedWrong) {
  const Finished finished =
      run({"analyse", "-", "--json", "--time", "0.5"}, "[Variant \"Antichess\"]\n\n1. e4 b5 2. Bxb5 *\n");
  const nlohmann::json json = nlohmann::json::parse(finished.output);
  EXPECT_EQ(json["categories"][0], "unknown");
  EXPECT_TRUE(json["mistakes"].empty());
  EXPECT_FALSE(mentions(std::string(json["pgn"]), "$4"));
}

}  // namespace
}  // namespace antibase
