// The public library, through its C and C++ headers alone.
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <algorithm>
#include <antibase.hpp>

#include "tests/support/forgery.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

std::pair<antibase_status, std::string> refusal_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const ProbeError& error) {
    return {error.status(), error.file()};
  }
  return {ANTIBASE_OK, ""};
}

class Library : public testing::Test {
 protected:
  std::pair<antibase_status, std::string> refusal(const char* fen, antibase_rules rules = ANTIBASE_ANTICHESS) const {
    return refusal_of([&] { tables.wdl(Tablebase::parse_fen(fen, rules)); });
  }

  Folder folder;
  Tablebase tables{folder.name()};
};

TEST_F(Library, AnswersPlainBitboards) {
  folder.build("KvR");
  antibase_position position{};
  position.white = position.kings = bit_at(35);
  position.black = position.rooks = bit_at(5);
  position.black_to_move = 1;
  position.halfmove_clock = 69;
  EXPECT_EQ(tables.try_wdl(position), ANTIBASE_WIN);
  EXPECT_EQ(tables.dtz(position).plies, 32);
  EXPECT_EQ(tables.dtz(position).category, ANTIBASE_CURSED_WIN);
  EXPECT_EQ(tables.dtw(position).category, ANTIBASE_WIN);
}

TEST_F(Library, NumbersTheRuleSetsAsItsHeaderDoes) {
  const std::map<int, std::string> names{{ANTIBASE_ANTICHESS, "antichess"},
                                         {ANTIBASE_GIVEAWAY, "giveaway"},
                                         {ANTIBASE_SUICIDE, "suicide"},
                                         {ANTIBASE_LOSERS, "losers"},
                                         {ANTIBASE_MIT2002, "mit2002"},
                                         {ANTIBASE_MIT2007, "mit2007"},
                                         {ANTIBASE_MIT2007_BASIC, "mit2007-basic"}};
  for (const auto& [number, name] : names) EXPECT_EQ(kRuleSets.at(number).name, name);
}

TEST_F(Library, TellsItsErrorsApart) {
  folder.build({table_named("KvN"), table_named("KvB")});
  write_file(folder.file("KvN", probe::Metric::kWdl), "");
  std::string newer = read_file(folder.file("KvB", probe::Metric::kWdl));
  newer[8] = probe::kFormatVersion + 1;
  seal_header(newer);
  write_file(folder.file("KvB", probe::Metric::kWdl), newer);

  using Refusal = std::pair<antibase_status, std::string>;
  EXPECT_EQ(refusal(kLongWin), Refusal(ANTIBASE_MISSING_TABLE, "antichess/plain/KvR.wdl"));
  EXPECT_EQ(refusal("8/8/8/3K4/8/8/8/5n2 b"), Refusal(ANTIBASE_DAMAGED_FILE, "antichess/plain/KvN.wdl"));
  EXPECT_EQ(refusal("8/8/8/3K4/8/8/8/5b2 b"), Refusal(ANTIBASE_NEWER_FORMAT, "antichess/plain/KvB.wdl"));
  EXPECT_EQ(refusal("8/pppp4/8/8/8/8/PPPP4/8 w"), Refusal(ANTIBASE_TOO_MANY_MEN, ""));
  EXPECT_EQ(refusal("k7/8/8/8/8/8/8/4K2R w K", ANTIBASE_GIVEAWAY), Refusal(ANTIBASE_CASTLING_RIGHTS, ""));
  EXPECT_EQ(refusal("8/8/8 w"), Refusal(ANTIBASE_ILLEGAL_POSITION, ""));
}

