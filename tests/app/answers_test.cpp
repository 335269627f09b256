// What `probe` takes for a position and a folder, and that its answer is for just that.
#include <unistd.h>

#include <antibase.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/forgery.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

class Answers : public testing::Test {
 protected:
  Finished run(const std::vector<std::string>& arguments) const { return run_program(folder, arguments); }
  nlohmann::json probe(const std::string& position) const {
    return nlohmann::json::parse(run({"probe", position, "--json"}).output);
  }
  static std::string sample(std::string_view name) { return source_path("games") / name; }

  Folder folder;
};

TEST_F(Answers, MovesAfterAFenArePlayedByEveryCommand) {
  folder.build("KvR");
  const std::string text = std::string(kLongWin) + " - - 0 1 moves f1f4";
  EXPECT_TRUE(mentions(run({"probe", text}).output, "White wins in 2 plies"));
  EXPECT_EQ(run({"perft", text, "1"}).output, "8\n");
  EXPECT_TRUE(mentions(run_program(folder, {"play", "--fen", text}, "pgn\n").output, "1... Rf4 *"));
  EXPECT_EQ(Tablebase::parse_fen(text).black_to_move, 0);
}

TEST_F(Answers, ItFirstSaysHowAGameEnded) {
  folder.build("KvR");
  const std::string output = run({"probe", sample("drawn-by-repetition.pgn")}).output;
  EXPECT_TRUE(output.starts_with("The game ended 1/2-1/2. Draw by repetition.")) << output;
  EXPECT_TRUE(mentions(output, "Had it gone on: Black to move. Black wins"));
  EXPECT_EQ(probe(sample("en-dash.pgn"))["result"], "1-0");
}

TEST_F(Answers, TheQuickestWinAndTheLongestDefenceLead) {
  folder.build({table_named("RPvN"), table_named("NvBP")});
  const nlohmann::json win = probe("8/5n2/8/4P3/8/R7/8/8 w")["moves"][0];
  EXPECT_EQ(win["san"], "Rb3");
  EXPECT_EQ(win["dtw"], -3);
  const nlohmann::json loss = probe("8/8/p7/3b4/8/8/N7/8 w")["moves"][0];
  EXPECT_EQ(loss["san"], "Nc3");
  EXPECT_EQ(loss["dtw"], 16);
  EXPECT_EQ(probe("8/5n2/8/4P3/8/R7/8/8 w - - 96 60")["moves"][0]["san"], "Rb3");
  EXPECT_EQ(probe("8/5n2/8/4P3/8/R7/8/8 w - - 97 60")["moves"][0]["zeroing"], true);
}

TEST_F(Answers, NoMoveWinsOnceTheClockHasReached100) {
  folder.build("PvP");
  const nlohmann::json answer = probe("8/8/8/8/1p6/8/P7/8 w - - 100 80");
  EXPECT_EQ(answer["category"], "cursed-win");
  for (const nlohmann::json& move : answer["moves"]) EXPECT_EQ(move["category"], "blessed-loss");
  EXPECT_EQ(probe("8/8/8/8/1p6/8/P7/8 w - - 99 80")["moves"][0]["category"], "loss");
}

TEST_F(Answers, ADeadPositionIsADrawWithNoTable) {
  for (const char* const fen : {"8/1B1B4/2B5/8/8/b1b5/8/8 w", "B1B1B3/1B1B4/2B5/8/8/b1b5/1b6/b7 b"}) {
    const nlohmann::json answer = probe(fen);
    EXPECT_EQ(answer["category"], "draw");
    EXPECT_EQ(answer["insufficient_material"], true);
    EXPECT_EQ(answer["source"], "rules");
    EXPECT_EQ(run({"probe", fen, "--generate"}).status, 0);
    EXPECT_EQ(Tablebase(folder.name()).wdl(Tablebase::parse_fen(fen)), ANTIBASE_DRAW);
  }
  EXPECT_TRUE(folder.contents().empty());
}

