#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/forgery.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

using Json = nlohmann::json;

class CommandLine : public testing::Test {
 protected:
  Finished run(const std::vector<std::string>& arguments, std::string_view input = {}) const {
    return run_program(folder, arguments, input);
  }

  Json run_for_json(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    const Finished outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return Json::parse(outcome.output);
  }

  Folder folder;
};

TEST_F(CommandLine, ProbeHasTheShapeOfLichesssAnswer) {
  folder.build("PvP");
  Json answer = run_for_json({"probe", "8/8/8/pP6/8/8/8/8_w_-_a6"});
  answer.erase("fen");
  EXPECT_EQ(answer, Json::parse(R"({"checkmate": false, "stalemate": false, "variant_win": false, "variant_loss": false,
      "insufficient_material": false, "dtz": -1, "precise_dtz": -1, "dtm": null, "dtw": -1, "dtc": null, "category": "loss", "source": "table",
      "moves": [{"uci": "b5a6", "san": "bxa6#", "zeroing": true, "conversion": true, "checkmate": false, "stalemate": false,
                 "variant_win": true, "variant_loss": false, "insufficient_material": false, "dtz": 0, "precise_dtz": 0,
                 "dtm": null, "dtw": 0, "dtc": null, "category": "win"}]})"));
}

TEST_F(CommandLine, ProbeDrawsTheBoardAndGivesTheVerdictAndALine) {
  const Finished outcome = run({"probe", "--generate", "--line", "8/8/8/3K4/8/8/8/5r2", "b", "-", "-"});
  EXPECT_EQ(outcome.status, 0);
  for (const char* const part :
       {"5  . . . K . . . .\n", "Black wins in 32 plies", "[Result \"0-1\"]", "1... R", "# 0-1\n"}) {
    EXPECT_TRUE(mentions(outcome.output, part));
  }
}

TEST_F(CommandLine, ProbeGeneratesOnlyWhatThePositionNeeds) {
  // White must take the knight, so the table of these three men is never read.
  EXPECT_NE(run_for_json({"probe", "--generate", "7k/8/8/8/8/8/8/Rn6 w"})["category"], "unknown");
  const Json tables = run_for_json({"stats"})["tables"];
  ASSERT_EQ(tables.size(), 1U);
  EXPECT_EQ(tables[0]["material"], "KvR");
}

TEST_F(CommandLine, AMissingTableComesWithTheCommandThatBuildsIt) {
  const std::string place = folder.path() / "it's here";
  const Finished outcome = run({"probe", "*7/8/8/3K4/8/8/8/5r2 b", "--rules", "suicide", "--json", "--dir", place});
  EXPECT_EQ(outcome.status, 1);
  const Json answer = Json::parse(outcome.output);
  EXPECT_EQ(answer["category"], "unknown");
  EXPECT_TRUE(answer["dtz"].is_null());
  EXPECT_TRUE(mentions(answer["reason"].get<std::string>(),
                       "antibase generate KvR --rules suicide --board '*7/8/8/8/8/8/8/8' --dir '" +
                           folder.path().string() + "/it'\\''s here'"));
}

TEST_F(CommandLine, ProbeWarnsOfAKingLeftInCheck) {
  const Finished outcome = run({"probe", "--generate", "--rules", "mit2007", "k3r3/8/8/8/8/8/N7/4K3 b"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.errors, "warning: the side not to move is in check"));
}

TEST_F(CommandLine, ABatchGoesOnPastABadLine) {
  folder.build("KvR");
  const Finished outcome =
      run({"probe", "-", "--json"}, std::string("nonsense\xFF\n") + std::string(1 << 20, 'x') + "\n\n" + kLongWin);
  const std::vector<std::string> lines = split(outcome.output, '\n');
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_TRUE(Json::parse(lines[0]).contains("error"));
  EXPECT_TRUE(mentions(lines[1], "4096"));
  EXPECT_EQ(Json::parse(lines[2])["dtz"], 32);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.errors, "line 2: "));
}

TEST_F(CommandLine, ABatchGoesOnPastATableThatCannotBeBuilt) {
  const Finished outcome = run({"probe", "-", "--json", "--generate", "--memory", "64M"},
                               std::string("k7/2n5/8/8/8/8/4RB2/7K w\n") + kLongWin);
  const std::vector<std::string> lines = split(outcome.output, '\n');
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_TRUE(mentions(Json::parse(lines[0])["reason"].get<std::string>(), "KRBvKN needs about"));
  EXPECT_EQ(Json::parse(lines[1])["dtz"], 32);
  EXPECT_EQ(outcome.status, 1);
}

TEST_F(CommandLine, ProbeWarnsThatAWinCannotBePlayedOutWithoutDtz) {
  folder.build("KvR", {probe::Metric::kWdl});
  EXPECT_TRUE(mentions(run_for_json({"probe", kLongWin})["warning"].get<std::string>(), "dtz file of the table KvR"));
}

