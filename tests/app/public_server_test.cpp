// A public server, which --public makes of one on the loopback.
#include <poll.h>
#include <sys/socket.h>

#include <filesystem>
#include <set>
#include <thread>

#include "analysis/live_analysis.h"
#include "core/position_text.h"
#include "system/posix/calls.h"
#include "tests/support/program.h"
#include "tests/support/served.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

constexpr const char* kLongWinProbe = "/antichess?fen=8/8/8/3K4/8/8/8/5r2_b";

std::string for_client(const std::string& address) { return "X-Forwarded-For: " + address + "\r\n"; }

HttpAnswer start_search(const Served& server, const std::string& client, const std::string& fen = "startpos") {
  return server.post("/api/analysis?fen=" + fen, "", for_client(client));
}

std::string query_for(const HttpAnswer& started) { return "?id=" + std::string(started.json()["id"]); }

nlohmann::json end_of_search(const Served& server, const HttpAnswer& started) {
  return server.await("/api/analysis" + query_for(started),
                      [](const nlohmann::json& search) { return search["phase"] != "running"; });
}

// Probes until it is refused.
HttpAnswer first_refusal(const Served& server, const std::function<std::string(int)>& headers_of_request) {
  HttpAnswer answer;
  for (int number = 0; number < 250 && answer.status < 400; ++number)
    answer = server.get(kLongWinProbe, headers_of_request(number));
  return answer;
}

TEST(PublicServer, ItProbesAndExploresButHasNoOtherRouteAndWritesNothing) {
  const Served server({"--public", "--rate", "1000", "--search", "600"});
  server.folder().build("KvR");
  const auto entries = [&server] {
    const std::filesystem::recursive_directory_iterator all(server.folder().path());
    return std::set<std::filesystem::path>(begin(all), end(all));
  };
  const auto before = std::pair(entries(), server.folder().contents());
  const std::string query = kLongWinQuery;
  EXPECT_EQ(server.get(kLongWinProbe).json()["dtz"], 32);
  EXPECT_EQ(server.get("/antichess/mainline" + query).json()["mainline"].size(), 32);
  EXPECT_EQ(server.get("/api/explore" + query).json()["stats"]["material"], "KvR");
  EXPECT_EQ(server.get("/api/map" + query + "&square=d5").json()["f8"]["category"], "loss");
  EXPECT_EQ(server.get("/api/about").json()["public"], true);
  for (const std::string route : {"build", "build/cancel", "cost", "proof", "proof/close", "games", "games/load",
                                  "reviews", "layout", "start", "/build", "analysis/../build"}) {
    const std::string target = "/api/" + route + "?fen=8/8/8/3Q4/8/8/8/5n2_w&keep=1";
    EXPECT_EQ(server.get(target).status, 404) << route;
    EXPECT_EQ(server.post(target).status, 404) << route;
  }
  EXPECT_EQ(server.post("/api/analysis?fen=startpos", "a body").status, 413);
  // Black must take White's last man after Ra2, so the search proves a win.
  const auto is_proved = [](const nlohmann::json& search) { return search["result"] == "win"; };
  server.await("/api/analysis" + query_for(start_search(server, "192.0.2.1", "8/8/8/8/8/1p6/8/R7_w")), is_proved);
  EXPECT_EQ(std::pair(entries(), server.folder().contents()), before);
}

TEST(PublicServer, NoAnswerNamesAPathOrACommand) {
  const Served server({"--public", "--rate", "1000", "--search", "600"});
  const Folder& folder = server.folder();
  const auto expect_plain = [&](const std::string& body, const char* cause) {
    EXPECT_TRUE(mentions(body, cause));
    for (const std::string& secret : {folder.path().filename().string(), std::string("antibase "), std::string("--")})
      EXPECT_FALSE(mentions(body, secret)) << body;
  };
  const auto expect_all_plain = [&](const char* cause) {
    for (const std::string route : {"/antichess", "/antichess/mainline", "/api/explore"})
      expect_plain(server.get(route + kLongWinQuery).body, cause);
  };
  expect_all_plain("is missing");

  const Folder sound;
  sound.build({table_named("KvR"), table_named("QvN")});
  folder.copy_from(sound.path());
  write_file(folder.file("KvR", probe::Metric::kWdl), read_file(sound.file("QvN", probe::Metric::kWdl)));
  expect_all_plain("cannot be used");
  write_file(folder.file("KvR", probe::Metric::kWdl), "not a table");
  expect_all_plain("is damaged");
  // White must take the pawn, which leads to the damaged table.
  expect_plain(end_of_search(server, start_search(server, "192.0.2.1", "7r/8/8/8/8/8/1p6/K7_w")).dump(), "is damaged");

  ASSERT_EQ(run_program(folder, {"prove", "startpos moves e3 d5", "--save"}).status, 0);
  for (const auto& [name, checksum] : folder.contents()) {
    if (name.ends_with(".proof")) write_file(folder.path() / name, "not a proof");
  }
  expect_plain(server.get("/antichess?fen=startpos_moves_e3_d5").body, "a stored proof is damaged");
}

