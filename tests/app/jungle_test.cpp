// The commands under `antibase jungle`. The page's tests cover `serve`.
#include <nlohmann/json.hpp>

#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

// White's rat on e7 wins the race against Black's tiger on g1.
constexpr const char* kRatRace = "0e7xxxxxxxxxxxxxxxxxxxxxxxxg1xxxx";

class JungleCommands : public testing::Test {
 protected:
  Finished jungle(const std::string& words, std::string_view input = {}) const {
    return run_program(folder, split("jungle " + words, ' '), input);
  }

  void SetUp() override { ASSERT_EQ(jungle("generate --pieces 2").status, 0); }

  Folder folder;
};

TEST_F(JungleCommands, ProbeStatsAndDumpGiveThePublishedAnswers) {
  const auto answer = nlohmann::json::parse(jungle(std::string("probe --json ") + kRatRace).output);
  EXPECT_EQ(answer["winner"], "w");
  EXPECT_EQ(answer["plies"], 5);
  EXPECT_EQ(answer["moves"][0],
            nlohmann::json::parse(R"({"move":"Re8","from":"e7","to":"e8","winner":"w","plies":5})"));
  EXPECT_EQ(answer["moves"].back()["winner"], "b");
  EXPECT_TRUE(mentions(jungle(std::string("probe ") + kRatRace + " moves Re8").output, "White wins in 4 plies"));
  EXPECT_TRUE(mentions(jungle("stats --pieces 2 --json").output,
                       R"("win":82852,"loss":64501,"draw":12715,"no_move":0,"longest":34)"));
  EXPECT_TRUE(mentions(jungle("dump RvT").output, std::string("\nw Re8 5 ") + kRatRace + "\n"));
  EXPECT_TRUE(mentions(jungle("verify --deep").output, "No problem found."));
}

TEST_F(JungleCommands, ABatchAnswersEachLineAndEndsWithTheWorstStatus) {
  const Finished batch =
      jungle("probe - --json", std::string("\xEF\xBB\xBF# a remark\r\n\r\n ") + kRatRace + "\r\nnonsense\nstartpos");
  const std::vector<std::string> lines = split(batch.output, '\n');
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_TRUE(mentions(lines[0], R"("winner":"w","plies":5)"));
  EXPECT_TRUE(mentions(lines[1], R"({"error":)"));
  EXPECT_TRUE(mentions(lines[2], R"("winner":null,"plies":null)"));
  EXPECT_TRUE(mentions(batch.errors, "line 4: 'nonsense'"));
  EXPECT_EQ(batch.status, 2);
}

TEST_F(JungleCommands, AMissingOrDamagedTableIsNamedWithTheCommandThatBuildsIt) {
  for (const char* const command : {"stats RLvE", "dump RLvE", "probe 0a1xxxxxxxxxxa2xxxxxxxxxxxxxxxxa9"}) {
    const Finished missing = jungle(command);
    EXPECT_EQ(missing.status, 1);
    EXPECT_TRUE(mentions(missing.errors, "antibase jungle generate RLvE"));
  }
  write_file(folder.path() / "jungle/RvT.dsq", "not a table");
  for (const std::string& command :
       {std::string("probe ") + kRatRace, std::string("stats RvL"), std::string("verify")}) {
    const Finished damaged = jungle(command);
    EXPECT_EQ(damaged.status, 1);
    EXPECT_TRUE(mentions(damaged.errors, "RvT.dsq is damaged"));
    EXPECT_TRUE(mentions(damaged.errors, "antibase jungle generate RvT"));
  }
  EXPECT_EQ(jungle("generate RvT").status, 0);
  EXPECT_EQ(jungle("verify").status, 0);
}

TEST_F(JungleCommands, BadInputIsRefused) {
  for (const char* const command :
       {"", "generate", "generate --pieces 6", "generate RCWvRCW", "generate RvE --pieces 2", "stats KvR", "probe e7",
        "play --white cat", "dump RvE --rules antichess"}) {
    const Finished refused = jungle(command);
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_NE(refused.errors, "") << command;
  }
}

TEST_F(JungleCommands, ItsTablesShareAFolderWithThoseOfAntichess) {
  ASSERT_EQ(run_program(folder, {"generate", "KvR"}).status, 0);
  EXPECT_EQ(run_program(folder, {"verify"}).status, 0);
  EXPECT_EQ(run_program(folder, {"remove", "--men", "2", "--yes"}).status, 0);
  EXPECT_TRUE(mentions(jungle("verify").output, "10 tables pass"));
}

TEST_F(JungleCommands, AGameAgainstTheEngineHasHintsVerdictsAndUndo) {
  const std::string shown =
      jungle(std::string("play ") + kRatRace, "undo\nRe9\nRf7\nverdict\nundo\nhint\nre8\nRe9\nRd9\nRd8\n").output;
  std::size_t place = 0;
  for (const char* const part :
       {"no move to take back", "cannot get there", "Black plays", "With best play, Black wins in 4 plies", "Try Re8",
        "White wins by entering the den.", "The game is over", "moves Re8 t"}) {
    place = shown.find(part, place);
    ASSERT_NE(place, std::string::npos) << part << " is not in\n" << shown;
  }
}

TEST_F(JungleCommands, TwoPeopleDrawByRepetitionAndCanGoOnWithAGameThatTheyLeft) {
  const std::string left =
      jungle("play --white human --black human", "Rg4\nra6\nRg3\nra7\nRg4\nra6\nRg3\nquit\n").output;
  constexpr std::string_view kAdvice = "To go on: antibase jungle ";
  ASSERT_TRUE(mentions(left, kAdvice));
  EXPECT_FALSE(mentions(left, "three times"));
  const std::string command = split(left.substr(left.find(kAdvice) + kAdvice.size()), '\n').front();
  EXPECT_TRUE(mentions(jungle(command, "ra7\n").output, "A draw: the position has occurred three times."));
}

TEST_F(JungleCommands, TheEnginePlaysAWholeGameAgainstItself) {
  const Finished game = jungle("play --white engine --black engine --time 0");
  EXPECT_EQ(game.status, 0);
  EXPECT_TRUE(mentions(game.output, "The game was: startpos moves "));
}

}  // namespace
}  // namespace antibase