TEST_F(Answers, AFileOfGamesIsListedAndOneIsTakenByItsNumber) {
  const std::string file = sample("two-games.pgn");
  EXPECT_TRUE(mentions(run({"probe", file}).errors, "2  Two - One"));
  EXPECT_EQ(run({"probe", file, "--list"}).output, "   1  One - Two, Antichess\n   2  Two - One, Antichess\n");
  EXPECT_TRUE(mentions(run({"probe", file, "--game", "2"}).output, "/6p1/8/6P1/"));
  EXPECT_EQ(run({"probe", file, "--game", "3"}).status, 2);
}

TEST_F(Answers, AFileOfFensIsABatchWhateverItsName) {
  folder.build("KvR");
  for (const char* const name : {"batch.epd", "positions.txt"}) {
    write_file(folder.path() / name, "# Two\n" + std::string(kLongWin) + " - - # remark\n" + kLongWin + " moves Rf4\n");
    const Finished finished = run({"probe", folder.path() / name, "--json"});
    EXPECT_EQ(finished.status, 0) << finished.errors;
    EXPECT_EQ(split(finished.output, '\n').size(), 2);
  }
  write_file(folder.path() / "game", "2024/05/01 club night\n[FEN \"" + std::string(kLongWin) + "\"]\n1... Rf4 *\n");
  EXPECT_TRUE(mentions(run({"probe", folder.path() / "game"}).output, "White wins in 2"));
}

TEST_F(Answers, AFolderMayBeAListOrOneOfTheSubfolders) {
  folder.build("KvR");
  const Folder other;
  other.build("KvN");
  for (const std::string& named :
       {folder.name() + "/antichess/plain/", folder.name() + "/antichess", other.name() + ':' + folder.name()}) {
    for (const std::vector<std::string>& command : {std::vector<std::string>{"probe", kLongWin},
                                                    {"stats"},
                                                    {"stats", "KvR"},
                                                    {"verify", "KvR"},
                                                    {"generate", "KvR"}}) {
      std::vector<std::string> arguments = command;
      arguments.insert(arguments.end(), {"--dir", named});
      const Finished finished = run(arguments);
      EXPECT_EQ(finished.status, 0) << finished.errors;
    }
  }
  EXPECT_EQ(folder.contents().size(), 3);
  EXPECT_EQ(run({"generate", "KvR", "--dir", other.path() / "at 10:30"}).status, 0);
  EXPECT_TRUE(std::filesystem::exists(other.path() / "at 10:30" / "antichess"));
}

// No folder is closed to root, so it then becomes another user for a while.
class Unprivileged {
 public:
  Unprivileged() { EXPECT_TRUE(user_ != 0 || seteuid(65534) == 0); }
  ~Unprivileged() { EXPECT_EQ(seteuid(user_), 0); }
  Unprivileged(const Unprivileged&) = delete;
  Unprivileged& operator=(const Unprivileged&) = delete;

 private:
  uid_t user_ = geteuid();
};

TEST_F(Answers, AnUnreadableFolderHidesNoOther) {
  using std::filesystem::perms;
  folder.build("KvR");
  const std::filesystem::path closed = folder.path() / "losers";
  std::filesystem::create_directory(closed);
  std::filesystem::permissions(closed, perms::none);
  std::filesystem::permissions(folder.path(), perms::all);
  {
    const Unprivileged user;
    antibase_tables* tables = nullptr;
    ASSERT_EQ(antibase_open((closed.string() + ':' + folder.name()).c_str(), 0, &tables, nullptr), ANTIBASE_OK);
    const antibase_position position = Tablebase::parse_fen(kLongWin);
    EXPECT_EQ(antibase_most_men(tables, &position), 2);
    antibase_wdl wdl{};
    EXPECT_EQ(antibase_probe_wdl(tables, &position, &wdl, nullptr), ANTIBASE_OK);
    int files = 0;
    const auto count_file = [](const antibase_file* /*file*/, void* count) { ++*static_cast<int*>(count); };
    EXPECT_EQ(antibase_list_files(tables, count_file, &files, nullptr), ANTIBASE_UNREADABLE_FILE);
    EXPECT_EQ(files, 3);
    antibase_close(tables);
  }
  std::filesystem::permissions(closed, perms::owner_all);
}

