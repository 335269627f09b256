// Talks to `antibase serve` over a socket, as its clients would.
#include <sys/socket.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "core/fen.h"
#include "core/random_position.h"
#include "core/words.h"
#include "system/atomic_file.h"
#include "system/posix/calls.h"
#include "system/thread.h"
#include "tests/support/program.h"
#include "tests/support/served.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

// NOLINTNEXTLINE(misc-multiple-inheritance): a fixture must derive from testing::Test
class Server : public testing::Test, public Served {
 protected:
  Server() : Served({"--largest-build", "500M", "--allow-origin", "http://LocalHost:5173/app/"}) {}

  nlohmann::json end_of_build() const {
    return await("/api/build", [](const nlohmann::json& build) { return build["phase"] != "building"; });
  }
};

TEST_F(Server, WhereSpawnsPutTheFullTablesOutOfReachItOffersPartialOnes) {
  const std::string query =
      "?rules=antichess&fen=********/********/********/********/SSS*****/SSS*****/3*****/N1r*****_w";
  const nlohmann::json cost = get("/api/cost" + query).json();
  EXPECT_TRUE(mentions(std::string(cost["refusal"]), "spawns"));
  EXPECT_GT(cost["partial"]["tables"], 0);
  EXPECT_EQ(post("/api/build" + query + "&partial=1").status, 200);
  EXPECT_EQ(end_of_build()["phase"], "done");
  EXPECT_EQ(get("/api/cost" + query).json()["partial"]["tables"], 0);
  const nlohmann::json answer = get("/api/explore" + query).json();
  EXPECT_EQ(answer["category"], "win");
  EXPECT_EQ(answer["source"], "partial");
}

TEST_F(Server, AProbeHasLichessesShapeAndSeesTablesBuiltLater) {
  const HttpAnswer missing = get(std::string("/antichess") + kLongWinQuery);
  EXPECT_EQ(missing.status, 200);
  EXPECT_EQ(missing.json()["category"], "unknown");
  EXPECT_TRUE(mentions(std::string(missing.json()["reason"]), "KvR"));
  folder().build("KvR");
  EXPECT_EQ(get("/antichess?fen=8%2F8/8/3K4/8/8/8/5r2+b%20-").json(),
            nlohmann::json::parse(run_program(folder(), {"probe", kLongWin, "--json"}).output));
  EXPECT_EQ(get(std::string("/giveaway") + kLongWinQuery).json()["dtz"], 32);
  for (const char* const bad :
       {"/antichess", "/antichess?fen=8/8", "/losers?fen=8/8/8/3K4/8/8/8/5r2", "/antichess?fen=%FF%00"}) {
    EXPECT_EQ(get(bad).status, 400) << bad;
  }
}

TEST_F(Server, ItSeesAProofThatIsStoredLater) {
  const std::string query = "?fen=startpos_moves_e3_d5";
  EXPECT_EQ(get("/antichess" + query).json()["category"], "unknown");
  ASSERT_EQ(run_program(folder(), {"prove", "startpos moves e3 d5", "--save"}).status, 0);
  const nlohmann::json answer = get("/antichess" + query).json();
  EXPECT_EQ(answer["category"], "win");
  EXPECT_EQ(answer["source"], "proof");
  EXPECT_GT(get("/api/explore" + query + "&rules=antichess").json()["line"].size(), 10U);
}

TEST_F(Server, TheMainlineRunsToTheEndOrToTheFiftyMoveDraw) {
  EXPECT_EQ(get(std::string("/antichess/mainline") + kLongWinQuery).status, 404);
  folder().build("KvR");
  const nlohmann::json won = get(std::string("/antichess/mainline") + kLongWinQuery).json();
  EXPECT_EQ(won["winner"], "b");
  EXPECT_EQ(won["dtz"], 32);
  EXPECT_EQ(won["mainline"].size(), 32);
  EXPECT_EQ(won["mainline"][0], (nlohmann::json{{"uci", "f1f3"}, {"san", "Rf3"}, {"dtz", -31}, {"precise_dtz", -31}}));
  const nlohmann::json cursed = get(std::string("/antichess/mainline") + kLongWinQuery + "_-_-_69_1").json();
  EXPECT_TRUE(cursed["winner"].is_null());
  EXPECT_EQ(cursed["mainline"].size(), 31);
}

