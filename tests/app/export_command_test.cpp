// antibase export, as a user runs it.
#include <nlohmann/json.hpp>

#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

class ExportCommand : public testing::Test {
 protected:
  Finished run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"export", "--syzygy", "--to", target.name()});
    return run_program(tables, arguments);
  }

  std::vector<std::string> exported() const {
    std::vector<std::string> names;
    for (const auto& [name, checksum] : target.contents()) names.push_back(name);
    return names;
  }

  void expect_refusal(const std::vector<std::string>& arguments, int status, std::string_view cause) const {
    const Finished finished = run(arguments);
    EXPECT_EQ(finished.status, status);
    EXPECT_TRUE(mentions(finished.errors, cause));
    EXPECT_TRUE(exported().empty());
  }

  Folder tables;
  Folder target;
};

TEST_F(ExportCommand, WritesATableAndAllBelowItFromSeveralFolders) {
  const Folder more;
  more.build("KKvR");
  tables.build("KvR");
  std::filesystem::remove(more.file("KvR", probe::Metric::kWdl));
  const std::vector<std::string> arguments{"rvKK",   "--rules", "giveaway",
                                           "--json", "--dir",   more.name() + ':' + tables.name()};
  std::vector<std::string> dry = arguments;
  dry.emplace_back("--dry-run");
  const auto files = nlohmann::json::parse(run(dry).output)["files"];
  EXPECT_EQ(files, nlohmann::json({"KvR.gtbw", "KvR.gtbz", "KKvR.gtbw", "KKvR.gtbz"}));
  EXPECT_TRUE(exported().empty());

  EXPECT_EQ(nlohmann::json::parse(run(arguments).output)["files"], files);
  EXPECT_EQ(exported().size(), 4U);
  EXPECT_EQ(nlohmann::json::parse(run(arguments).output)["skipped"], 2);
}

TEST_F(ExportCommand, TakesOneGameOfAWholeFolderAndNamesTheRest) {
  tables.build({table_named("KvR"), table_named("KvN", "suicide"), table_named("KRvK", "losers"),
                table_named("KvR", "antichess", "8/8/8/3U4/8/8/8/8")});
  const Finished finished = run({});
  EXPECT_EQ(finished.status, 0);
  EXPECT_TRUE(mentions(finished.errors, "not losers"));
  EXPECT_TRUE(mentions(finished.errors, "8/8/8/3U4/8/8/8/8"));
  EXPECT_EQ(exported(), (std::vector<std::string>{"KvQ.gtbw", "KvQ.gtbz", "KvR.gtbw", "KvR.gtbz"}));
  EXPECT_TRUE(mentions(finished.errors, "not suicide"));

  EXPECT_EQ(run({"--rules", "suicide"}).status, 0);
  EXPECT_TRUE(target.contents().contains("KvN.stbw"));
  tables.build("KvN");
  const Finished mixed = run({"KvN"});
  EXPECT_EQ(mixed.status, 2);
  EXPECT_TRUE(mentions(mixed.errors, "KvN.stbw is a table of suicide"));
}

TEST_F(ExportCommand, RefusesByNameWhatItCannotWrite) {
  expect_refusal({}, 1, "holds no such tables");
  tables.build("KRvN");
  expect_refusal({"KRvK", "--rules", "mit2007"}, 2, "not mit2007");
  expect_refusal({"KvR", "--board", "8/8/8/3S4/8/8/8/8"}, 2, "partial table of 8/8/8/3S4/8/8/8/8");
  expect_refusal({"*7/8/8/3K4/8/8/8/5r2 b"}, 2, "*7/8/8/8/8/8/8/8");
  expect_refusal({"KvQ"}, 1, "antibase generate KvQ");
  expect_refusal({"KRvN", "--memory", "1M"}, 1, "raise --memory");
  expect_refusal({"KRvN", "--to", tables.file("KvN", probe::Metric::kWdl).string()}, 1, "another folder with --to");
  std::filesystem::remove(tables.file("KvN", probe::Metric::kWdl));
  expect_refusal({"KRvN"}, 1, "antibase generate KvN");
}

}  // namespace
}  // namespace antibase
