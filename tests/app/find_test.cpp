// antibase find, held against plain probing of every position.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "core/fen.h"
#include "core/notation.h"
#include "probe/verdict.h"
#include "tests/support/load_game.h"
#include "tests/support/program.h"
#include "tests/support/random_tables.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

using FindArguments = std::vector<std::string>;

std::vector<nlohmann::json> found_by(const Folder& folder, FindArguments arguments) {
  arguments.insert(arguments.begin(), {"find", "--json"});
  const Finished outcome = run_program(folder, arguments);
  // Conditions that contradict each other are refused, and the caller then expects no position.
  EXPECT_EQ(outcome.status, mentions(outcome.errors, "leave no result") ? 2 : 0) << outcome.errors;
  std::vector<nlohmann::json> found;
  for (const std::string& line : split(outcome.output, '\n')) {
    if (!line.empty()) found.push_back(nlohmann::json::parse(line));
  }
  return found;
}

// What `probe` says of a position whose game goes on.
struct Probed {
  Position position;
  probe::Wdl wdl;
  int dtz;
  int dtw;
  Move first_move;
  int moves;
  std::vector<Move> winning_moves;
  std::string class_name;
  std::string class_of_placement;

  bool has_capture() const { return position.is_capture(first_move); }
  bool has_only_move() const { return moves > 1 && winning_moves.size() == 1; }
};

// Every position of a material in the colours given, by its FEN.
class ProbedTable {
 public:
  ProbedTable(const Folder& folder, const probe::TableId& typed) : typed_(typed) {
    probe::TableStore store = folder.open();
    const probe::Numbering numbering(typed);
    numbering.for_each_placement(numbering.men(), [&](const probe::AxisSquares& squares) {
      for (const Color turn : kColors) add(store, numbering.position(squares, turn));
    });
  }

  const std::map<std::string, Probed>& all() const { return all_; }

  const Probed* with_other_turn(const Probed& probed) const {
    Setup setup = probed.position.setup();
    setup.turn = opponent(setup.turn);
    const auto found = all_.find(to_fen(Position::trusted(*typed_.rules, setup)));
    return found != all_.end() ? &found->second : nullptr;
  }

  bool is_zugzwang(const Probed& probed) const {
    const Probed* const other = with_other_turn(probed);
    return other != nullptr && probe::result_of(-other->wdl) > probe::result_of(probed.wdl);
  }

 private:
  void add(probe::TableStore& store, const Position& position) {
    if (position.in_check(opponent(position.turn())) || game_end(position) || all_.contains(to_fen(position))) return;
    const probe::Analysis analysis = probe::analyse(store, position);
    if (analysis.verdict.dead) return;
    Probed probed{position,
                  analysis.verdict.wdl.value_or(probe::Wdl::kDraw),
                  analysis.verdict.dtz.value_or(probe::Dtz{}).signed_plies(),
                  analysis.verdict.dtw.value_or(probe::Dtw{}).signed_plies(),
                  analysis.moves.front().move,
                  static_cast<int>(analysis.moves.size()),
                  {},
                  least_image(position, /*with_turn=*/true),
                  least_image(position, /*with_turn=*/false)};
    for (const probe::RankedMove& move : analysis.moves) {
      if (move.outcome() > probe::Wdl::kDraw) probed.winning_moves.push_back(move.move);
    }
    all_.emplace(to_fen(position), probed);
  }

  static std::string squares_of(const Position& position, Symmetry symmetry, bool swaps_colors) {
    std::string letters(kSquares, '.');
    for (const Square square : Squares(position.men())) {
      const bool is_white = contains(position.men(kWhite), square) != swaps_colors;
      letters[image(square, symmetry)] = Piece{is_white ? kWhite : kBlack, position.kind_at(square)}.letter();
    }
    return letters;
  }

  // Of those that are of the same material and the same game.
  std::string least_image(const Position& position, bool with_turn) const {
    std::set<std::string> names;
    for (const Symmetry symmetry : Symmetries(typed_.board.symmetries())) {
      for (const bool swaps : {false, true}) {
        const bool turns_pawns_round = (symmetry & kMirrorRanks) != 0;
        if (typed_.material.pawns() > 0 && ((symmetry & kSwapAxes) != 0 || turns_pawns_round != swaps)) continue;
        if (swaps && typed_.material != typed_.material.colors_swapped()) continue;
        std::string name = squares_of(position, symmetry, swaps);
        if (with_turn) name += (position.turn() == kWhite) != swaps ? 'w' : 'b';
        names.insert(name);
      }
    }
    return *names.begin();
  }