TEST_F(Library, RefusesBadBitboardsAndArguments) {
  const antibase_position sound = Tablebase::parse_fen(kLongWin);
  const auto status_with = [&](auto antibase_position::* field, auto value) {
    antibase_position position = sound;
    position.*field = value;
    return refusal_of([&] { tables.wdl(position); }).first;
  };
  EXPECT_EQ(status_with(&antibase_position::queens, sound.kings), ANTIBASE_ILLEGAL_POSITION);
  EXPECT_EQ(status_with(&antibase_position::white, Bitboard{0}), ANTIBASE_ILLEGAL_POSITION);
  EXPECT_EQ(status_with(&antibase_position::holes, sound.black), ANTIBASE_ILLEGAL_POSITION);
  EXPECT_EQ(status_with(&antibase_position::halfmove_clock, -1), ANTIBASE_ILLEGAL_POSITION);
  EXPECT_EQ(status_with(&antibase_position::rules, 7), ANTIBASE_BAD_ARGUMENT);
  antibase_wdl wdl = ANTIBASE_DRAW;
  EXPECT_EQ(antibase_probe_wdl(nullptr, &sound, &wdl, nullptr), ANTIBASE_BAD_ARGUMENT);
  antibase_tables* opened = nullptr;
  EXPECT_EQ(antibase_open(nullptr, 0, &opened, nullptr), ANTIBASE_BAD_ARGUMENT);
  EXPECT_EQ(antibase_open("", ~std::size_t{0}, &opened, nullptr), ANTIBASE_NO_MEMORY);
}

TEST_F(Library, PicksUpTablesThatAppearLater) {
  const antibase_position position = Tablebase::parse_fen(kLongWin);
  EXPECT_EQ(tables.try_wdl(position), std::nullopt);
  folder.build("KvR");
  tables.rescan();
  EXPECT_EQ(tables.try_wdl(position), ANTIBASE_WIN);
}

TEST_F(Library, ReadsFromSeveralFolders) {
  folder.build("KvR");
  const Folder other;
  std::filesystem::create_directories(other.file("KvR", probe::Metric::kDtz).parent_path());
  std::filesystem::rename(folder.file("KvR", probe::Metric::kDtz), other.file("KvR", probe::Metric::kDtz));
#ifdef _WIN32
  const Tablebase both(folder.name() + ";;C:\\no such folder;" + other.name());
#else
  const Tablebase both(folder.name() + "::/no such folder:" + other.name());
#endif
  EXPECT_EQ(both.dtz(Tablebase::parse_fen(kLongWin)).plies, 32);
}

TEST_F(Library, AFoldersNameIsUtf8) {
  folder.build("KvR");
  const std::string name = "\xC5\xA0\xE2\x99\x9E";
  std::filesystem::create_directory(folder.path() / system::path_from_utf8(name));
  std::filesystem::rename(folder.path() / "antichess", folder.path() / system::path_from_utf8(name) / "antichess");
  const Tablebase named(folder.name() + '/' + name);
  EXPECT_EQ(named.try_wdl(Tablebase::parse_fen(kLongWin)), ANTIBASE_WIN);
  EXPECT_TRUE(mentions(named.files().at(0).path, name));
}

TEST_F(Library, RanksRootMovesForTheClockAndTheHistory) {
  folder.build("KvR");
  const antibase_position root = Tablebase::parse_fen(std::string(kLongWin) + " - - 60 70");
  const antibase_move best = tables.ranked_moves(root).at(0);
  EXPECT_EQ(std::tuple(best.outcome, best.dtz, best.from, best.drawn_by_repetition),
            std::tuple(ANTIBASE_WIN, 32, 5, 0));

  antibase_position after = root;
  after.black = after.rooks = bit_at(best.to);
  after.black_to_move = 0;
  const std::vector<antibase_move> moves = tables.ranked_moves(root, {after, root, after});
  EXPECT_EQ(moves.size(), 14U);
  EXPECT_NE(moves.at(0).to, best.to);
  const antibase_move repeating = *std::ranges::find(moves, best.to, &antibase_move::to);
  EXPECT_EQ(std::pair(repeating.outcome, repeating.drawn_by_repetition), std::pair(int{ANTIBASE_DRAW}, 1));
}

