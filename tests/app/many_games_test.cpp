// `antibase analyse` on many games: players, reports, puzzles and interruptions.
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/load_game.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

std::string game_between(const std::string& white, const std::string& black, const std::string& moves,
                         const std::string& tags = "") {
  return "[White \"" + white + "\"]\n[Black \"" + black + "\"]\n[Variant \"Antichess\"]\n" + tags + "\n" + moves +
         "\n\n";
}

class ManyGames : public testing::Test {
 protected:
  std::string file_with(const std::string& name, const std::string& text) const {
    write_file(folder.path() / name, text);
    return folder.path() / name;
  }

  Finished run(const std::vector<std::string>& arguments) const { return run_program(folder, arguments); }

  // In this ending, 1... Rf4 gives away Black's win, and 2. Kc6 gives away White's.
  static std::string ending_between(const std::string& white, const std::string& black) {
    return game_between(white, black, "1... Rf4 2. Kc6 *", std::string("[FEN \"") + kLongWin + " - - 0 1\"]\n");
  }

  Folder folder;
};

TEST_F(ManyGames, AReportCountsAPlayersGamesByColourAndOpening) {
  // With no time only the stored proofs count: 1... d5 loses, and then so does 2. h3.
  for (const char* const position : {"startpos moves e3 d5", "startpos moves e3 d5 h3"})
    ASSERT_EQ(run({"prove", position, "--save"}).status, 0);
  const std::string one =
      file_with("one.pgn", game_between("Ann", "Bo", "1. e3 d5 2. h3 0-1") + game_between("Bo", "Cy", "1. g3 1-0") +
                               game_between("ann ", "Bo", "1. e3 b6 1-0"));
  const std::string two =
      file_with("two.pgn", game_between("Ann", "Cy", "1. g3 1/2-1/2") + game_between("Cy", "Ann", "1. e3 d5 1-0") +
                               game_between("Ann", "Cy", "1. e3 *"));
  std::vector<std::string> command{"analyse", one, two, "--player", "ANN", "--report", "--time", "0"};
  const std::string text = run(command).output;
  EXPECT_TRUE(mentions(text, "ANN as Black, in antichess"));
  EXPECT_TRUE(mentions(text, "2. h3 gave away the win"));
  command.emplace_back("--json");
  const nlohmann::json report = nlohmann::json::parse(run(command).output);
  EXPECT_EQ(report["games"], 5);
  const nlohmann::json white = report["trees"][0];
  EXPECT_EQ(white["games"], 4);
  EXPECT_EQ(white["draws"], 1);
  const nlohmann::json e3 = white["replies"][0];
  EXPECT_EQ(e3["san"], "e3");
  EXPECT_EQ(e3["games"], 3);
  EXPECT_EQ(e3["score"], 0.5);
  EXPECT_EQ(e3["missed_win"], 1);
  EXPECT_EQ(e3["lost_early"], 1);
  EXPECT_EQ(e3["missed_win_examples"][0]["file"], one);
  EXPECT_EQ(e3["missed_win_examples"][0]["played"], "h2h3");
  const nlohmann::json d5 = report["trees"][1]["replies"][0]["replies"][0];
  EXPECT_EQ(d5["category"], "loss");
  EXPECT_EQ(d5["missed_win"], 0);
  EXPECT_EQ(d5["lost_early_examples"][0]["game"], 2);

  const Finished nobody = run({"analyse", one, "--player", "Di", "--report"});
  EXPECT_EQ(nobody.status, 2);
  EXPECT_TRUE(mentions(nobody.errors, "no game has the player 'Di'"));
}