  probe::TableId typed_;
  std::map<std::string, Probed> all_;
};

struct Query {
  FindArguments arguments;
  std::function<bool(const Probed&)> holds;

  bool has(const char* option) const { return std::ranges::find(arguments, option) != arguments.end(); }
};

Query both(const Query& one, const Query& other) {
  FindArguments arguments = one.arguments;
  arguments.insert(arguments.end(), other.arguments.begin(), other.arguments.end());
  return {arguments, [one, other](const Probed& probed) { return one.holds(probed) && other.holds(probed); }};
}

// One for each condition. Those with a value take it from the example.
std::vector<Query> queries_like(const ProbedTable& table, const Probed& example, std::mt19937_64& random) {
  const Position& position = example.position;
  const Square square = nth_square(position.men(), static_cast<int>(random() % count(position.men())));
  const char letter = square_letter(position, square);
  const int dtz = std::max(std::abs(example.dtz), 1);
  const int dtw = std::max(std::abs(example.dtw), 1);
  return {
      {{"--result", std::string(probe::wdl_name(example.wdl))},
       [&](const Probed& one) { return one.wdl == example.wdl; }},
      {{"--turn", std::string(color_name(position.turn()))},
       [&](const Probed& one) { return one.position.turn() == position.turn(); }},
      {{"--dtz", fmt::format("{}-{}", dtz, dtz + 2)},
       [=](const Probed& one) { return std::abs(one.dtz) >= dtz && std::abs(one.dtz) <= dtz + 2; }},
      {{"--dtw", fmt::format("{}-", dtw)}, [=](const Probed& one) { return std::abs(one.dtw) >= dtw; }},
      {{"--on", letter + square_name(square)},
       [=](const Probed& one) { return square_letter(one.position, square) == letter; }},
      {{"--only-move"}, &Probed::has_only_move},
      {{"--underpromotion"},
       [](const Probed& one) {
         return one.has_only_move() && one.winning_moves[0].promotion().value_or(kQueen) != kQueen;
       }},
      {{"--no-capture"}, [](const Probed& one) { return !one.has_capture(); }},
      {{"--zugzwang"}, [&table](const Probed& one) { return table.is_zugzwang(one); }},
  };
}

class FindAgainstProbes {
 public:
  explicit FindAgainstProbes(const probe::TableId& typed)
      : typed_(typed),
        table_((folder_.build({probe::table_of(*typed.rules, typed.board, typed.material)}), folder_), typed) {}

  // Adds to `matched` each condition that some position met.
  void check_queries(std::mt19937_64& random, std::set<std::string>& matched) const {
    if (table_.all().empty()) return;
    // A long one tries the quick test for short wins.
    const Probed* example = nullptr;
    for (int tries = 1 + (static_cast<int>(random() % 2) * 50); tries > 0; --tries) {
      const Probed& other = std::next(table_.all().begin(), static_cast<int>(random() % table_.all().size()))->second;
      if (example == nullptr || other.dtz > example->dtz) example = &other;
    }
    const std::vector<Query> queries = queries_like(table_, *example, random);
    for (const Query& query : queries) {
      if (check(query) > 0) matched.insert(query.arguments[0]);
      const Query& other = queries[random() % queries.size()];
      if (&other == &query) continue;
      Query joined = both(query, other);
      if (joined.has("--zugzwang") && joined.has("--no-capture"))
        joined = both(joined, {{}, [this](const Probed& one) { return !table_.with_other_turn(one)->has_capture(); }});
      check(joined);
      check_sample(joined, random());
      check_longest(joined, random() % 2 == 0 ? &Probed::dtz : &Probed::dtw, 1 + (random() % 3 * 4));
    }
  }

 private:
  FindArguments on_the_table(FindArguments arguments) const {
    arguments.insert(arguments.end(), {typed_.material.name(), "--rules", std::string(typed_.rules->name), "--board",
                                       to_fen(typed_.board)});
    return arguments;
  }

  std::vector<nlohmann::json> run(const FindArguments& arguments) const {
    return found_by(folder_, on_the_table(arguments));
  }

  static const std::string& class_of(const Query& query, const Probed& probed) {
    return query.has("--zugzwang") ? probed.class_of_placement : probed.class_name;
  }