TEST_F(Library, AFullProbeNamesItsSource) {
  folder.build("KvR");
  const antibase_answer by_table = tables.probe(Tablebase::parse_fen(kLongWin));
  EXPECT_EQ(std::tuple(by_table.category, by_table.source, by_table.dtz, by_table.dtw, by_table.dtz_at_most),
            std::tuple(ANTIBASE_WIN, ANTIBASE_BY_TABLE, 32, 32, ANTIBASE_NOT_STORED));
  EXPECT_STREQ(by_table.move, "f1f3");
  EXPECT_EQ(tables.probe(Tablebase::parse_fen(std::string(kLongWin) + " - - 69 70")).category, ANTIBASE_CURSED_WIN);

  const antibase_answer over = tables.probe(Tablebase::parse_fen("8/8/8/8/8/8/8/5r2 w"));
  EXPECT_EQ(std::pair(over.category, over.source), std::pair(int{ANTIBASE_WIN}, int{ANTIBASE_BY_RULES}));
  EXPECT_STREQ(over.move, "");
  EXPECT_EQ(refusal_of([&] { tables.probe(Tablebase::parse_fen("8/8/8/3K4/8/8/8/5k2 b")); }),
            std::pair(ANTIBASE_MISSING_TABLE, std::string("antichess/plain/KvK.wdl")));
}

TEST_F(Library, AFullProbeSeesAStoredProofAndNamesADamagedOne) {
  const antibase_position after_e4 = Tablebase::parse_fen("startpos moves e4");
  const auto status = [&] { return refusal_of([&] { tables.probe(after_e4); }).first; };
  EXPECT_EQ(status(), ANTIBASE_TOO_MANY_MEN);

  std::filesystem::copy(source_path("formats/proofs-1"), folder.path(), std::filesystem::copy_options::recursive);
  tables.rescan();
  const antibase_answer answer = tables.probe(after_e4);
  EXPECT_EQ(std::tuple(answer.category, answer.source, answer.dtz),
            std::tuple(ANTIBASE_WIN, ANTIBASE_BY_PROOF, ANTIBASE_NOT_STORED));
  EXPECT_GT(answer.dtz_at_most, 0);
  EXPECT_EQ(tables.probe(Tablebase::parse_fen(std::string("startpos moves e4 ") + answer.move)).category,
            ANTIBASE_LOSS);
  EXPECT_EQ(refusal_of([&] { tables.wdl(after_e4); }).first, ANTIBASE_TOO_MANY_MEN);

  write_file(folder.path() / "proofs/antichess/plain/caf33cebd5cc796e.proof", "no proof");
  tables = Tablebase(folder.name());
  EXPECT_EQ(status(), ANTIBASE_DAMAGED_FILE);
}

TEST_F(Library, AFullProbeAllowsForARepetition) {
  folder.build("KvR");
  // At this clock only the quickest move wins in time, and it would repeat a position for the third time.
  const antibase_position root = Tablebase::parse_fen(std::string(kLongWin) + " - - 68 70");
  const antibase_position after = Tablebase::parse_fen("8/8/8/3K4/8/5r2/8/8 w - - 61 66");
  EXPECT_EQ(tables.probe(root).category, ANTIBASE_WIN);
  const antibase_answer answer = tables.probe(root, {after, after});
  EXPECT_LT(answer.category, ANTIBASE_WIN);
}

// Probes the end of a game that starts from `fen`.
antibase_answer probe_game(const Tablebase& tables, const std::string& fen, std::string_view moves) {
  std::vector<antibase_position> history{Tablebase::parse_fen(fen)};
  std::string text = fen + " moves";
  for (const std::string& move : split(std::string(moves), ' '))
    history.push_back(Tablebase::parse_fen(text += ' ' + move));
  const antibase_position last = history.back();
  history.pop_back();
  return tables.probe(last, history);
}

TEST_F(Library, AFullProbeSaysThatAThirdRepetitionHasDrawnOrMayCome) {
  folder.build("KvR");
  EXPECT_EQ(probe_game(tables, kLongWin, "Rh1 Kd6 Rf1").may_repeat, 0);
  EXPECT_EQ(probe_game(tables, kLongWin, "Rh1 Kd6 Rf1 Kd5 Rh1").may_repeat, 1);
  const antibase_answer drawn = probe_game(tables, kLongWin, "Rh1 Kd6 Rf1 Kd5 Rh1 Kd6 Rf1 Kd5");
  EXPECT_EQ(std::pair(drawn.category, drawn.source), std::pair(int{ANTIBASE_DRAW}, int{ANTIBASE_BY_RULES}));
  EXPECT_STREQ(drawn.move, "");
}