TEST_F(Answers, ADamagedFileStaysUntilItsReplacementIsWhole) {
  folder.build("KRvN");
  const auto whole = folder.contents();
  std::string bytes = read_file(folder.file("KRvN", probe::Metric::kWdl));
  std::fill(bytes.end() - 16, bytes.end(), 'x');
  write_file(folder.file("KRvN", probe::Metric::kWdl), bytes);
  const std::vector<std::string> repair{"probe", "--generate", "7n/8/8/8/8/8/8/KR6 w"};
  std::vector<std::string> refused = repair;
  refused.insert(refused.end(), {"--memory", "1M"});
  EXPECT_TRUE(mentions(run(refused).errors, "the limit is"));
  EXPECT_EQ(Process(folder, repair, "", 600).wait().status, 1);
  EXPECT_TRUE(read_file(folder.file("KRvN", probe::Metric::kWdl)) == bytes);
  EXPECT_EQ(run(repair).status, 0);
  EXPECT_TRUE(folder.contents() == whole);
}

TEST_F(Answers, TheCostComesFirstAndATerminalIsAskedBeforeALongBuild) {
  EXPECT_TRUE(
      run({"generate", "7k/8/8/8/8/8/8/Rn6", "w", "-", "-", "KvN"}).errors.starts_with("2 tables to build: about"));
  EXPECT_TRUE(std::filesystem::exists(folder.file("KvR", probe::Metric::kWdl)));
  const auto before = folder.contents();
  for (std::vector<std::string> arguments : {std::vector<std::string>{"probe", "--generate"}, {"generate"}}) {
    arguments.insert(arguments.end(), {"--threads", "1", "--memory", "64G", "7n/7p/8/8/8/8/4P3/KR6 w"});
    OnTerminal terminal(folder, arguments);
    EXPECT_TRUE(mentions(terminal.await("[y/N]"), "tables to build: about"));
    terminal.type("\n");
    terminal.await("not built");
  }
  EXPECT_TRUE(folder.contents() == before);
}

TEST_F(Answers, TheMovesSettleAPositionOfOneManMore) {
  // After d6 every capture leads to these, and White wins there.
  folder.build({table_named("KRvKN"), table_named("KRPvK"), table_named("KRPvN")});
  const nlohmann::json answer = probe("8/2k1n3/8/3P4/8/8/1R6/7K w");
  EXPECT_EQ(answer["category"], "win");
  EXPECT_EQ(answer["source"], "table");
  EXPECT_EQ(answer["moves"][0]["category"], "loss");
  EXPECT_TRUE(answer["dtw"].is_null());
  EXPECT_EQ(answer["dtw_at_most"], 1 - answer["moves"][0]["dtw"].get<int>());
  EXPECT_FALSE(answer.contains("reason"));
  const std::string game = "[Variant \"Antichess\"]\n[FEN \"8/2k1n3/8/3P4/8/8/1R6/7K w\"]\n*\n";
  const std::string review = run_program(folder, {"analyse", "-", "--json", "--time", "0"}, game).output;
  EXPECT_EQ(nlohmann::json::parse(review)["categories"][0], "win");
}

TEST_F(Answers, AMateScoreInEpdIsNoRemark) {
  folder.build("KvR");
  const std::vector<std::string> lines = split(run({"probe", sample("bm-mate.epd"), "--json"}).output, '\n');
  EXPECT_EQ(nlohmann::json::parse(lines.at(0))["category"], "win");
  EXPECT_EQ(nlohmann::json::parse(lines.at(1))["category"], "cursed-win");
}

TEST_F(Answers, FindSaysWhenAStudyCannotTakeAllItsGames) {
  folder.build("KvR");
  EXPECT_TRUE(mentions(run({"find", "KvR", "--pgn", "--limit", "65"}).errors, "only the first 64"));
  EXPECT_EQ(run({"find", "KvR", "--pgn", "--limit", "64"}).errors, "");
}

}  // namespace
}  // namespace antibase