  std::size_t check(const Query& query) const {
    SCOPED_TRACE(fmt::format("{} {}", typed_.description(), fmt::join(query.arguments, " ")));
    std::set<std::string> expected;
    for (const auto& [fen, probed] : table_.all()) {
      if (query.holds(probed)) expected.insert(class_of(query, probed));
    }
    std::multiset<std::string> classes;
    for (const nlohmann::json& found : run(query.arguments)) {
      const Probed& probed = table_.all().at(found["fen"]);
      EXPECT_TRUE(query.holds(probed)) << found;
      const nlohmann::json values{probe::wdl_name(probed.wdl), probed.dtz, probed.dtw, to_uci(probed.first_move)};
      EXPECT_EQ((nlohmann::json{found["category"], found["dtz"], found["dtw"], found["uci"]}), values) << found;
      classes.insert(class_of(query, probed));
    }
    EXPECT_TRUE(std::ranges::equal(classes, expected))
        << classes.size() << " found, " << expected.size() << " expected";
    return expected.size();
  }

  // Listing every match takes a scan, while a few common ones are drawn without one. Both must give the same order.
  void check_sample(const Query& query, std::uint64_t seed) const {
    SCOPED_TRACE(fmt::format("{} {} --seed {}", typed_.description(), fmt::join(query.arguments, " "), seed));
    // It reads the EPD, since parsing so much JSON is slow.
    const auto sample = [&](const char* size) {
      const Query options{{"find", "--sample", size, "--seed", std::to_string(seed)}, {}};
      std::vector<std::string> fens;
      for (const std::string& line :
           split(run_program(folder_, on_the_table(both(options, query).arguments)).output, '\n')) {
        if (!line.empty()) fens.push_back(line.substr(0, line.find(" bm ")) + " 0 1");
      }
      return fens;
    };
    std::vector<std::string> expected;
    for (const auto& [fen, probed] : table_.all()) {
      if (query.holds(probed)) expected.push_back(fen);
    }
    std::vector<std::string> all = sample("1000000");
    EXPECT_TRUE(std::ranges::equal(sample("3"), std::span(all).first(std::min<std::size_t>(all.size(), 3))));
    std::ranges::sort(all);
    EXPECT_EQ(all, expected);
  }

  void check_longest(const Query& query, int Probed::* metric, std::size_t limit) const {
    const std::string name = metric == &Probed::dtz ? "dtz" : "dtw";
    std::map<std::string, int> by_class;
    for (const auto& [fen, probed] : table_.all()) {
      if (probed.wdl == probe::Wdl::kDraw || !query.holds(probed)) continue;
      int& plies = by_class[class_of(query, probed)];
      plies = std::max(plies, std::abs(probed.*metric));
    }
    std::vector<int> expected;
    std::ranges::transform(by_class, std::back_inserter(expected), [](const auto& entry) { return entry.second; });
    std::ranges::sort(expected, std::greater());
    expected.resize(std::min(expected.size(), limit));

    const FindArguments arguments =
        both(query, {{"--longest", "--by", name, "--limit", std::to_string(limit)}, {}}).arguments;
    std::vector<int> lengths;
    for (const nlohmann::json& found : run(arguments)) {
      EXPECT_TRUE(query.holds(table_.all().at(found["fen"]))) << found;
      lengths.push_back(std::abs(found[name].get<int>()));
    }
    EXPECT_EQ(lengths, expected) << fmt::format("{} {}", typed_.description(), fmt::join(arguments, " "));
  }

  Folder folder_;
  probe::TableId typed_;
  ProbedTable table_;
};

constexpr const char* kFourByFour = "********/********/**4**/**4**/**4**/**4**/********/********";
constexpr const char* kTwoBySix = "********/***2***/***2***/***2***/***2***/***2***/***2***/********";

probe::TableId typed_table(const char* material, const char* rules, const char* board) {
  return {&rules_named(rules), parse_board(board), Material::parse(material)};
}

TEST(FindAgainstProbes, EachConditionOnBoardsWithSymmetries) {
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 1));
  std::set<std::string> matched;
  for (const probe::TableId& typed :
       {typed_table("NvKK", "antichess", kFourByFour), typed_table("KvNP", "giveaway", kFourByFour),
        typed_table("KvK", "suicide", "8/8/8/8/8/8/8/8"), typed_table("KPvKP", "antichess", kTwoBySix)})
    FindAgainstProbes(typed).check_queries(random, matched);
  EXPECT_EQ(matched.size(), 9U) << "a condition was never met";
}

