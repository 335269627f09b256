// Choosing, pricing, copying and removing sets of tables.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

using Names = std::set<std::string>;

class TableSets : public testing::Test {
 protected:
  Finished run(const std::vector<std::string>& arguments) const { return run_program(folder, arguments); }

  nlohmann::json plan(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"generate", "--dry-run", "--json", "--threads", "1"});
    const Finished outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return nlohmann::json::parse(outcome.output);
  }

  Names planned(const std::vector<std::string>& arguments, std::size_t men) const {
    Names names;
    for (const nlohmann::json whole = plan(arguments); const nlohmann::json& table : whole["tables"]) {
      if (const std::string name = table["material"]; name.size() == men + 1) names.insert(name);
    }
    return names;
  }

  static Names files_in(const Folder& tables) {
    Names names;
    for (const auto& [path, checksum] : tables.contents()) names.insert(std::filesystem::path(path).filename());
    return names;
  }

  Folder folder;
  Folder other;
};

TEST_F(TableSets, APatternHasOneManForEachWildcardUnlessMoreAreAllowed) {
  const Names four{"KKvKR", "KQvKR", "KRvKR", "KRvKB", "KRvKN", "KRvKP"};
  EXPECT_EQ(planned({"K*vKR"}, 4), four);
  EXPECT_EQ(planned({" rk V ?k"}, 4), four);
  EXPECT_EQ(planned({"K*vKR"}, 5), Names{});
  EXPECT_EQ(planned({"K*vKR", "--men", "5"}, 5).size(), 21U);
  EXPECT_EQ(planned({"K?vKR", "--men", "5"}, 5), Names{});
  EXPECT_EQ(planned({"*v*", "--men", "3"}, 3).size(), 126U);
  EXPECT_EQ(planned({"??vKR", "--rules", "losers", "--pawnless"}, 4), (Names{"KQvKR", "KRvKR", "KRvKB", "KRvKN"}));
}

TEST_F(TableSets, PawnlessLeavesOutEveryPawn) {
  EXPECT_EQ(plan({"--men", "3", "--pawnless"})["tables_to_build"], 15 + (15 * 5));
}

TEST_F(TableSets, FitLeavesOutWhatIsTooLargeAndWhatRestsOnIt) {
  const std::vector<std::string> wanted{"KRBvKN", "KRPvKN", "KRvKN", "--memory", "80M"};
  EXPECT_EQ(run({"generate", "KRBvKN", "--dry-run", "--memory", "80M"}).status, 1);
  std::vector<std::string> fitted = wanted;
  fitted.emplace_back("--fit");
  EXPECT_EQ(planned(fitted, 4), Names{"KRvKN"});
  EXPECT_EQ(planned(fitted, 5), Names{});
  EXPECT_LE(plan(fitted)["peak_memory_bytes"], 80 << 20);
}

TEST_F(TableSets, FitKeepsTheOtherMetricsOfATableWhoseDtwIsTooLarge) {
  const std::string limit = plan({"KRvKN", "--metrics", "wdl,dtz"})["tables"].back()["memory_bytes"].dump();
  ASSERT_EQ(run({"generate", "KRvKN", "--dry-run", "--threads", "1", "--memory", limit}).status, 1);
  const Finished built = run({"generate", "KRvKN", "--fit", "--threads", "1", "--memory", limit});
  EXPECT_TRUE(mentions(built.errors, "1 table gets no dtw"));
  const Names files = files_in(folder);
  EXPECT_TRUE(files.contains("KRvKN.wdl") && files.contains("KRvKN.dtz") && files.contains("KRvN.dtw"));
  EXPECT_FALSE(files.contains("KRvKN.dtw"));
}

TEST_F(TableSets, ADryRunGivesTheTimeFirstAndALongListOnlyWhenAsked) {
  EXPECT_GT(plan({"KRPvKN"})["core_seconds"], plan({"KRPvKN", "--metrics", "wdl"})["core_seconds"]);
  const std::vector<std::string> summary =
      split(run({"generate", "KRPvKN", "--dry-run", "--threads", "1"}).output, '\n');
  EXPECT_TRUE(mentions(summary.at(0), " s on 1 thread."));
  EXPECT_LT(summary.size(), 4U);
  const std::string rows = run({"generate", "KRPvKN", "--dry-run", "--threads", "1", "--list"}).output;
  EXPECT_TRUE(rows.starts_with(summary.at(0)));
  EXPECT_TRUE(mentions(rows, "\nKRPvKN "));
}