TEST(PublicServer, AnyNameReachesItAndAnySiteMayProbeButNotSearch) {
  const Served server({"--public", "--host", "127.0.0.2"});
  EXPECT_TRUE(server.host().starts_with("127.0.0.2:"));
  const auto status_of = [&server](const std::string& request, const std::string& headers) {
    return server.exchange(request + " HTTP/1.1\r\nHost: tables.example\r\n" + headers + "\r\n").status;
  };
  const std::string other_site = "Origin: https://other.example\r\n";
  EXPECT_TRUE(mentions(server.get(kLongWinProbe, other_site).head, "Access-Control-Allow-Origin: *"));
  EXPECT_EQ(status_of(std::string("GET ") + kLongWinProbe, other_site), 200);
  EXPECT_EQ(status_of("OPTIONS /antichess", other_site), 200);
  EXPECT_EQ(status_of("GET /", "Sec-Fetch-Site: cross-site\r\n"), 200);
  const std::string search = "POST /api/analysis?fen=startpos";
  EXPECT_EQ(status_of(search, other_site), 403);
  EXPECT_EQ(status_of(search, "Origin: null\r\n"), 403);
  EXPECT_EQ(status_of(search, other_site + "Sec-Fetch-Site: cross-site\r\n"), 403);
  EXPECT_EQ(status_of(search, "Origin: https://tables.example:8443\r\n"), 200);
  EXPECT_EQ(status_of(search, other_site + "X-Forwarded-Host: other.example\r\n"), 200);
}

TEST(PublicServer, ItsOwnerMayNameTheSitesAndTurnSearchingOff) {
  const Served server({"--public", "--allow-origin", "https://friend.example", "--search", "0"});
  EXPECT_TRUE(mentions(server.get(kLongWinProbe, "Origin: https://friend.example\r\n").head,
                       "Access-Control-Allow-Origin: https://friend.example"));
  EXPECT_EQ(server.get(kLongWinProbe, "Origin: https://other.example\r\n").status, 403);
  EXPECT_EQ(server.get("/api/about").json()["searches"], false);
  EXPECT_EQ(start_search(server, "192.0.2.1").status, 404);
}

TEST(PublicServer, AClientOverItsRateIsToldWhenToComeBackAndOthersAreServed) {
  const Served server({"--public", "--rate", "1"});
  // The client varies the entry that it can write, and its address within one /64.
  const HttpAnswer refused = first_refusal(server, [](int number) {
    return for_client("192.0.2." + std::to_string(number) + "%00, 2001:db8::" + std::to_string(number));
  });
  EXPECT_EQ(refused.status, 429);
  EXPECT_TRUE(mentions(refused.head, "Retry-After: 1"));
  EXPECT_TRUE(mentions(refused.head, "Access-Control-Allow-Origin: *"));
  EXPECT_EQ(server.get(kLongWinProbe, for_client("2001:db8:0:1::1")).status, 200);
  for (int number = 0; number < 20; ++number)
    EXPECT_EQ(server.get(kLongWinProbe, for_client("192.0.2." + std::to_string(number))).status, 200);
}

TEST(PublicServer, AClientThatIsNoProxyCannotRenameItself) {
  const Served server({"--public", "--rate", "1", "--proxy", "127.0.0.9"});
  EXPECT_EQ(first_refusal(server, [](int number) { return for_client("192.0.2." + std::to_string(number)); }).status,
            429);
}

TEST(PublicServer, OneClientCannotHoldAllTheConnections) {
  const Served server({"--public", "--proxy", "127.0.0.9"});
  std::vector<system::File> slow(100);
  for (system::File& connection : slow) connection = server.connection_with("GET / HTTP/1.1\r\n", "127.0.0.3");
  EXPECT_EQ(server.get(kLongWinProbe).status, 200);
  // The server holds 64 of them, and answers the others before their heads have ended.
  const auto has_answer = [](const system::File& connection) {
    pollfd watched{system::descriptor(connection), POLLIN, 0};
    return poll(&watched, 1, 1) > 0;
  };
  while (std::ranges::count_if(slow, has_answer) < 100 - 64) std::this_thread::yield();
  int refused = 0;
  for (const system::File& connection : slow) {
    shutdown(system::descriptor(connection), SHUT_WR);
    const HttpAnswer answer = Served::answer_on(connection);
    if (answer.status == 429 && mentions(answer.head, "Retry-After: 1")) ++refused;
  }
  EXPECT_EQ(refused, 100 - 64);
}