TEST(FindAgainstProbes, EachConditionOnRandomTables) {
  std::mt19937_64 random(setting("ANTIBASE_FIRST_SEED", 1));
  std::set<std::string> matched;
  for (std::uint64_t round = 0; round < setting("ANTIBASE_FIND_TABLES", kRuleSets.size()); ++round) {
    const Rules& rules = kRuleSets[round % kRuleSets.size()];
    probe::TableId typed = random_table(rules, random);
    while (count(typed.board.floor()) < 6 || std::pow(count(typed.board.floor()), typed.material.men()) > 8000)
      typed = random_table(rules, random);
    typed.rules = &rules;
    if (random() % 2 == 0) typed.material = typed.material.colors_swapped();
    FindAgainstProbes(typed).check_queries(random, matched);
  }
  EXPECT_GE(matched.size(), 7U);
}

class FindCommand : public testing::Test {
 protected:
  FindCommand() { folder.build({table_named("KvR"), table_named("KvP")}); }

  Finished run(FindArguments arguments) const {
    arguments.insert(arguments.begin(), "find");
    return run_program(folder, arguments);
  }

  Folder folder;
};

// docs/findings.md has the two longest wins of two men.
TEST_F(FindCommand, GivesTheLongestWinsOfTheFolder) {
  const std::vector<nlohmann::json> records = found_by(folder, {"--records"});
  ASSERT_GT(records.size(), 2U);
  EXPECT_EQ(records[0]["dtw"], 44);
  EXPECT_EQ(records[0]["material"], "KvP");
  EXPECT_TRUE(std::ranges::is_sorted(records, std::greater(), [](const auto& one) { return int{one["dtw"]}; }));
  EXPECT_EQ(found_by(folder, {"--records", "--by", "DTZ", "--limit", "1"}).at(0)["dtz"], 34);
  EXPECT_EQ(found_by(folder, {"--longest", "--result", "win", "--limit", "1"}).at(0)["dtw"], 44);
  EXPECT_EQ(found_by(folder, {"--longest", "--result", "win", "--limit", "2"}).at(0)["dtw"], 44);
}

TEST_F(FindCommand, APatternKeepsItsColoursAndGivesEachClassOnce) {
  const auto materials = [&](const FindArguments& arguments) {
    std::set<std::string> names;
    for (const nlohmann::json& found : found_by(folder, arguments)) names.insert(found["material"]);
    return names;
  };
  EXPECT_EQ(materials({"R*vK", "--dtw", "30-"}), std::set<std::string>{"RvK"});
  EXPECT_EQ(materials({"*v*", "--on", "Ra1", "--dtw", "30-"}), std::set<std::string>{"RvK"});
  EXPECT_EQ(run({"KvR", "RvK", "--count"}).output, run({"KvR", "--count"}).output);
}

TEST_F(FindCommand, CountsAndLimitsAgreeWithTheListOnAnyThreads) {
  const std::string list = run({"KvP", "--only-move", "--threads", "1"}).output;
  const auto lines = std::ranges::count(list, '\n');
  ASSERT_GT(lines, 3);
  EXPECT_EQ(run({"KvP", "--only-move", "--threads", "3"}).output, list);
  EXPECT_EQ(run({"KvP", "--only-move", "--count"}).output, fmt::format("{}\n", lines));
  EXPECT_EQ(found_by(folder, {"KvP", "--only-move", "--count"}).at(0)["count"], lines);
  const std::string three = run({"KvP", "--only-move", "--limit", "3"}).output;
  EXPECT_EQ(std::ranges::count(three, '\n'), 3);
  EXPECT_TRUE(list.starts_with(three));
}

TEST_F(FindCommand, ItsEpdIsReadByProbe) {
  const std::string epd = run({"KvR", "--on", "Kd5, rf1", "--turn", "b"}).output;
  EXPECT_EQ(epd, "8/8/8/3K4/8/8/8/5r2 b - - bm Rf3; category \"win\"; dtz 32; dtw 32; id \"KvR\";\n");
  EXPECT_EQ(nlohmann::json::parse(run_program(folder, {"probe", "-", "--json"}, epd).output)["dtw"], 32);
}

TEST_F(FindCommand, ItsEpdKeepsItsRules) {
  folder.build({table_named("PvP", "suicide")});
  const std::string epd = run({"PvP", "--rules", "suicide", "--on", "Pa2", "--on", "pa4", "--turn", "w"}).output;
  EXPECT_TRUE(mentions(epd, "category \"draw\""));
  EXPECT_EQ(nlohmann::json::parse(run_program(folder, {"probe", "-", "--json"}, epd).output)["category"], "draw");
}

