// prove, analyse and probe --search, and what the other commands do with stored proofs.
#include <csignal>
#include <nlohmann/json.hpp>

#include "analysis/review/game_review.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "probe/proofs/proof_store.h"
#include "tests/support/load_game.h"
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
  for (const std::string_view ending : {probe::kWorkEnding, probe::kTreeEnding})
    ASSERT_EQ(probe::all_proof_files(folder.path(), ending).size(), 1U) << ending;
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

TEST_F(Proving, ADamagedProofIsNamedAndNotUsed) {
  const std::string path = json_of({"prove", "startpos moves e4", "--save"})["saved"];
  std::string bytes = read_file(path);
  probe::BlockReader reader;
  for (const probe::ProofFile file(path, reader); const probe::ProofSegment& segment : file.index().segments) {
    for (const probe::ProofBlock& block : segment) bytes[block.frame.offset + (block.frame.bytes / 2)] ^= 1;
  }
  write_file(path, bytes);
  for (const std::vector<std::string>& command : {std::vector<std::string>{"probe", "startpos moves e4"}, {"verify"}}) {
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, 1) << command[0];
    EXPECT_TRUE(mentions(finished.errors, path + " is damaged"));
    EXPECT_FALSE(mentions(finished.output, "wins"));
  }
  const Finished again = run({"prove", "startpos moves e4", "--json"});
  EXPECT_TRUE(mentions(again.errors, "warning: " + path + " is damaged"));
  EXPECT_EQ(nlohmann::json::parse(again.output)["source"], "search");
}

TEST_F(Proving, AProofWithoutItsTablesStillNamesItsOwnMove) {
  constexpr const char* kTwoQueens = "8/6r1/8/8/8/1QQ5/2k5/8 w";
  folder.build({table_named("QQvK"), table_named("QQvR")});
  ASSERT_EQ(json_of({"prove", kTwoQueens, "--save"})["move"], "c3g7");
  std::filesystem::remove_all(folder.path() / "antichess");
  EXPECT_EQ(json_of({"prove", kTwoQueens})["line"], nlohmann::json::array({"c3g7"}));
  const nlohmann::json probed = json_of({"probe", kTwoQueens, "--line"});
  EXPECT_EQ(probed["category"], "win");
  EXPECT_EQ(probed["line"], nlohmann::json::array({"c3g7"}));
  for (const nlohmann::json& move : probed["moves"])
    EXPECT_EQ(move["category"], move["uci"] == "c3g7" ? "loss" : "unknown");
  EXPECT_EQ(probed["moves"][0]["uci"], "c3g7");
  EXPECT_EQ(json_of({"analyse", source_path("games/qbxc2.pgn"), "--time", "600"})["summary"],
            "White lost the game with 1. Qbxc2; 1. Qxg7 wins.");
}

TEST_F(Proving, InAProofTheHardestDefenceLeads) {
  const nlohmann::json proved = json_of({"prove", "startpos moves e3 g6", "--save", "--threads", "1"});
  probe::ProofStore proofs({folder.path()});
  std::string moves = "e3 g6";
  int choices = 0;
  for (const std::string move : proved["line"]) {
    const Position position = game_of("startpos", moves += ' ' + move).back();
    if (position.turn() == kWhite || legal_moves(position).size() < 2) continue;
    ++choices;
    std::vector<int> sizes;
    for (const nlohmann::json probed = json_of({"probe", "startpos moves " + moves});
         const nlohmann::json& reply : probed["moves"])
      sizes.push_back(proofs.find(position.after(parse_move(position, reply["uci"].get<std::string>())))
                          .value_or(probe::Claim{})
                          .size);
    EXPECT_TRUE(std::ranges::is_sorted(sizes, std::greater())) << moves;
  }
  EXPECT_GT(choices, 2);
}

