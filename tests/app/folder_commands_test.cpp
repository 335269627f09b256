// What copy, remove, verify and generate do with several folders, with proofs, and with files that are not ours.
#include <nlohmann/json.hpp>

#include "engine/prover/prover.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

class FolderCommands : public testing::Test {
 protected:
  Finished run(const std::vector<std::string>& arguments) const { return run_program(a, arguments); }
  Finished run_on_both(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--dir", a.name() + ':' + b.name()});
    return run(arguments);
  }
  std::filesystem::path save_proof(const std::string& position) const {
    return nlohmann::json::parse(run({"prove", position, "--save", "--json", "--threads", "1"}).output)["saved"]
        .get<std::string>();
  }

  // Either king may be taken, and both captures lead to KvR.
  std::filesystem::path save_proof_on_a_table() const {
    a.build("KvR");
    return save_proof("8/8/8/3K4/8/8/5K2/5r2 b");
  }

  // The second rests on the first.
  std::pair<std::filesystem::path, std::filesystem::path> save_two_proofs() const {
    const std::filesystem::path earlier = save_proof("startpos moves e3 g6 Ba6 Nxa6");
    return {earlier, save_proof("startpos moves e3 g6 Ba6")};
  }

  // Nobody knows the result after 1. b3.
  std::filesystem::path save_work() const {
    probe::Tablebase tables({a.path()}, 0);
    return engine::Prover(tables, 1, 1 << 20)
        .prove(game_of("startpos", "b3"), {.limits = {.nodes = 2000}, .save = true})
        .saved;
  }

  void expect_refusal(const Finished& finished, const std::map<std::string, std::uint64_t>& before) const {
    EXPECT_EQ(finished.status, 1);
    EXPECT_TRUE(mentions(finished.errors, "nothing was removed"));
    EXPECT_TRUE(a.contents() == before);
  }

  Folder a;
  Folder b;
};

TEST_F(FolderCommands, ACopyThatIsEmptyOrDamagedInsideDoesNotMakeUpForARemovedTable) {
  a.build("KRvK");
  b.copy_from(a.path());
  const auto whole = a.contents();
  std::string bytes = read_file(b.file("KvR", probe::Metric::kWdl));
  bytes[probe::kHeaderBytes + 8] ^= 1;
  for (const std::string& copy : {std::string(), bytes, read_file(b.file("KvK", probe::Metric::kWdl))}) {
    write_file(b.file("KvR", probe::Metric::kWdl), copy);
    expect_refusal(run_on_both({"remove", "KvR"}), whole);
    expect_refusal(run_on_both({"remove", "KvR", "--with-dependents"}), whole);
  }
}

TEST_F(FolderCommands, APartialCopyDoesNotMakeUpForAFullTable) {
  const std::string board = "********/********/********/********/4****/4****/1S2****/4****";
  ASSERT_EQ(run({"generate", "KRvK", "--board", board, "--metrics", "wdl"}).status, 0);
  ASSERT_EQ(run_program(b, {"generate", "KvR", "--board", board, "--partial"}).status, 0);
  const auto whole = a.contents();
  expect_refusal(run_on_both({"remove", "KvR", "--board", board}), whole);
}

TEST_F(FolderCommands, CopyLeavesTheTargetsPartialTableAloneIfItCannotReplaceItsWdl) {
  const std::string board = "********/********/********/********/4****/4****/1S2****/4****";
  a.build({table_named("KvR", "antichess", board)});
  ASSERT_EQ(run_program(b, {"generate", "KvR", "--board", board, "--partial"}).status, 0);
  write_file(a.file(table_named("KvR", "antichess", board), probe::Metric::kWdl), "");
  const std::filesystem::path dtz = b.file(table_named("KvR", "antichess", board), probe::Metric::kDtz);
  const std::string before = read_file(dtz);
  EXPECT_EQ(run({"copy", "--to", b.name()}).status, 1);
  EXPECT_TRUE(read_file(dtz) == before);
}

TEST_F(FolderCommands, RemoveMindsTheTablesOfALaterFolder) {
  b.build("KRvK");
  a.build("KvR");
  for (const probe::Metric metric : probe::kMetrics) std::filesystem::remove(b.file("KvR", metric));
  const auto whole = a.contents();
  expect_refusal(run_on_both({"remove", "KvR", "--with-dependents"}), whole);
}

TEST_F(FolderCommands, RemoveTellsALinkFromTheFileThatItLeadsTo) {
  b.build("KRvK");
  a.copy_from(b.path());
  for (const probe::Metric metric : probe::kMetrics) {
    std::filesystem::remove(b.file("KvR", metric));
    for (const char* const material : {"KRvK", "KvK"}) {
      std::filesystem::remove(a.file(material, metric));
      std::filesystem::create_symlink(b.file(material, metric), a.file(material, metric));
    }
  }
  const auto whole = a.contents();
  expect_refusal(run_on_both({"remove", "KvR", "--with-dependents"}), whole);
  EXPECT_EQ(run({"remove", "KvK", "--dir", b.name() + ':' + a.name()}).status, 1);
  EXPECT_EQ(run_on_both({"remove", "KvK"}).status, 0);
}