TEST_F(ManyGames, APuzzleHasEveryWinningMoveAndCanBeProbedAndTrained) {
  folder.build("KvR");
  const std::string games =
      file_with("games.pgn", ending_between("Bo", "A\\\"; variant losers;") + ending_between("Cy", "Di"));
  const nlohmann::json answer = nlohmann::json::parse(run({"probe", kLongWin, "--json"}).output);
  nlohmann::json winning;
  for (const nlohmann::json& move : answer["moves"]) {
    if (move["category"] == "loss") winning.push_back(move["uci"]);
  }
  ASSERT_GT(winning.size(), 1U);
  const Finished own = run({"analyse", games, "--puzzles", "--player", "Di", "--json"});
  EXPECT_EQ(nlohmann::json::parse(own.output)["winning"], winning);

  const std::string puzzles = file_with("puzzles.epd", run({"analyse", games, "--puzzles", "--report"}).output);
  const Finished probed = run({"probe", puzzles, "--json"});
  EXPECT_EQ(probed.status, 0) << probed.errors;
  EXPECT_EQ(std::ranges::count(probed.output, '\n'), 2) << "each position comes once";
  const Finished trained = run_program(folder, {"train", puzzles}, "Rf4\nnext\nnext\n");
  EXPECT_TRUE(mentions(trained.output, "Rf4 throws the win away"));
  EXPECT_TRUE(mentions(trained.output, "Puzzle 2, from games.pgn, game 1: Bo - A"));
  EXPECT_TRUE(mentions(trained.errors, "last puzzle"));
}

TEST_F(ManyGames, AfterCtrlCTheFinishedGamesAreNotSearchedAgain) {
  // The first game is proved in a moment, and the second never is.
  const std::string first =
      game_between("Ann", "Bo", "2. h3 *", "[FEN \"rnbqkbnr/ppp1pppp/8/3p4/8/4P3/PPPP1PPP/RNBQKBNR w - - 0 2\"]\n");
  const std::string games = file_with("games.pgn", first + game_between("Ann", "Bo", "1. e3 *"));
  Process analysing(folder, {"analyse", games, "--time", "1000", "--threads", "1"});
  analysing.await_message("Game 1");
  analysing.send(SIGINT);
  const Finished stopped = analysing.wait();
  EXPECT_EQ(stopped.status, 128 + SIGINT);
  EXPECT_TRUE(mentions(stopped.errors, "the same command goes on"));
  EXPECT_EQ(games_in(stopped.output).size(), 1U);
  EXPECT_TRUE(mentions(stopped.output, "h3 $4"));

  // A run with no time can know the mistake only from the first.
  const std::vector<std::string> again{"analyse", games, "--time", "0"};
  EXPECT_TRUE(run(again).output.starts_with(stopped.output));
  for (const auto& file : std::filesystem::directory_iterator(folder.path() / "reviews")) {
    std::string bytes = read_file(file);
    std::ranges::replace(bytes, 'W', 'L');
    write_file(file, bytes);
  }
  EXPECT_TRUE(mentions(run(again).output, "No position of this game is proved"));
}

TEST_F(ManyGames, TheyComeOutInOrderAndABadFileHidesNoOther) {
  std::string games;
  for (int number = 1; number <= 200; ++number) games += game_between(std::to_string(number), "Bo", "1. e3 b5 *");
  const std::string file = file_with("games.pgn", games);
  const Finished finished = run({"analyse", file_with("empty.pgn", ""), file, "--time", "0", "--threads", "4"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_TRUE(mentions(finished.errors, "empty.pgn: line 1: the file is empty"));
  const std::vector<game::SavedGame> written = games_in(finished.output);
  ASSERT_EQ(written.size(), 200U);
  for (const game::SavedGame& saved : written) EXPECT_EQ(saved.heading().tag("White"), std::to_string(saved.number));
  const Finished missing = run({"analyse", file, folder.path() / "none.pgn"});
  EXPECT_EQ(missing.status, 2);
  EXPECT_EQ(missing.output, "");
  EXPECT_TRUE(mentions(run({"probe", file, "--game", "201"}).errors, "no game 201; the file has 200"));
}

}  // namespace
}  // namespace antibase
