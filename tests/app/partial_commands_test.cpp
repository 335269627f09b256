// The commands on partial tables.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

class PartialCommands : public testing::Test {
 protected:
  static constexpr const char* kBoard = "********/********/********/********/3*****/S2*****/2S*****/3*****";

  Finished run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--board", kBoard});
    return run_program(folder, arguments);
  }

  nlohmann::json json_of(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    const Finished outcome = run(std::move(arguments));
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return nlohmann::json::parse(outcome.output);
  }

  // By position.
  std::map<std::string, nlohmann::json> dump() const {
    std::map<std::string, nlohmann::json> entries;
    for (const std::string& line : split(run({"dump", "NvR", "--json"}).output, '\n')) {
      if (line.empty()) continue;
      const nlohmann::json entry = nlohmann::json::parse(line);
      entries[entry["fen"]] = entry;
    }
    return entries;
  }

  Folder folder;
};

TEST_F(PartialCommands, StatsAndDumpCountTheUndecidedAndNeverADraw) {
  for (const char* const metrics : {"wdl,dtz", "dtw"}) {
    json_of({"generate", "NvR", "--partial", "--metrics", metrics});
    const nlohmann::json stats = json_of({"stats", "NvR"});
    EXPECT_EQ(stats["spawn_limit"], 2);
    EXPECT_EQ(stats["white"]["draw"], 0);
    EXPECT_TRUE(stats["white"]["longest_dtz"].is_null());
    std::map<std::string, int> winners;
    for (const auto& [fen, entry] : dump()) ++winners[entry["winner"]];
    EXPECT_GT(winners["?"], 0);
    EXPECT_EQ(winners["?"], int{stats["white"]["undecided"]} + int{stats["black"]["undecided"]});
    EXPECT_EQ(winners["w"], int{stats["white"]["win"]} + int{stats["black"]["loss"]});
    EXPECT_EQ(winners["d"], 0);
  }
}

TEST_F(PartialCommands, AProbeNamesItsSourceAndItsBoundsUntilTheFullTableIsBuilt) {
  json_of({"generate", "NvR", "--partial", "--metrics", "wdl,dtz,dtw"});
  std::string open;
  std::string won;
  for (const auto& [fen, entry] : dump()) {
    if (entry["winner"] == "?") open = fen;
    if (entry.value("plies_at_most", 0) > 2 && entry["winner"] == "w") won = fen;
  }
  const Finished undecided = run_program(folder, {"probe", open, "--json"});
  EXPECT_EQ(undecided.status, 1);
  EXPECT_EQ(nlohmann::json::parse(undecided.output)["category"], "unknown");
  const nlohmann::json partial = nlohmann::json::parse(run_program(folder, {"probe", won, "--json"}).output);
  EXPECT_EQ(partial["source"], "partial");
  EXPECT_TRUE(partial["dtz"].is_null() && partial["dtw"].is_null());

  EXPECT_EQ(run_program(folder, {"probe", open, "--generate"}).status, 0);
  const nlohmann::json full = nlohmann::json::parse(run_program(folder, {"probe", won, "--json"}).output);
  EXPECT_EQ(full["source"], "table");
  EXPECT_EQ(full["category"], partial["category"]);
  EXPECT_LE(std::abs(int{full["dtw"]}), std::abs(int{partial["dtw_at_most"]}));
}

TEST_F(PartialCommands, VerifyCoversEverySubsetOfThePowerUps) {
  // A king takes a spawn with no effect, so each subset is within the limit.
  json_of({"generate", "KvN", "--partial"});
  const nlohmann::json checked = json_of({"verify", "--deep"});
  EXPECT_EQ(checked["tables_checked"], 4);
  EXPECT_EQ(checked["partial_tables"], 3);
  write_file(
      folder.file(table_named("KvN", "antichess", "********/********/********/********/3*****/3*****/3*****/3*****"),
                  probe::Metric::kWdl),
      "damaged");
  EXPECT_EQ(run({"verify"}).status, 1);
}

TEST_F(PartialCommands, OfTwoTablesWithOneLimitTheOneThatDecidesMoreIsKeptAndRead) {
  const std::string holes = "********/********/********/********/";
  const std::string both = holes + "4****/S3****/3S****/4****";
  const Folder other;
  for (const char* const one : {"4****/S3****/4****/4****", "4****/4****/3S****/4****"})
    ASSERT_EQ(run_program(folder, {"generate", "KRvK", "--board", holes + one}).status, 0);
  for (const Folder* const each : {&std::as_const(folder), &other})
    ASSERT_EQ(run_program(*each, {"generate", "KRvK", "--board", both, "--partial"}).status, 0);
  const auto undecided_in = [&](const std::string& folders) {
    const Finished outcome = run_program(folder, {"stats", "KRvK", "--board", both, "--json", "--dir", folders});
    return int{nlohmann::json::parse(outcome.output)["black"]["undecided"]};
  };
  const int fewest = undecided_in(folder.name());
  ASSERT_LT(fewest, undecided_in(other.name()));
  EXPECT_EQ(undecided_in(other.name() + ':' + folder.name()), fewest);
  EXPECT_EQ(run_program(other, {"copy", "--to", folder.name()}).status, 0);
  EXPECT_EQ(undecided_in(folder.name()), fewest);
  EXPECT_EQ(run_program(folder, {"copy", "--to", other.name()}).status, 0);
  EXPECT_EQ(undecided_in(other.name()), fewest);
}

TEST_F(PartialCommands, ARefusalOffersThePartialTablesWithTheirCost) {
  const std::vector<std::string> command{"generate", "KRvKN", "--rules",   "mit2007",
                                         "--memory", "1G",    "--dry-run", "--board"};
  const auto errors_on = [&](const char* board, const char* material) {
    std::vector<std::string> arguments = command;
    arguments[1] = material;
    arguments.emplace_back(board);
    const Finished outcome = run_program(folder, arguments);
    EXPECT_EQ(outcome.status, 1);
    return outcome.errors;
  };
  EXPECT_TRUE(
      mentions(errors_on("8/8/U6D/5S2/2S5/D6U/8/8", "KRvKN"),
               "--partial, which follows no spawn past 4 men and leaves some positions undecided: 176 tables, about"));
  EXPECT_FALSE(mentions(errors_on("8/8/U7/8/8/8/8/8", "KRBvKNB"), "--partial"));
}

}  // namespace
}  // namespace antibase