TEST_F(CommandLine, ProbeRebuildsAFileWithDamageInside) {
  folder.build("KvR");
  std::string bytes = read_file(folder.file("KvR", probe::Metric::kWdl));
  bytes.back() ^= 1;
  write_file(folder.file("KvR", probe::Metric::kWdl), bytes);
  EXPECT_EQ(run({"probe", kLongWin}).status, 1);
  EXPECT_EQ(run_for_json({"probe", kLongWin, "--generate"})["dtz"], 32);
}

TEST_F(CommandLine, VerifyNamesAMissingDependency) {
  folder.build("KvP");
  for (const probe::Metric metric : probe::kMetrics) std::filesystem::remove(folder.file("KvR", metric));
  EXPECT_TRUE(mentions(run({"verify"}).errors, "the table KvR is missing"));
}

TEST_F(CommandLine, BatchesAsPeopleSaveThemReadAsCleanOnes) {
  folder.build("KvR");
  const std::string first = "8/8/8/3K4/8/8/8/5r2 b - -";
  const std::string second = "8/8/8/3K4/8/8/8/5r2 w - -";
  const std::string clean = run({"probe", "-", "--json"}, first + "\n" + second + "\n").output;
  ASSERT_EQ(split(clean, '\n').size(), 2U);
  const std::string from_windows = first + "\r\n" + second + "\r\n";
  std::string wide = "\xFF\xFE";
  for (const char letter : from_windows) wide.append({letter, '\0'});
  const std::vector<std::string> texts{"\xEF\xBB\xBF" + from_windows, first + "\r" + second, wide,
                                       "\xEF\xBB\xBF\n \t\n  " + first + "  \n\n\n\t" + second + " \n  ",
                                       first + " bm Rf2; id \"one; two\";\n" + second + " c0 \"caf\xC3\xA9\";\n"};
  for (const std::string& text : texts) {
    const Finished outcome = run({"probe", "-", "--json"}, text);
    EXPECT_EQ(outcome.output, clean) << outcome.errors;
    EXPECT_EQ(outcome.status, 0);
  }
}

TEST_F(CommandLine, StatsKeepTheCallersColours) {
  EXPECT_EQ(run_for_json({"generate", "rvk"})["built"], 1);
  const Json rook_first = run_for_json({"stats", "RvK"});
  const Json king_first = run_for_json({"stats", "KvR"});
  EXPECT_EQ(rook_first["white"]["win"], king_first["black"]["win"]);
  EXPECT_NE(rook_first["white"]["win"], king_first["white"]["win"]);
  const Json longest = rook_first["white"]["dtz"]["longest_win"];
  EXPECT_TRUE(mentions(longest["fen"].get<std::string>(), "R"));
  EXPECT_EQ(run_for_json({"probe", longest["fen"]})["dtz"], longest["plies"]);
  EXPECT_TRUE(mentions(run({"stats", "RvK"}).output, longest["fen"].get<std::string>()));
}

TEST_F(CommandLine, StatsListEachBoardAndRuleSetOfAFolder) {
  folder.build("KvR");
  ASSERT_EQ(run({"generate", "KRvKN", "--rules", "mit2002", "--board", "four-by-four"}).status, 0);
  const std::string listing = run({"stats"}).output;
  for (const char* const part : {"antichess, board plain", "KvR", "mit2002, board four-by-four", "KRvKN"})
    EXPECT_TRUE(mentions(listing, part));
}

TEST_F(CommandLine, DumpHasOneLineForEachPosition) {
  folder.build("PvP");
  const std::vector<std::string> lines = split(run({"dump", "PvP"}).output, '\n');
  EXPECT_EQ(lines.size(), 2U * 48 * 47);
  EXPECT_EQ(std::ranges::count(lines, "w a2a3 2 8/8/8/8/1p6/8/P7/8 w - - 0 1"), 1);
  EXPECT_EQ(std::ranges::count(lines, "b - 0 8/8/8/p7/P7/8/8/8 b - - 0 1"), 1);
}

TEST_F(CommandLine, DeepVerifyFindsAWrongValueUnderARightChecksum) {
  const probe::TableId table = table_named("KvR", "suicide");
  folder.build({table});
  EXPECT_EQ(run_for_json({"verify", "--deep"})["positions_checked"], 2 * 64 * 63);
  forge(folder, {table, probe::Metric::kDtz}, [](FileContents& contents) { --contents.payloads[0].back(); });
  EXPECT_EQ(run({"verify"}).status, 0);
  const Finished outcome = run({"verify", "--deep"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.errors, "KvR of suicide is wrong at"));
}

TEST_F(CommandLine, ADryRunPrintsThePlanAndBuildsNothing) {
  const Json plan = run_for_json({"generate", "KRvN", "--dry-run"});
  EXPECT_EQ(plan["tables"].back()["dependencies"], Json({"antichess/plain/RvN", "antichess/plain/KvN"}));
  EXPECT_GT(plan["peak_memory_bytes"], 0);
  EXPECT_TRUE(mentions(run({"generate", "KRvN", "--dry-run"}).output, "3 tables to build"));
  EXPECT_TRUE(folder.contents().empty());
}