TEST_F(FindCommand, ReadsUntidyConditions) {
  EXPECT_EQ(run({"rvk", "--result", "Win", "--result", "cursed win, LOSS", "--dtz", "30+", "--count"}).output,
            run({"RvK", "--dtz", "30-", "--count"}).output);
}

TEST_F(FindCommand, ItsPgnPlaysEachWinToTheEnd) {
  const std::vector<game::SavedGame> games = games_in(run({"KvP", "--records", "--pgn"}).output);
  ASSERT_EQ(games.size(), 2U);
  const game::Game game = games.at(0).load({}).game;
  EXPECT_EQ(game.moves().size(), 44U);
  EXPECT_EQ(game.outcome().value_or(Outcome{}).winner, game.start().turn());
  EXPECT_TRUE(mentions(game.notes.tag("ChapterName"), "KvP"));
}

TEST_F(FindCommand, SaysWhatIsWrongOrMissing) {
  for (const auto& [arguments, status, cause] : std::vector<std::tuple<FindArguments, int, std::string>>{
           {{"KvR", "--dtz", "9-3"}, 2, "not a range"},
           {{"KvR", "--dtw=-5"}, 2, "no sign"},
           {{"KvR", "--result", "won"}, 2, "unknown result"},
           {{"KvR", "--turn", "red"}, 2, "white or black"},
           {{"KvR", "--on", "Ki9"}, 2, "not a man and a square"},
           {{"KvR", "--on", "Ra1"}, 2, "capital letter"},
           {{"KvR", "--by", "dtz"}, 2, "--longest"},
           {{"KvR", "--longest", "--by", "wdl"}, 2, "dtz or dtw"},
           {{"--records", "--zugzwang"}, 2, "excludes"},
           {{"KvR", "--result", "draw", "--longest"}, 2, "a draw has no length"},
           {{"KRvN"}, 1, "antibase generate KRvN"},
           {{"???v?"}, 1, "no such table"},
           {{"KvR", "--dtw", "35-", "--result", "win"}, 0, "No position"},
       }) {
    const Finished outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << cause;
    EXPECT_TRUE(mentions(outcome.errors, cause));
    EXPECT_EQ(outcome.output, "");
  }
}

TEST_F(FindCommand, GoesByDtzWithoutTheDtwFiles) {
  std::filesystem::remove(folder.file("KvR", probe::Metric::kDtw));
  const Finished longest = run({"KvR", "--longest", "--result", "win", "--limit", "2"});
  EXPECT_TRUE(mentions(longest.errors, "by dtz"));
  EXPECT_TRUE(mentions(longest.output, "dtz 34; id"));
  EXPECT_TRUE(mentions(run({"KvR", "--dtw", "3"}).errors, "the dtw file of the table KvR is missing"));
}

TEST(FindInPartialTables, GivesOnlyWhatTheFullTablesBearOut) {
  const std::string board = "********/********/**4**/**1S2**/**4**/**4**/********/********";
  const Folder full;
  const Folder partial;
  full.build({table_named("RvN", "antichess", board)});
  ASSERT_EQ(run_program(partial, {"generate", "RvN", "--board", board, "--partial"}).status, 0);
  for (const FindArguments& conditions :
       std::vector<FindArguments>{{"--result", "win"}, {"--result", "loss"}, {"--only-move"}}) {
    const FindArguments arguments = both({{"RvN", "--board", board}, {}}, {conditions, {}}).arguments;
    std::map<std::string, int> exact;
    for (const nlohmann::json& found : found_by(full, arguments)) exact[found["fen"]] = found["dtz"];
    const std::vector<nlohmann::json> certain = found_by(partial, arguments);
    EXPECT_FALSE(certain.empty()) << conditions.back();
    for (const nlohmann::json& found : certain) {
      const int bound = found.value("dtz_at_most", found["dtz"]);
      EXPECT_GE(std::abs(bound), std::abs(exact.at(found["fen"]))) << found;
    }
  }
  EXPECT_TRUE(found_by(partial, {"RvN", "--board", board, "--result", "draw", "--no-capture"}).empty());
  // A board with a spawn has no symmetry, so a sample of everything is the whole list.
  const auto sorted = [&](const FindArguments& arguments) {
    const std::vector<nlohmann::json> found = found_by(partial, arguments);
    return std::multiset(found.begin(), found.end());
  };
  EXPECT_EQ(sorted({"RvN", "--board", board, "--sample", "9999", "--seed", "1"}), sorted({"RvN", "--board", board}));
}

}  // namespace
}  // namespace antibase