// The seconds were measured, for wdl and dtz on one core with AVX2.
TEST(Pricing, TheTimeOfALargeTableIsRightWithinThreeTimes) {
  for (const auto& [material, seconds] : {std::pair("KKKKKvKK", 121.0),
                                          {"KBNvRRP", 51},
                                          {"KKQBNvP", 67},
                                          {"QQQQvRRP", 586},
                                          {"KKNNvKNN", 620},
                                          {"KQRBvQRN", 117},
                                          {"KBNNvKB", 17},
                                          {"KKKKvKK", 4.2},
                                          {"KQRvQRN", 3.3}}) {
    EXPECT_LT(std::abs(std::log(generator::seconds_to_solve(table_named(material), probe::Metric::kDtz) / seconds)),
              std::log(3))
        << material;
  }
}

TEST_F(TableSets, ScratchIsPricedAndAFolderThatCannotTakeItIsRefusedAtOnce) {
  const std::vector<std::string> dense{"KBNNNvK", "--metrics", "wdl,dtz", "--memory", "900M"};
  const nlohmann::json priced = plan(dense);
  EXPECT_GT(priced["scratch_bytes"], 0);
  EXPECT_EQ(priced["scratch_bytes"], priced["tables"].back()["scratch_bytes"]);

  write_file(other.path() / "file", "");
  const Finished refused = run({"generate", "KvR", "--scratch", other.path() / "file"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_TRUE(mentions(refused.errors, "choose another folder for --scratch"));
  EXPECT_TRUE(folder.contents().empty());
  EXPECT_EQ(run({"generate", "KvR", "--scratch", other.path() / "new" / "folder"}).status, 0);
}

TEST_F(TableSets, TheDiskOfASetIsPricedWithinHalf) {
  const std::vector<std::vector<std::string>> sets{
      {"--men", "3"},
      {"KPvNP"},
      {"KPvKP", "--rules", "mit2002", "--board", "mit2002"},
      {"--men", "4", "--pawnless", "--board", "********/********/**4**/**4**/**4**/**4**/********/********"}};
  for (std::vector<std::string> set : sets) {
    set.insert(set.end(), {"--dir", other.path() / set[0] / set.back().substr(0, 1)});
    const double priced = plan(set)["disk_bytes"];
    set.insert(set.begin(), {"generate", "--json"});
    const double taken = nlohmann::json::parse(run(set).output)["bytes"];
    EXPECT_NEAR(priced / taken, 1, 0.5) << set[2];
  }
}

TEST_F(TableSets, ATraceHasEachStepOfEachSolveAfterThoseThatItWaitsFor) {
  const std::filesystem::path path = other.path() / "trace.json";
  ASSERT_EQ(run({"generate", "KRvN", "--trace", path, "--threads", "2"}).status, 0);
  const nlohmann::json trace = nlohmann::json::parse(read_file(path));
  std::map<int, double> committed;
  std::map<std::string, int> kinds;
  for (const nlohmann::json& event : trace["traceEvents"]) {
    ++kinds[event["cat"]];
    EXPECT_EQ(event["ph"], "X");
    if (event["cat"] == "commit")
      committed[event["args"]["solve"]] = event["ts"].get<double>() + event["dur"].get<double>();
  }
  kinds.erase("help");
  EXPECT_EQ(kinds, (std::map<std::string, int>{{"load", 6}, {"solve", 6}, {"finish", 6}, {"commit", 6}}));
  int waits = 0;
  for (const nlohmann::json& event : trace["traceEvents"]) {
    for (const int earlier : event["args"].value("after", std::vector<int>())) {
      EXPECT_GE(event["ts"].get<double>() + 0.2, committed.at(earlier));
      ++waits;
    }
  }
  // Each dtw waits for its dtz, and both solves of KRvN for those of KvN and RvN.
  EXPECT_EQ(waits, 3 + 4);
  EXPECT_EQ(run({"generate", "KRvN", "--trace", path}).status, 0);
  EXPECT_EQ(nlohmann::json::parse(read_file(path)), trace);
  EXPECT_EQ(run({"generate", "KvK", "--trace", other.path() / "absent" / "trace.json"}).status, 1);
  EXPECT_FALSE(files_in(folder).contains("KvK.wdl"));
}

TEST_F(TableSets, ACopyHasAllThatItNeedsAndNoMore) {
  folder.build({table_named("KRvN"), table_named("KvB")});
  EXPECT_TRUE(mentions(run({"copy", "KRvN", "--to", other.path(), "--dry-run"}).output, "antichess/plain/RvN.dtw\n"));
  EXPECT_EQ(files_in(other), Names{});
  EXPECT_EQ(run({"copy", "K?vN", "--to", other.path(), "--metrics", "wdl"}).status, 0);
  EXPECT_EQ(files_in(other), (Names{"KRvN.wdl", "KvN.wdl", "RvN.wdl"}));
  EXPECT_TRUE(mentions(run_program(other, {"verify", "--deep"}).output, "No problem found"));
  EXPECT_TRUE(mentions(run({"copy", "--to", other.path()}).errors, "Copied 9 files"));
  EXPECT_TRUE(other.contents() == folder.contents());
  EXPECT_TRUE(mentions(run({"copy", "--to", folder.path()}).errors, "Nothing to copy"));

  std::string bytes = read_file(other.file("RvN", probe::Metric::kDtw));
  bytes[probe::kHeaderBytes + 8] ^= 1;
  write_file(other.file("RvN", probe::Metric::kDtw), bytes);
  EXPECT_TRUE(mentions(run({"copy", "K*v*N", "--to", other.path() / "antichess"}).errors, "Copied 1 file "));
  EXPECT_TRUE(other.contents() == folder.contents());
}

TEST_F(TableSets, ACopyNamesAMissingOrDamagedFileAndDoesNotPassItOn) {
  folder.build("KvR", {probe::Metric::kDtz});
  EXPECT_TRUE(mentions(run({"copy", "KRvN", "--to", other.path()}).errors, "antibase generate KRvN"));
  EXPECT_EQ(run({"copy", "KvR", "--to", other.path(), "--metrics", "dtw"}).status, 1);
  std::string bytes = read_file(folder.file("KvR", probe::Metric::kDtz));
  bytes[probe::kHeaderBytes + 8] ^= 1;
  write_file(folder.file("KvR", probe::Metric::kDtz), bytes);
  EXPECT_TRUE(mentions(run({"copy", "KvR", "--to", other.path()}).errors, "KvR.dtz is damaged"));
  EXPECT_EQ(files_in(other), Names{"KvR.wdl"});
}

TEST_F(TableSets, ACopyKeepsFormatOneButNeverPairsItsDtzWithAnotherWdl) {
  folder.copy_from(source_path("formats/1"));
  other.build("KvR", {probe::Metric::kWdl});
  EXPECT_TRUE(mentions(run({"copy", "--to", other.path()}).errors, "KvR.dtz is left out"));
  EXPECT_EQ(other.contents().size() + 1, folder.contents().size());
  EXPECT_TRUE(mentions(run_program(other, {"verify", "--deep"}).output, "No problem found"));
}

TEST_F(TableSets, RemovingLeavesNoTableWithoutWhatItNeeds) {
  folder.build("KRvN");
  const auto whole = folder.contents();
  const Finished refused = run({"remove", "KvN"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_TRUE(mentions(refused.errors, "3 other files need these, such as antichess/plain/KRvN.wdl"));
  EXPECT_TRUE(mentions(run({"remove", "KvN", "--with-dependents", "--dry-run"}).output, "KRvN.dtz"));
  EXPECT_TRUE(folder.contents() == whole);

  EXPECT_EQ(run({"remove", "KvN", "--metrics", "dtw", "--with-dependents"}).status, 0);
  EXPECT_EQ(run({"remove", "?v?", "--metrics", "dtz"}).status, 0);
  EXPECT_EQ(files_in(folder), (Names{"KRvN.wdl", "KRvN.dtz", "KvN.wdl", "RvN.wdl", "RvN.dtw"}));
  EXPECT_TRUE(mentions(run({"verify"}).output, "No problem found"));
  write_file(folder.file("KRvN", probe::Metric::kWdl), "damaged");
  EXPECT_EQ(run({"remove", "NvKR"}).status, 0);
  EXPECT_EQ(files_in(folder), (Names{"KvN.wdl", "RvN.wdl", "RvN.dtw"}));
}

TEST_F(TableSets, RemovingTouchesOnlyTheFirstFolderAndCountsOnTheOthers) {
  folder.build("KRvN");
  other.build("KvN");
  EXPECT_EQ(run({"remove", "KvN", "--dir", folder.name() + ":" + folder.name() + "/."}).status, 1);
  EXPECT_EQ(run({"remove", "KvN", "--dir", folder.name() + ":" + other.name()}).status, 0);
  EXPECT_EQ(files_in(folder).size(), 6U);
  EXPECT_EQ(files_in(other).size(), 3U);
}

}  // namespace
}  // namespace antibase