TEST_F(Server, AnotherSiteCannotDriveIt) {
  const std::string build = std::string("/api/build") + kLongWinQuery;
  EXPECT_EQ(exchange("GET / HTTP/1.1\r\nHost: other.example:" + std::to_string(port()) + "\r\n\r\n").status, 403);
  EXPECT_EQ(exchange("GET / HTTP/1.0\r\n\r\n").status, 403);
  for (const char* const header :
       {"Origin: http://other.example", "Origin: null", "Origin: http://127.0.0.1:1", "Sec-Fetch-Site: cross-site"}) {
    EXPECT_EQ(post(build, "", std::string(header) + "\r\n").status, 403) << header;
  }
  post("/api/games", "POST " + build + " HTTP/1.1\r\nHost: " + host() + "\r\n\r\n", "Origin: http://other.example\r\n");
  get(build);
  EXPECT_EQ(get("/api/build").json()["phase"], "none");
  EXPECT_EQ(get("/", "Sec-Fetch-Site: cross-site\r\n").status, 200);
  EXPECT_EQ(post(build, "", "Origin: http://" + host() + "\r\n").status, 200);
}

TEST_F(Server, AProxyInFrontOfItCannotBuild) {
  const std::string build = std::string("/api/build") + kLongWinQuery;
  for (const std::string header : {"Forwarded: for=192.0.2.1", "X-Forwarded-For: 192.0.2.1", "X-Real-IP: 192.0.2.1",
                                   "X-Forwarded-Host: a.example", "X-Forwarded-Proto: https", "Via: 1.1 proxy"}) {
    const HttpAnswer refused = post(build, "", header + "\r\n");
    EXPECT_EQ(refused.status, 403) << header;
    EXPECT_TRUE(mentions(refused.body, "--public"));
  }
  // This is all that nginx sends for a bare proxy_pass.
  const std::string rest = " HTTP/1.0\r\nHost: " + host() + "\r\nConnection: close\r\n\r\n";
  EXPECT_EQ(exchange("POST " + build + rest).status, 403);
  EXPECT_EQ(exchange(std::string("GET /antichess") + kLongWinQuery + rest).status, 403);
  EXPECT_EQ(exchange("GET /api/about HTTP/1.0\r\nHost: localhost\r\n\r\n").status, 200);
  EXPECT_EQ(get("/api/build").json()["phase"], "none");
}

TEST_F(Server, AnAllowedPageMayOnlyProbe) {
  const std::string from_page = "Origin: http://localhost:5173\r\nSec-Fetch-Site: cross-site\r\n";
  const HttpAnswer probe = get(std::string("/antichess") + kLongWinQuery, from_page);
  EXPECT_EQ(probe.status, 200);
  EXPECT_TRUE(mentions(probe.head, "Access-Control-Allow-Origin: http://localhost:5173"));
  EXPECT_EQ(exchange("OPTIONS /antichess HTTP/1.1\r\nHost: localhost\r\n" + from_page + "\r\n").status, 200);
  EXPECT_EQ(post(std::string("/api/build") + kLongWinQuery, "", from_page).status, 403);
  EXPECT_EQ(get("/api/about", from_page).status, 403);
  EXPECT_EQ(get(std::string("/antichess") + kLongWinQuery, "Origin: http://localhost:5174\r\n").status, 403);
  EXPECT_EQ(run_program(folder(), {"serve", "--allow-origin", "*"}).status, 2);
}