TEST(PublicServer, ASearchWaitsItsTurnAndOnlyItsIdShowsOrStopsIt) {
  const Served server({"--public", "--rate", "1000", "--threads", "2", "--search", "600"});
  const HttpAnswer first = start_search(server, "192.0.2.1");
  const HttpAnswer second = start_search(server, "192.0.2.1");
  for (const std::string query : {"", "?id=", "?id=0123456789abcdef"}) {
    EXPECT_EQ(server.get("/api/analysis" + query).status, query.empty() ? 400 : 404);
    EXPECT_EQ(server.post("/api/analysis/cancel" + query).status, query.empty() ? 400 : 404);
  }
  const auto has_depth = [&](const nlohmann::json& search) {
    // A search that nobody polls is stopped.
    server.get("/api/analysis" + query_for(second));
    return search["depth"] > 0;
  };
  EXPECT_EQ(server.await("/api/analysis" + query_for(first), has_depth)["phase"], "running");
  EXPECT_EQ(server.get("/api/analysis" + query_for(second)).json()["waiting"], true);
  EXPECT_EQ(server.get(kLongWinProbe).status, 200);
  server.post("/api/analysis/cancel" + query_for(first));
  EXPECT_EQ(end_of_search(server, first)["phase"], "stopped");
  EXPECT_EQ(server.await("/api/analysis" + query_for(second), has_depth)["phase"], "running");
}

TEST(PublicServer, ItTakesTwoSearchesFromAClientAndSixteenInAll) {
  const Served server({"--public", "--threads", "2", "--search", "600"});
  HttpAnswer last;
  for (int number = 0; number < 16; ++number) {
    last = start_search(server, "192.0.2." + std::to_string(number / 2));
    ASSERT_EQ(last.status, 200);
  }
  EXPECT_EQ(start_search(server, "192.0.2.0").status, 429);
  const HttpAnswer busy = start_search(server, "192.0.2.8");
  EXPECT_EQ(busy.status, 503);
  EXPECT_TRUE(mentions(busy.head, "Retry-After: "));
  EXPECT_EQ(server.post("/api/analysis/cancel" + query_for(last)).json()["phase"], "stopped");

  // A client's ended searches push out only its own.
  std::vector<std::string> queries(9);
  for (std::string& query : queries) {
    query = query_for(start_search(server, "192.0.2.8"));
    server.post("/api/analysis/cancel" + query);
  }
  EXPECT_EQ(server.get("/api/analysis" + queries[0]).status, 404);
  EXPECT_EQ(server.get("/api/analysis" + queries[1]).status, 200);
  EXPECT_EQ(server.get("/api/analysis" + query_for(last)).status, 200);
}

TEST(PublicServer, ASearchEndsByItself) {
  const Served server({"--public", "--rate", "1000", "--search", "0.2"});
  const nlohmann::json search = end_of_search(server, start_search(server, "192.0.2.1"));
  EXPECT_EQ(search["phase"], "stopped");
  EXPECT_LE(search["nodes"], 100'000);
}

TEST(LiveAnalysis, StopsWithinItsNodeLimit) {
  const Folder folder;
  const std::vector game = read_position("startpos", {&kAntichess});
  analysis::Analyst analyst({folder.path()}, 1);
  const std::atomic<bool> never = false;
  std::uint64_t nodes = 0;
  EXPECT_FALSE(analysis::analyse_live(
      analyst, game, probe::Tablebase({folder.path()}, 1 << 20).answer(game).analysis, {[] { return true; }, &never},
      [&nodes](const analysis::LiveFindings& findings) { nodes = findings.nodes; }, 100'000));
  EXPECT_GT(nodes, 0U);
  EXPECT_LE(nodes, 100'000U);
}

TEST(PublicServer, ItsOptionsAreRefusedOnAServerThatIsNotPublic) {
  for (const auto& [option, value] : {std::pair{"--rate", "5"}, {"--search", "1"}, {"--proxy", "127.0.0.9"}}) {
    const Finished refused = run_program(Folder(), {"serve", "--port", "0", option, value});
    EXPECT_EQ(refused.status, 2) << option;
    EXPECT_TRUE(mentions(refused.errors, "add --public"));
  }
}

}  // namespace
}  // namespace antibase