TEST_F(FolderCommands, CopyAddsWorkToThatOfTheTargetAndProveReadsALaterFoldersToo) {
  const std::filesystem::path own = save_work();
  const std::filesystem::path other = b.path() / own.lexically_relative(a.path());
  write_file(other, "");
  EXPECT_EQ(run({"copy", "--to", b.name()}).status, 0);
  EXPECT_EQ(std::filesystem::file_size(other), std::filesystem::file_size(own));
  save_work();
  EXPECT_TRUE(mentions(run_program(b, {"copy", "--to", a.name()}).errors, "Nothing to copy"));
  EXPECT_EQ(run({"copy", "--to", b.name()}).status, 0);
  EXPECT_EQ(std::filesystem::file_size(other), std::filesystem::file_size(own));
  std::filesystem::remove(own);
  EXPECT_TRUE(
      mentions(run_on_both({"prove", "startpos moves b3", "--save", "--time", "0"}).output, "after the saved work"));
}

TEST_F(FolderCommands, CopyTakesAFileThatIsDamagedInsideFromALaterFolder) {
  b.build("KvR");
  a.copy_from(b.path());
  std::string bytes = read_file(a.file("KvR", probe::Metric::kWdl));
  bytes[probe::kHeaderBytes + 8] ^= 1;
  write_file(a.file("KvR", probe::Metric::kWdl), bytes);
  const Folder target;
  EXPECT_EQ(run_on_both({"copy", "--to", target.name()}).status, 0);
  EXPECT_TRUE(target.contents() == b.contents());
}

TEST_F(FolderCommands, RemoveMindsTheProofsThatRestOnATable) {
  const std::filesystem::path proof = save_proof_on_a_table();
  a.build("KvN");
  const std::filesystem::path unrelated = save_proof("startpos moves e4");
  EXPECT_EQ(run({"remove", "KvR", "--metrics", "dtw"}).status, 0);
  const auto whole = a.contents();
  const Finished refused = run({"remove", "KvR"});
  expect_refusal(refused, whole);
  EXPECT_TRUE(mentions(refused.errors, "1 proof"));
  EXPECT_TRUE(mentions(run({"remove", "KvR", "--with-dependents", "--dry-run"}).output, proof.filename().string()));
  EXPECT_EQ(run({"remove", "KvR", "--with-dependents"}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(proof));
  EXPECT_TRUE(std::filesystem::exists(unrelated));
  EXPECT_EQ(run({"verify"}).status, 0);
}

TEST_F(FolderCommands, CopyTakesTheProofsAndTheWorkWithWhatTheyRestOn) {
  save_proof_on_a_table();
  save_two_proofs();
  save_work();
  EXPECT_TRUE(mentions(run({"copy", "KvR", "--to", b.name()}).errors, "This leaves out 3 proofs"));
  EXPECT_EQ(run({"copy", "--to", b.name()}).status, 0);
  EXPECT_TRUE(b.contents() == a.contents());
  EXPECT_TRUE(mentions(run({"copy", "--to", b.name()}).errors, "Nothing to copy"));
  const Folder small;
  EXPECT_EQ(run({"copy", "--to", small.name(), "--metrics", "wdl"}).status, 0);
  EXPECT_TRUE(mentions(run_program(small, {"verify"}).output, "3 proofs pass"));
}

TEST_F(FolderCommands, AProofWhoseEarlierProofIsMissingIsIncompleteAndNotDamaged) {
  const auto [earlier, later] = save_two_proofs();
  std::filesystem::remove(earlier);
  for (const std::vector<std::string>& command : {std::vector<std::string>{"verify"}, {"verify", "--deep"}}) {
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, 1);
    EXPECT_TRUE(mentions(finished.errors, system::path_text(later) + " is incomplete"));
    EXPECT_TRUE(mentions(finished.errors, "antibase prove '"));
    EXPECT_FALSE(mentions(finished.errors, "damaged") || mentions(finished.errors, "delete")) << finished.errors;
  }
}

TEST_F(FolderCommands, AProofWhoseTableIsMissingNamesIt) {
  const std::filesystem::path proof = save_proof_on_a_table();
  std::filesystem::remove_all(a.path() / "antichess");
  const Finished finished = run({"verify"});
  EXPECT_TRUE(mentions(finished.errors, system::path_text(proof) + " is incomplete"));
  EXPECT_TRUE(mentions(finished.errors, "antibase generate KvR"));
}