TEST_F(CommandLine, ASizeMayHaveAFractionSpacesAndAnySpellingOfItsUnit) {
  for (const char* const size : {"1.5G", "1.5 GiB", "1536mb", "1 536 M", "1610612736"})
    EXPECT_EQ(run_for_json({"generate", "KvK", "--dry-run", "--memory", size})["memory_limit_bytes"], 3 << 29) << size;
  for (const char* const size : {"", "G", "-4G", "4GG", "1.5.2G", "nan", "1e30"})
    EXPECT_EQ(run({"generate", "KvK", "--dry-run", "--memory", size}).status, 2) << size;
}

TEST_F(CommandLine, PerftEndsWithTheCount) {
  EXPECT_EQ(run({"perft", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1", "3"}).output, "8067\n");
  EXPECT_EQ(run({"perft", kLongWin, "0"}).output, "1\n");
}

TEST_F(CommandLine, ALayoutIsABoardThatOtherCommandsAccept) {
  const std::string board = run_for_json({"layout", "--seed", "7", "--spawns", "0", "--destroys", "0"})["board"];
  EXPECT_EQ(std::ranges::count(board, 'U'), 2);
  EXPECT_EQ(run({"generate", "KvN", "--board", board}).status, 0);
  EXPECT_EQ(run_for_json({"boards"})["boards"][1]["board"], "*6*/8/8/2*2*2/2*2*2/8/8/*6*");
}

TEST_F(CommandLine, EachFailureHasItsStatusAndNamesItsCause) {
  write_file(folder.path() / "file", "");
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases{
      {{"generate", "KXvK"}, 2, "'X' is not one of"},
      {{"generate", "KQRBvKQRB"}, 2, "at most 7"},
      {{"generate", "RvN", "--rules", "losers"}, 2, "one king a side"},
      {{"generate", "KvK", "--rules", "chess"}, 2, "unknown rule set"},
      {{"generate", "KvK", "--board", "round"}, 2, "unknown board"},
      {{"generate", "KvK", "--metrics", "dtm"}, 2, "unknown metric"},
      {{"generate", "KvK", "--memory", "lots"}, 2, "not a size"},
      {{"generate", "KvK", "--threads", "-1"}, 2, "--threads must be"},
      {{"generate"}, 2, "nothing to generate"},
      {{"generate", "K*vX"}, 2, "'X' is not one of"},
      {{"generate", "K*"}, 2, "it has no v"},
      {{"generate", "????v????"}, 2, "at most 7"},
      {{"generate", "KR*vKR", "--men", "3"}, 2, "at most 3 men matches"},
      {{"generate", "KvP", "--pawnless"}, 2, "has a pawn"},
      {{"generate", "KRBvKN", "--fit", "--memory", "64M"}, 1, "the limit is 64.0 MiB"},
      {{"copy", "KvK"}, 2, "--to"},
      {{"copy", "--to", folder.path() / "copy"}, 1, "no such tables"},
      {{"remove"}, 2, "nothing to remove"},
      {{"remove", "KRvKN", "--men", "4"}, 2, "one or the other"},
      {{"remove", "KvK"}, 1, "no such files"},
      {{"probe", "8/8/8 w"}, 2, "3 ranks"},
      {{"perft", kLongWin, "deep"}, 2, "the depth"},
      {{"perft", kLongWin, "1", "--board", "mit2002"}, 2, "the FEN's board"},
      {{"frobnicate"}, 2, "frobnicate"},
      {{"generate", "KRBvKN", "--memory", "64M"}, 1, "the limit is 64.0 MiB"},
      {{"generate", "KvK", "--dir", folder.path() / "file"}, 1, "cannot make the folder"},
      {{"stats", "KvK"}, 1, "antibase generate KvK"},
      {{"dump", "KvK"}, 1, "antibase generate KvK"},
      {{"verify"}, 1, "no such tables"},
      {{"probe", "k7/8/8/8/8/8/8/4K2R w K", "--rules", "giveaway"}, 1, "castling rights"},
      {{"probe", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "--generate"}, 1, "too many men"},
  };
  for (const auto& [arguments, status, cause] : cases) {
    const Finished outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << cause;
    EXPECT_TRUE(mentions(outcome.errors, cause));
  }
}

TEST_F(CommandLine, EveryOptionIsInTheManualAndTheCompletions) {
  const std::string completions = read_file(source_path("../packaging/antibase.bash"));
  std::string manual = read_file(source_path("../packaging/antibase.1"));
  std::erase(manual, '\\');
  for (const char* const command : {"generate", "copy", "remove", "probe", "stats", "dump", "verify", "perft", "boards",
                                    "layout", "match", "play", "serve"}) {
    std::string help = run({command, "--help"}).output;
    std::ranges::replace(help, '\n', ' ');
    EXPECT_TRUE(mentions(help, "--json"));
    for (const std::string& word : split(help + command, ' ')) {
      if (word != command && (!word.starts_with("--") || word.ends_with(')') || word.ends_with(':'))) continue;
      EXPECT_TRUE(mentions(manual, word));
      EXPECT_TRUE(mentions(completions, word));
    }
  }
}

}  // namespace
}  // namespace antibase