TEST_F(Proving, AFolderThatCannotBeWrittenStillGetsTheVerdict) {
  const Finished on_full_disk = Process(folder, {"prove", "startpos moves e3 g6", "--save"}, "", 2000).wait();
  write_file(folder.path() / "file", "");
  const Finished in_a_file = run({"prove", "startpos moves e3 g6", "--save", "--dir", folder.path() / "file/tables"});
  for (const Finished& finished : {on_full_disk, in_a_file}) {
    EXPECT_EQ(finished.status, 1);
    EXPECT_TRUE(mentions(finished.output, "White to move. White wins with "));
    EXPECT_TRUE(mentions(finished.errors, "the proof is not saved"));
  }
  const Finished unproved = run({"prove", kOpenQuestion, "--save", "--time", "0.01", "--dir", folder.path() / "file"});
  EXPECT_TRUE(mentions(unproved.errors, "the work is not saved"));
  EXPECT_FALSE(mentions(unproved.errors, "the work is kept"));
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

TEST_F(Proving, ASearchThatCannotProveThePositionStillSettlesItsEasyMoves) {
  const nlohmann::json answer = json_of({"probe", "startpos moves e3", "--search", "0.3"});
  EXPECT_EQ(answer["category"], "unknown");
  std::map<std::string, std::string> categories_after;
  for (const nlohmann::json& move : answer["moves"]) categories_after[move["san"]] = move["category"];
  EXPECT_EQ(categories_after["d5"], "win");
  EXPECT_EQ(categories_after["d6"], "win");
  EXPECT_EQ(categories_after["b6"], "unknown");
  EXPECT_EQ(answer["moves"][0]["category"], "unknown");
}

TEST_F(Proving, AdviceToBuildATableGivesItsCost) {
  EXPECT_TRUE(mentions(run({"probe", "3k1n2/1P6/p2p4/3P4/8/8/8/8 w"}).errors, "GiB of disk"));
}

TEST_F(Proving, AdviceWithinAnAnswerIsNotPriced) {
  const std::string reason = json_of({"probe", "3k1n2/1P6/p2p4/3P4/8/8/8/8 w"})["reason"];
  const std::string in_batch = run({"probe", "-"}, "3k1n2/1P6/p2p4/3P4/8/8/8/8 w\n").errors;
  for (const std::string& advice : {reason, in_batch}) {
    EXPECT_TRUE(mentions(advice, "build it with: antibase generate KNPPvPP"));
    EXPECT_FALSE(mentions(advice, "of disk"));
  }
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

  const std::vector<game::SavedGame> written = games_in(finished.output);
  ASSERT_EQ(written.size(), 3U);
  const game::Game first = written.at(0).load({}).game;
  for (const game::PlayedMove& move : first.moves()) EXPECT_EQ(move.annotation.glyphs, std::vector<std::string>{"$4"});
  EXPECT_EQ(first.moves().at(0).annotation.comments,
            (std::vector<std::string>{"mine", "Antibase: proved to be a mistake."}));
  EXPECT_TRUE(mentions(first.notes.comments.at(0), "White lost the game with 2. Kc6; 2. Kc4 wins."));
  EXPECT_TRUE(mentions(first.notes.comments.at(0), "Black gave away a win with 1... Rf4; 1... Rf3 wins."));
  EXPECT_EQ(first.moves().at(0).annotation.variations.at(0).moves.at(0).move, Move(square_at(5, 0), square_at(5, 2)));
  EXPECT_TRUE(written.at(2).load({}).game.moves().at(0).annotation.empty());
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

TEST_F(Proving, AnalyseNamesTheMovesAmongWhichAWinWasLost) {
  // With no time, only the stored proofs are known.
  const std::string winning = json_of({"prove", "startpos moves e3 g6", "--save", "--threads", "1"})["move"];
  ASSERT_EQ(json_of({"prove", "startpos moves e3 g6 Ke2 a6 d4", "--save", "--threads", "1"})["category"], "win");
  const Position start = game_of("startpos", "e3 g6").back();
  const std::string move = "2. " + to_san(start, parse_move(start, winning));
  const std::string game = "[Variant \"Antichess\"]\n\n1. e3 g6 2. Ke2 a6 3. d4 *\n";
  const nlohmann::json json = nlohmann::json::parse(run({"analyse", "-", "--json", "--time", "0"}, game).output);
  EXPECT_EQ(json["summary"], "White was lost after 3. d4. White still had a win with " + move +
                                 ", and gave it away with one of 2. Ke2, 3. d4.");
  const nlohmann::json hidden{{"ply", 3}, {"better", winning}, {"plies", {3, 5}}, {"before", "win"}, {"after", "loss"}};
  EXPECT_EQ(json["hidden_mistakes"], nlohmann::json::array({hidden}));
  EXPECT_TRUE(mentions(std::string(json["pgn"]), "2. Ke2 (" + move));
  EXPECT_TRUE(mentions(std::string(json["pgn"]), "{Antibase: this line wins.})"));
}

TEST_F(Proving, AReviewTriesHarderWhereTheResultChangesUnseen) {
  probe::Tablebase tables({folder.path()}, 0);
  engine::Prover prover(tables, 1, std::uint64_t{16} << 20);
  const game::Game game = game::game_through(game_of("startpos", "e3 g6 Ke2 a6 d4"), {});
  for (const std::size_t ply : {2, 5})
    ASSERT_EQ(prover.prove(std::span(game.positions()).first(ply + 1), {.save = true}).result, Result::kWin);
  std::vector<int> efforts;
  const auto no_search = [&efforts](int effort) {
    efforts.push_back(effort);
    return engine::ProofSearchLimits{.nodes = 0};
  };
  EXPECT_EQ(analysis::review_game(game, prover, no_search, [](const analysis::GameReview& /*so_far*/) {})
                .hidden_mistakes.size(),
            1U);
  // The two positions between the proofs, and not those before them.
  EXPECT_EQ(std::ranges::count_if(efforts, [](int effort) { return effort > 1; }), 2);
}

TEST_F(Proving, AnalyseKeepsTheTextAroundTheGames) {
  const std::string games = "Club night\n\n" + read_file(source_path("games/note-between-games.pgn")) + "\nThe end\n";
  const Finished finished = run({"analyse", "-", "--time", "0"}, games);
  std::size_t place = 0;
  for (const char* const text :
       {"Club night", "Round one", "1. e3", ";; Round two, replayed after a dispute", "1. g3", "The end"}) {
    place = finished.output.find(text, place);
    ASSERT_NE(place, std::string::npos) << text << '\n' << finished.output;
  }
  EXPECT_FALSE(mentions(finished.errors, "left out"));
  EXPECT_EQ(run({"analyse", "-", "--time", "0"}, finished.output).output, finished.output);
}

}  // namespace
}  // namespace antibase