TEST_F(FolderCommands, ARewriteMendsAnOldDtzWhoseWdlWasRewrittenWithoutIt) {
  const Folder old;
  old.copy_from(source_path("formats/1"));
  write_file(a.file("KvR", probe::Metric::kWdl), read_file(old.file("KvR", probe::Metric::kWdl)));
  write_file(b.file("KvR", probe::Metric::kDtz), read_file(old.file("KvR", probe::Metric::kDtz)));
  EXPECT_EQ(run_on_both({"verify"}).status, 0);
  ASSERT_EQ(run({"generate", "--rewrite"}).status, 0);
  for (const Finished& finished : {run_on_both({"probe", kLongWin}), run_on_both({"verify"})}) {
    EXPECT_TRUE(mentions(finished.errors, "antibase generate KvR"));
    EXPECT_FALSE(mentions(finished.errors, "damaged")) << finished.errors;
  }
  EXPECT_TRUE(mentions(run_on_both({"generate", "--rewrite"}).errors, "Built 1 table"));
  EXPECT_TRUE(mentions(run_on_both({"probe", kLongWin}).output, "dtz 32"));
  EXPECT_EQ(run_on_both({"verify", "--deep"}).status, 0);
  EXPECT_TRUE(mentions(run({"probe", kLongWin, "--dir", b.name() + ':' + a.name()}).output, "dtz 32"));
}

TEST_F(FolderCommands, AnEmptyFileDoesNotHideItsCopyInALaterFolder) {
  b.build("KvR");
  write_file(a.file("KvR", probe::Metric::kWdl), "");
  EXPECT_TRUE(mentions(run_on_both({"probe", kLongWin}).output, "Black wins in 32 plies"));
}

TEST_F(FolderCommands, OtherProgramsFilesArePassedOverAndABadProofGetsOneWarning) {
  a.build("KvR");
  const std::filesystem::path proof = save_proof("startpos moves e4");
  const auto ours = a.contents();
  write_file(proof.parent_path() / ("._" + proof.filename().string()), "Mac OS X");
  write_file(a.file("KvR", probe::Metric::kWdl).replace_filename("._KvR.wdl"), "Mac OS X");
  for (const char* const command : {"verify", "stats"}) EXPECT_EQ(run({command}).errors, "");

  write_file(proof.parent_path() / "0000000000000001.proof", "");
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"probe", "-"}, {"prove", "-"}, {"copy", "--to", b.name()}}) {
    const Finished finished = run_program(a, command, "startpos moves e4\nstartpos moves e4\n");
    EXPECT_EQ(finished.status, 0) << finished.errors;
    EXPECT_TRUE(mentions(finished.errors, "0000000000000001.proof is damaged"));
    EXPECT_EQ(finished.errors.find("warning"), finished.errors.rfind("warning")) << finished.errors;
  }
  EXPECT_TRUE(b.contents() == ours);
  EXPECT_TRUE(mentions(run({"probe", "startpos moves e4"}).output, "Black wins, by a stored proof"));
  EXPECT_EQ(run({"find", "--records"}).status, 0);
}

TEST_F(FolderCommands, AStrayOrEmptyTableFileDoesNotStopTheOthers) {
  a.build({table_named("KvR"), table_named("KvN")});
  write_file(a.file("KvR", probe::Metric::kWdl).replace_filename("KvR (1).wdl"),
             read_file(a.file("KvR", probe::Metric::kWdl)));
  EXPECT_EQ(run({"find", "--records"}).status, 0);
  write_file(a.file("KvN", probe::Metric::kDtw), "");
  const Finished found = run({"find", "--records"});
  EXPECT_EQ(found.status, 1);
  EXPECT_TRUE(mentions(found.output, R"(id "KvR")"));
  EXPECT_TRUE(mentions(found.errors, "KvN.dtw is damaged"));
  EXPECT_EQ(run({"copy", "--to", b.name()}).status, 1);
  EXPECT_EQ(b.contents().size(), 5U);
}

TEST_F(FolderCommands, StatsSeparatesItsColumnsAndKnowsSyzygysFiles) {
  write_file(a.path() / "KvR.gtbw", "theirs");
  EXPECT_TRUE(mentions(run({"stats"}).output, "Syzygy's files"));
  EXPECT_TRUE(mentions(run({"probe", kLongWin}).errors, "Syzygy's files"));
  for (const char* const moves : {"e4", "e3 d5", "e3 d6", "d4"}) save_proof(std::string("startpos moves ") + moves);
  for (const std::string& line : split(run({"stats"}).output, '\n'))
    EXPECT_EQ(mentions(line, "positions ") ? 1 : 0, mentions(line, "positions") ? 1 : 0) << line;
}

}  // namespace
}  // namespace antibase