TEST_F(Library, AFullProbeFailsIfARepetitionLeavesOnlyUnknownMoves) {
  folder.build("KvR", {probe::Metric::kWdl});
  EXPECT_EQ(refusal_of([&] { probe_game(tables, "8/8/3K4/8/8/8/8/5r2 w - - 57 1", "Kd5 Rh1 Kd6 Rf1 Kd5 Rh1 Kd6"); }),
            std::pair(ANTIBASE_MISSING_TABLE, std::string("antichess/plain/KvR.dtz")));
}

TEST_F(Library, WillNotRankMovesWithoutDtz) {
  folder.build("KvR", {probe::Metric::kWdl});
  EXPECT_EQ(refusal_of([&] { tables.ranked_moves(Tablebase::parse_fen(kLongWin)); }).second, "antichess/plain/KvR.dtz");
}

TEST_F(Library, SaysWhatIsLoadedAndWhatIsMissing) {
  folder.build({table_named("KvR"), table_named("KvQ")}, {probe::Metric::kWdl});
  tables.wdl(Tablebase::parse_fen(kLongWin));
  std::map<std::string, bool> loaded;
  for (const Tablebase::File& file : tables.files()) loaded[file.material] = file.loaded;
  EXPECT_EQ(loaded, (std::map<std::string, bool>{{"KvQ", false}, {"KvR", true}}));

  std::set<std::string> missing;
  for (const Tablebase::File& file : tables.missing_files(Tablebase::parse_fen("8/p7/8/8/8/8/8/7K w")))
    missing.insert(file.material);
  EXPECT_EQ(missing, (std::set<std::string>{"KvB", "KvK", "KvN", "KvP"}));
  folder.build({table_named("KRvK", "antichess", "*7/8/8/8/8/8/8/8")});
  EXPECT_EQ(tables.most_men(Tablebase::parse_fen(kLongWin, ANTIBASE_GIVEAWAY)), 2);
  EXPECT_EQ(tables.most_men(Tablebase::parse_fen("*7/8/8/3K4/8/8/8/5r2 b")), 3);
  EXPECT_EQ(tables.most_men(Tablebase::parse_fen(kLongWin, ANTIBASE_SUICIDE)), 0);
  // A game may come to any subset of its power-ups.
  EXPECT_EQ(tables.most_men(Tablebase::parse_fen("*7/U7/8/3K4/8/8/8/5r2 b")), 3);
  folder.build({table_named("KvK", "suicide", "8/8/8/D7/8/8/8/8")});
  EXPECT_EQ(tables.most_men(Tablebase::parse_fen("8/U7/8/D2K4/8/8/8/5r2 b", ANTIBASE_SUICIDE)), 2);
}

#ifndef _WIN32
TEST_F(Library, ServesThousandsOfTablesWithFewOpenFiles) {
  // Kings alone on a cramped board make a tiny table for each subset of its power-ups.
  const probe::TableId root =
      table_named("KvK", "antichess", "********/********/********/********/********/UUUU****/UUUUUUU*/1*1*****");
  folder.build({root}, {probe::Metric::kWdl});
  const std::vector<generator::Job> jobs = generator::make_plan(folder.request({root})).jobs;
  ASSERT_EQ(jobs.size(), 2048U);

  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &before), 0);
  const rlimit low{32, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &low), 0);
  std::size_t answered = 0;
  for (const generator::Job& job : jobs) {
    antibase_position position{};
    position.white = bit_at(0);
    position.black = bit_at(2);
    position.kings = bit_at(0) | bit_at(2);
    position.holes = job.table.board.holes;
    position.upgrades = job.table.board.power_ups[kUpgrade];
    if (tables.try_wdl(position)) ++answered;
  }
  setrlimit(RLIMIT_NOFILE, &before);
  EXPECT_EQ(answered, jobs.size());
}
#endif

}  // namespace
}  // namespace antibase