TEST_F(Server, SlowClientsHoldUpNoOtherAndLongHeadersAreRefused) {
  std::vector<system::File> slow(100);
  for (system::File& connection : slow) connection = connection_with("GET / HTTP/1.1\r\nHost: localhost\r\n");
  EXPECT_EQ(get("/api/about").status, 200);
  EXPECT_EQ(get("/api/about", "X: " + std::string(100'000, 'x') + "\r\n").status, 431);
  // A header line now and then wins no more time.
  const system::Thread dripper([&] {
    while (send(system::descriptor(slow[0]), "X: y\r\n", 6, MSG_NOSIGNAL) > 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
  });
  for (const system::File& connection : slow) EXPECT_EQ(answer_on(connection).status, 408);
}

TEST_F(Server, ItsAnswerIsTheCommandsWithMovesAndWarnings) {
  folder().build({table_named("KRvKN", "mit2007")}, {probe::Metric::kWdl});
  for (const std::string fen : {"8/8/1k6/8/8/1r6/1KN5/8_b", "8/8/1k6/8/8/1r6/1KN5/8_w_moves_Kxb3"}) {
    const nlohmann::json answer = get("/mit2007?fen=" + fen).json();
    EXPECT_EQ(answer.contains("warning"), fen.ends_with('b'));
    EXPECT_EQ(answer,
              nlohmann::json::parse(run_program(folder(), {"probe", fen, "--rules", "mit2007", "--json"}).output));
  }
}

TEST_F(Server, ABuildReplacesADamagedFile) {
  folder().build("KvR");
  std::string bytes = read_file(folder().file("KvR", probe::Metric::kWdl));
  bytes.back() ^= 1;
  write_file(folder().file("KvR", probe::Metric::kWdl), bytes);
  EXPECT_EQ(get(std::string("/api/cost") + kLongWinQuery).json()["tables"], 1);
  post(std::string("/api/build") + kLongWinQuery);
  EXPECT_EQ(end_of_build()["phase"], "done");
  EXPECT_EQ(get(std::string("/antichess") + kLongWinQuery).json()["dtz"], 32);
}

TEST_F(Server, ItServesNoOtherFileAndTakesNoUnboundedBody) {
  folder().build("KvR");
  EXPECT_EQ(get("/styles/page.css").status, 200);
  for (const std::string& path :
       {std::string("/../CMakeLists.txt"), std::string("/vendor/%2e%2e/package.json"),
        std::string("/antichess/plain/KvR.wdl"), folder().file("KvR", probe::Metric::kWdl).string()}) {
    EXPECT_EQ(get(path).status, 404) << path;
  }
  const std::string start = "POST /api/games/load HTTP/1.1\r\nHost: " + host() + "\r\n";
  const HttpAnswer refused = exchange(start + "Content-Length: 9000000\r\n\r\n");
  EXPECT_EQ(refused.status, 413);
  EXPECT_TRUE(nlohmann::json::accept(refused.body)) << "nothing follows the refusal: " << refused.body;
  EXPECT_EQ(exchange(start + "Transfer-Encoding: chunked\r\n\r\n").status, 411);
  EXPECT_EQ(exchange(start + "Content-Length: 9\r\nContent-Encoding: gzip\r\n\r\n").status, 411);
}

TEST_F(Server, ABodyIsReadAfterItsClientIsToldToGoOn) {
  const HttpAnswer answer = post("/api/games/load", "1. e3 b5 *", "Expect: 100-continue\r\n");
  EXPECT_EQ(answer.status, 100);
  EXPECT_TRUE(answer.body.starts_with("HTTP/1.1 200")) << answer.body;
}

TEST_F(Server, ABuildIsPricedCappedAndCanBeCancelled) {
  EXPECT_EQ(get(std::string("/api/cost") + kLongWinQuery).json()["tables"], 1);
  const std::string too_large = "?fen=8/8/2*5/KRBN4/8/8/8/5kn1_b";
  EXPECT_TRUE(get("/api/cost" + too_large).json().contains("refusal"));
  EXPECT_EQ(post("/api/build" + too_large).status, 413);

  // The build cannot finish while another has a claim on its last table.
  system::make_folder(folder().file("KPPvP", probe::Metric::kWdl).parent_path());
  const system::FileClaim held(folder().file("KPPvP", probe::Metric::kWdl), [] {});
  ASSERT_EQ(post("/api/build?fen=8/1P6/8/8/8/P7/7p/K7_w").status, 200);
  EXPECT_EQ(post(std::string("/api/build") + kLongWinQuery).status, 409);
  post("/api/build/cancel");
  EXPECT_EQ(end_of_build()["phase"], "cancelled");
  post(std::string("/api/build") + kLongWinQuery);
  EXPECT_EQ(end_of_build()["phase"], "done");
  EXPECT_EQ(get(std::string("/api/map") + kLongWinQuery + "&square=d5").json()["f8"]["category"], "loss");
}

TEST_F(Server, AGameIsPlayedSavedAndLoaded) {
  const std::string game = "/api/games/" + std::string(post("/api/games?rules=mit2007&strength=1&tc=600").json()["id"]);
  EXPECT_TRUE(mentions(post(game + "/move?move=e5").body, "not legal"));
  post(game + "/move?move=a3");
  await(game, [](const nlohmann::json& state) { return state["moves"].size() == 2; });
  EXPECT_TRUE(mentions(get(game + "/save?format=txt").body, "save it as .xml"));
  EXPECT_TRUE(mentions(post("/api/games/load", "white\n1\n").body, "line 2"));
  const nlohmann::json loaded = post("/api/games/load", get(game + "/save").body).json();
  EXPECT_EQ(loaded["fen"], get(game).json()["fen"]);
  EXPECT_EQ(post("/api/games/" + std::string(loaded["id"]) + "/undo").json()["fen"], loaded["start"]);
  post(game + "/close");
  EXPECT_EQ(get(game).status, 404);
}

TEST_F(Server, TheLiveAnalysisProvesWhatTheTablesSay) {
  const Folder tables;
  tables.build("QvN");
  const nlohmann::json known =
      nlohmann::json::parse(run_program(tables, {"probe", "8/8/8/3Q4/8/8/8/5n2 w", "--json"}).output);
  post("/api/analysis?fen=8/8/8/3Q4/8/8/8/5n2_w");
  const auto has_loss = [](const nlohmann::json& live) {
    return live["result"] == "win" && !live["moves"].empty() && live["moves"].back()["result"] == "loss";
  };
  const nlohmann::json live = await("/api/analysis", has_loss);
  std::map<std::string, std::string> categories_after;
  for (const nlohmann::json& move : known["moves"]) categories_after[move["uci"]] = move["category"];
  for (const nlohmann::json& move : live["moves"]) {
    if (move["result"].is_null()) continue;
    EXPECT_EQ(categories_after.at(move["uci"]), move["result"] == "win" ? "loss" : "win") << move["uci"];
  }
}

TEST_F(Server, ThePagesVerdictCountsARepetitionAtHandAndTheFiftyMoveRule) {
  folder().build("KvR");
  const std::string query = "?fen=7r/8/8/8/8/8/8/1K6_b&moves=h8h7+b1a1+h7h8";
  EXPECT_EQ(get("/api/explore" + query).json()["category"], "loss");
  const nlohmann::json answer = get("/api/explore" + query + "+a1b1+h8h7+b1a1+h7h8").json();
  EXPECT_EQ(answer["category"], "draw");
  EXPECT_EQ(answer["moves"][0]["san"], "Kb1");
  EXPECT_TRUE(answer["line"].empty());
  const std::string late = "?fen=rnb1k3/pp6/8/8/8/8/PP6/RNB1K3_w_-_-_100_80";
  EXPECT_EQ(get("/api/explore" + late).json()["result"], "1/2-1/2");
  EXPECT_TRUE(mentions(post("/api/proof" + late).body, "the game is over"));
}

TEST_F(Server, OneSearchReplacesAnotherAndIsCancelledOnlyByItsOwnId) {
  const std::string first = post("/api/analysis?fen=startpos").json()["id"];
  const std::string second = post("/api/analysis?fen=startpos&moves=e2e3").json()["id"];
  post("/api/analysis/cancel?id=" + first);
  const nlohmann::json live = await("/api/analysis", [](const nlohmann::json& now) { return now["depth"] > 0; });
  EXPECT_EQ(live["id"], second);
  EXPECT_EQ(live["phase"], "running");
  post("/api/analysis/cancel?id=" + second);
  await("/api/analysis", [](const nlohmann::json& now) { return now["phase"] == "stopped"; });
  EXPECT_TRUE(mentions(post("/api/analysis?fen=8/8/8/8/8/8/8/7r_w").body, "the game is over"));
}

TEST_F(Server, AReviewKeepsItsRecordAndRefusesWhatIsBadOrTooLong) {
  const std::string review = "/api/reviews/" + std::string(post("/api/reviews", "1. e3 b5 {mine} *").json()["id"]);
  post(review + "/cancel");
  EXPECT_EQ(post(review + "/variations", "e3 b6 a4\r\ne3 b6 Ba6\ne3 b5 Bxb5\ne3\n").status, 200);
  EXPECT_TRUE(mentions(post(review + "/variations", "e3 b5 a3").body, "you must capture"));
  std::string lines;
  for (int line = 0; line <= 20'000; ++line) lines += "e2e3\n";
  EXPECT_TRUE(mentions(post(review + "/variations", lines).body, "20,000 plies"));
  EXPECT_TRUE(mentions(get(review + "/save").body, "1. e3 b5 {mine} (1... b6 2. a4 (2. Ba6)) (1... b5 2. Bxb5) *"));

  std::string game = "1. e3";
  for (int variation = 0; variation < 5000; ++variation) game += " (a3)";
  EXPECT_TRUE(mentions(post("/api/reviews", game).body, "at most 5,000 plies"));
  EXPECT_EQ(post("/api/reviews?game=2", "1. e3 *").status, 400);
  EXPECT_EQ(get("/api/reviews/none").status, 404);
}

TEST_F(Server, AFileComesInPartsAndItsListIsSearched) {
  std::string games;
  for (int number = 1; number <= 300; ++number)
    games +=
        "[White \"Ann\"]\n[Black \"b" + std::to_string(number) + "x\"]\n\n1. " + (number == 7 ? "e5" : "e3") + " *\n\n";
  const std::string id(32, 'a');
  const std::string part = "/api/files/" + id + "?size=" + std::to_string(games.size()) + "&offset=";
  EXPECT_EQ(post(part + "100", games.substr(100)).status, 404);
  post(part + "0", games.substr(0, 100));
  EXPECT_EQ(post(part + "200", games.substr(200)).status, 400);
  post(part + "100", games.substr(100));
  const nlohmann::json file =
      await("/api/files/" + id, [](const nlohmann::json& now) { return now["phase"] != "running"; });
  EXPECT_EQ(file["games"], 300);
  EXPECT_EQ(file["players"][0]["name"], "Ann");
  const nlohmann::json found = get("/api/files/" + id + "/games?search=B250X+ann").json();
  EXPECT_EQ(found["games"], nlohmann::json::parse(R"([{"number": 250, "title": "Ann - b250x"}])"));
  EXPECT_EQ(get("/api/files/" + id + "/games").json()["matches"], 300);
  EXPECT_EQ(post("/api/reviews?game=300&file=" + id).json()["tags"]["Black"], "b300x");
  EXPECT_TRUE(mentions(post("/api/games/load?game=7&file=" + id).body, "line 34: 'e5'"));
  EXPECT_TRUE(mentions(post("/api/games/load?game=301&file=" + id).body, "no game 301"));
  EXPECT_EQ(post("/api/files/" + std::string(32, 'b') + "?size=2000000000").status, 400);
  EXPECT_EQ(post("/api/files/name").status, 400);
}

TEST_F(Server, AFinishedProofCountsForNoProbeUntilItIsKept) {
  const std::string query = "?fen=startpos_moves_e3_d5";
  const auto has_ended = [](const nlohmann::json& task) { return task["phase"] != "running"; };
  post("/api/proof" + query);
  EXPECT_EQ(await("/api/proof", has_ended)["kept"], false);
  EXPECT_EQ(get("/api/proof/found" + query).json()["result"], "win");
  EXPECT_EQ(get("/antichess" + query).json()["category"], "unknown");
  post("/api/proof/keep" + query);
  const nlohmann::json kept = await("/api/proof/keep", has_ended);
  EXPECT_EQ(kept["kept"], true);
  EXPECT_EQ(kept["nodes"], 0);
  EXPECT_EQ(get("/antichess" + query).json()["source"], "proof");
  EXPECT_EQ(run_program(folder(), {"verify", "--deep"}).status, 0);
}

TEST_F(Server, ConcurrentProbesStayRightAmongMalformedRequests) {
  folder().build({table_named("KRvN"), table_named("KvR")});
  std::string fens;
  Random random(setting("ANTIBASE_FIRST_SEED", 6));
  for (int made = 0; made < 24;) {
    const std::optional<Position> position = after_random_moves(position_of("8/8/8/3K4/8/n7/8/5R2 b"), 3, random);
    if (position) fens += to_fen(*position) + '\n';
    made += position ? 1 : 0;
  }
  const std::vector<std::string> expected = split(run_program(folder(), {"probe", "-", "--json"}, fens).output, '\n');
  std::ranges::replace(fens, ' ', '_');
  const std::vector<std::string> queries = split(fens, '\n');
  const std::vector<std::string> garbage{
      std::string(9000, 'x') + "\r\n\r\n", "GET /antichess?fen=%% HTTP/1.1\r\nHost: localhost\r\n\r\n",
      "BREW / HTTP/1.1\r\n\r\n", "GET / HTTP/1.1\r\nHost: localhost\r\nRange: bytes=9-1,-\r\n\r\n"};
  std::vector<system::Thread> clients(8);
  for (system::Thread& client : clients) {
    client = system::Thread([&] {
      for (std::size_t number = 0; number < 24; ++number) {
        exchange(garbage[number % garbage.size()]);
        EXPECT_EQ(get("/antichess?fen=" + queries.at(number)).body, expected.at(number));
      }
    });
  }
}

TEST_F(Server, APortInUseIsRefused) {
  const Finished second = run_program(folder(), {"serve", "--port", std::to_string(port())});
  EXPECT_EQ(second.status, 1);
  EXPECT_TRUE(mentions(second.errors, "in use"));
}

}  // namespace
}  // namespace antibase
