// prove's --for and --hints, its report, several of it at once, and antibase proofs.
#include <csignal>
#include <nlohmann/json.hpp>

#include "core/legal_moves.h"
#include "game/variations.h"
#include "probe/proofs/proof_store.h"
#include "tests/support/load_game.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

class ProofsCommand : public testing::Test {
 protected:
  Finished run(const std::vector<std::string>& arguments) const { return run_program(folder, arguments); }
  nlohmann::json json_of(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(run(arguments).output);
  }

  Folder folder;
};

TEST_F(ProofsCommand, ForLooksOnlyForThatSidesWin) {
  EXPECT_EQ(json_of({"prove", "startpos moves e4", "--for", "Black"})["category"], "win");
  const Finished hopeless = run({"prove", "8/8/8/8/8/8/8/R1r5 b", "--for", "black"});
  EXPECT_EQ(hopeless.status, 1);
  EXPECT_TRUE(mentions(hopeless.errors, "no line left to try for Black"));
  const Finished refused = run({"prove", "startpos", "--for", "me"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(mentions(refused.errors, "--for is white or black"));
}

TEST_F(ProofsCommand, HintsComeFromEveryGameAndVariation) {
  const std::string hints = (folder.path() / "hints.pgn").string();
  write_file(hints, "1. b3 *\r\n\r\n1. e3 d5 (1... d6 2. Ba6) *\r\n");
  EXPECT_EQ(json_of({"prove", "startpos moves e3 d6"})["move"], "d1g4");
  EXPECT_EQ(json_of({"prove", "startpos moves e3 d6", "--hints", hints})["move"], "f1a6");
  write_file(hints, "1. e5 *\n");
  for (const std::string& file : {hints, hints + ".absent"}) {
    const Finished refused = run({"prove", "startpos moves e3 d6", "--hints", file});
    EXPECT_EQ(refused.status, 2);
    EXPECT_TRUE(mentions(refused.errors, file));
  }
}

TEST_F(ProofsCommand, ProcessesShareTheWorkAndAKillKeepsIt) {
  const std::vector<std::string> command{"prove", "startpos moves e3", "--for", "white", "--save", "--threads",
                                         "1",     "--memory",          "64M"};
  Process one(folder, command);
  Process two(folder, command);
  two.await_message("2 workers");
  one.send(SIGKILL);
  one.wait();
  two.send(SIGINT);
  const Finished stopped = two.wait();
  EXPECT_TRUE(mentions(stopped.output, " of the 20 replies "));
  EXPECT_TRUE(mentions(stopped.output, "Hardest line: 1... "));

  const Folder other;
  ASSERT_EQ(run({"copy", "--to", other.name()}).status, 0);
  const nlohmann::json standing = json_of({"proofs"})["work"].at(0)["standing"];
  EXPECT_EQ(standing["for"], "white");
  EXPECT_EQ(standing["workers"], 0);
  EXPECT_EQ(standing["replies"].size(), 20U);
  EXPECT_GT(standing["nodes"], 4000);
  EXPECT_GT(standing["nodes_left"], 0);
  EXPECT_EQ(json_of({"proofs", "list", "--dir", other.name()})["work"].at(0)["standing"]["replies"],
            standing["replies"]);
  EXPECT_TRUE(mentions(run({"proofs"}).output, "Unfinished"));
}

TEST_F(ProofsCommand, TheReportOffersTheTablesThatTheSearchLacks) {
  Process process(folder,
                  {"prove", "8/8/8/3K4/8/8/1k6/1k6 w", "--save", "--json", "--threads", "1", "--memory", "64M"});
  process.await_message("nodes, about");
  process.send(SIGINT);
  const nlohmann::json offers = nlohmann::json::parse(process.wait().output)["standing"]["tables"];
  EXPECT_EQ(offers.back()["command"], "antibase generate KKvK --metrics wdl");
  EXPECT_GT(offers.back()["disk_bytes"], 0);
  EXPECT_TRUE(mentions(run({"proofs"}).output, "antibase generate KKvK --metrics wdl"));
}

TEST_F(ProofsCommand, AMergedProofStandsAloneAndNamesItsTables) {
  constexpr const char* kTwoQueens = "8/6r1/8/8/8/1QQ5/2k5/8 w";
  folder.build({table_named("QQvK"), table_named("QQvR")});
  EXPECT_TRUE(mentions(run({"proofs"}).output, "holds no such proofs"));
  const Finished unproved = run({"proofs", "merge", kTwoQueens});
  EXPECT_EQ(unproved.status, 1);
  EXPECT_TRUE(mentions(unproved.errors, "antibase prove '"));

  ASSERT_EQ(run({"prove", kTwoQueens, "--save"}).status, 0);
  const nlohmann::json before = json_of({"proofs"})["proofs"].at(0);
  EXPECT_EQ(json_of({"proofs", "merge", kTwoQueens, "--keep"})["files_kept"], 1);
  const nlohmann::json merged = json_of({"proofs", "merge", kTwoQueens});
  EXPECT_EQ(merged["files_removed"], 1);
  EXPECT_TRUE(mentions(merged["tables"].dump(), "antichess/plain/KvQ.wdl"));
  EXPECT_EQ(merged["tables"], before["tables"]);
  const auto contents = folder.contents();
  EXPECT_EQ(run({"proofs", "merge", kTwoQueens}).status, 0);
  EXPECT_EQ(folder.contents(), contents);
  EXPECT_EQ(run({"verify", "--deep", "--proofs"}).status, 0);

  std::filesystem::remove_all(folder.path() / "antichess");
  const nlohmann::json listed = json_of({"proofs"})["proofs"].at(0);
  EXPECT_EQ(listed["tables"], merged["tables"]);
  EXPECT_EQ(listed["complete"], false);
  const Finished without_tables = run({"proofs", "merge", kTwoQueens});
  EXPECT_EQ(without_tables.status, 1);
  EXPECT_TRUE(mentions(without_tables.errors, "antibase generate"));
}

TEST_F(ProofsCommand, TwoMergesAtOnceLeaveTheProof) {
  ASSERT_EQ(run({"prove", "startpos moves e3 g6", "--save"}).status, 0);
  Process one(folder, {"proofs", "merge", "startpos moves e3 g6"});
  Process two(folder, {"proofs", "merge", "rnbqkbnr/pppppp1p/6p1/8/8/4P3/PPPP1PPP/RNBQKBNR w - - 0 9"});
  EXPECT_EQ(one.wait().status, 0);
  EXPECT_EQ(two.wait().status, 0);
  EXPECT_EQ(folder.contents().size(), 1U);
  EXPECT_EQ(json_of({"probe", "startpos moves e3 g6"})["category"], "win");
}

// Returns how many of Black's choices it checked.
int expect_every_defence_hardest_first(probe::ProofStore& proofs, Position position,
                                       std::span<const game::PlayedMove> moves, bool is_variation) {
  int choices = 0;
  for (const game::PlayedMove& played : moves) {
    const std::vector<game::Variation>& others = played.annotation.variations;
    const auto size_after = [&](Move move) { return proofs.find(position.after(move)).value_or(probe::Claim{}).size; };
    if (position.turn() == kWhite) {
      EXPECT_EQ(played.move, proofs.find(position).value_or(probe::Claim{}).move);
    } else if (!is_variation || &played != moves.data()) {
      EXPECT_EQ(1 + others.size(), static_cast<std::size_t>(legal_moves(position).size()));
    }
    std::vector<int> sizes{size_after(played.move)};
    for (const game::Variation& other : others) {
      sizes.push_back(size_after(other.moves.at(0).move));
      choices += expect_every_defence_hardest_first(proofs, position, other.moves, /*is_variation=*/true);
    }
    EXPECT_TRUE(std::ranges::is_sorted(sizes, std::greater()));
    choices += others.empty() ? 0 : 1;
    position = position.after(played.move);
  }
  return choices;
}

TEST_F(ProofsCommand, AnExportIsATreeWithTheHardestDefencesFirst) {
  EXPECT_EQ(run({"proofs", "export", "startpos moves e3 g6"}).status, 1);
  ASSERT_EQ(run({"prove", "startpos moves e3 g6", "--save", "--threads", "1"}).status, 0);
  const std::string pgn = run({"proofs", "export", "startpos moves e3 g6", "--moves", "400"}).output;
  EXPECT_TRUE(mentions(pgn, "[Variant \"Antichess\"]"));
  const game::LoadedGame loaded = games_in(pgn).at(0).load({});
  EXPECT_TRUE(loaded.notices.empty());
  EXPECT_LE(game::plies_in(loaded.game.moves()), 400U);
  EXPECT_GT(game::plies_in(loaded.game.moves()), 300U);
  probe::ProofStore proofs({folder.path()});
  EXPECT_GT(expect_every_defence_hardest_first(proofs, loaded.game.positions().at(2),
                                               std::span(loaded.game.moves()).subspan(2), /*is_variation=*/false),
            3);
}

TEST_F(ProofsCommand, SavingCataloguesTheProofsAndSoDoesTheCommand) {
  for (const std::string moves : {"e4", "d4", "d3", "e3 d5"})
    ASSERT_EQ(run({"prove", "startpos moves " + moves, "--save"}).status, 0);
  const auto contents = folder.contents();
  std::filesystem::remove(probe::all_proof_files(folder.path(), probe::kCatalogueEnding).at(0));
  EXPECT_EQ(run({"proofs", "catalogue"}).status, 0);
  EXPECT_EQ(folder.contents(), contents);
}

}  // namespace
}  // namespace antibase
