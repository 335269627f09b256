#include <sys/stat.h>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/random_layout.h"
#include "core/random_position.h"
#include "game/saves/save_file.h"
#include "tests/support/folder.h"
#include "tests/support/load_game.h"
#include "tests/support/testing.h"

namespace antibase::game {
namespace {

std::string sample(std::string_view name) { return read_file(source_path("games") / name); }

std::string replaced(std::string text, std::string_view part, std::string_view other) {
  for (std::size_t place = 0; (place = text.find(part, place)) != std::string::npos; place += other.size()) {
    text.replace(place, part.size(), other);
  }
  return text;
}

// All that a save must keep.
std::string essence(const Game& game) {
  std::string text = std::string(game.rules().name) + ' ' + to_fen(game.start());
  const auto add_clocks = [&text](const Clocks& clocks) {
    text += ' ' + std::to_string(clocks[kWhite].count()) + '/' + std::to_string(clocks[kBlack].count());
  };
  add_clocks(game.start_clocks());
  for (const PlayedMove& played : game.moves()) {
    text += ' ' + to_uci(played.move);
    add_clocks(played.clocks);
  }
  add_clocks(game.clocks());
  const std::optional<Outcome>& outcome = game.outcome();
  return text + ' ' + game.controls()[kWhite].text() + ' ' + game.controls()[kBlack].text() + ' ' +
         (outcome ? in_words(*outcome) : "*");
}

constexpr std::array kSamples{"start-2002.txt", "holes-2002.txt",    "start-1994.txt",
                              "old-1994.txt",   "powerups-2007.xml", "lichess.pgn"};

TEST(Saves, TheSamplesLoadAsTheirFormatsSay) {
  const std::string start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1";
  for (const char* const name : {"start-2002.txt", "start-1994.txt", "old-1994.txt"}) {
    EXPECT_EQ(essence(load_game(sample(name)).game), "mit2002 " + start + " 300000/300000 300000/300000 300 300 *");
  }
  EXPECT_EQ(load_game(sample("start-1994.txt")).game.notes.machines, machine_as(kBlack));
  EXPECT_EQ(
      essence(load_game(sample("holes-2002.txt")).game),
      "mit2002 *1bqkb1*/3pp3/2n2N1n/2*2*2/2*2*2/8/3PP3/*1BQKBN* b - - 0 1 20021/34210 20021/34210 20.021 34.21 *");
  const LoadedGame xml = load_game(sample("powerups-2007.xml"));
  EXPECT_EQ(to_fen(xml.game.position()), "rn1qkbnr/p1ppppp1/2U5/5S2/D1PP4/8/PP1PPPbP/RNBQKB1R w KQkq - 0 4");
  EXPECT_TRUE(xml.game.moves().empty());
  EXPECT_TRUE(mentions(xml.notices.at(0), "undo stops here"));
}

TEST(Saves, AnExportInLichessesShapeGivesItsFirstGame) {
  const LoadedGame loaded = load_game(sample("lichess.pgn"));
  EXPECT_EQ(to_fen(loaded.game.position()), "rn1qkbnr/p1pBpppp/8/8/8/4P3/PPPP1PbP/RNBQK1NR w - - 0 4");
  EXPECT_EQ(loaded.game.outcome(), (Outcome{kBlack, Cause::kTime}));
  EXPECT_EQ(loaded.game.clocks(), (Clocks{system::Milliseconds(171'000), system::Milliseconds(178'000)}));
  EXPECT_EQ(loaded.game.notes.tag("WhiteElo"), "1850");
  EXPECT_TRUE(loaded.notices.empty());
}

TEST(Saves, EachSampleIsWrittenBackInItsOwnFormat) {
  for (const char* const name : kSamples) {
    const LoadedGame first = load_game(sample(name));
    const std::string text = save_game(first.game, usual_format(first.game, first.format));
    const LoadedGame second = load_game(text);
    EXPECT_EQ(second.format, first.format) << name;
    EXPECT_EQ(essence(second.game), essence(first.game)) << name;
    EXPECT_EQ(save_game(second.game, second.format), text) << name;
    EXPECT_TRUE(second.notices.empty()) << name;
  }
  EXPECT_TRUE(
      save_game(load_game(sample("start-2002.txt")).game, SaveFormat::kText2002).starts_with(sample("start-2002.txt")));
  EXPECT_TRUE(mentions(save_game(load_game(sample("powerups-2007.xml")).game, SaveFormat::kXml),
                       R"(value="f3-b7" time="298000")"));
}

TEST(Saves, FilesAsEditorsAndWindowsLeaveThemLoadLikeCleanOnes) {
  for (const char* const name : kSamples) {
    const std::string clean = sample(name);
    std::string wide = "\xFF\xFE";
    for (const char letter : replaced(clean, "\n", "\r\n")) wide += {letter, '\0'};
    for (const std::string& untidy :
         {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean, wide,
          "\n\n" + clean + "\n\n\x1A", replaced(clean, "\n", " \t\n"),
          clean.substr(0, clean.find_last_not_of('\n') + 1)}) {
      EXPECT_EQ(essence(load_game(untidy).game), essence(load_game(clean).game)) << name;
    }
  }
}

TEST(Saves, RowsOfHolesAreEmptyLinesAndAPawnFacingOneIsAQueen) {
  const LoadedGame loaded = load_game("white\n0\n0\n\n ---k--\n P-----\n ------\n ------\n ------\n ---K--\n");
  EXPECT_EQ(to_fen(loaded.game.position()), "********/*3k2*/*P5*/*6*/*6*/*6*/*3K2*/******** w - - 0 1");
  EXPECT_FALSE(loaded.game.is_timed(kWhite));
  const LoadedGame facing = load_game("white\n9\n9\n\n P--k--\n ------\n ------\n ------\n ------\n ---K--\n\n");
  EXPECT_EQ(square_letter(facing.game.position(), square_at(1, 6)), 'Q');
  EXPECT_TRUE(mentions(facing.notices.at(0), "b7"));
}

TEST(Saves, ABadFileGetsItsLineAndCause) {
  const std::string text = sample("start-2002.txt");
  const std::string xml = sample("powerups-2007.xml");
  for (const auto& [bad, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "line 1: the file is empty"},
           {"\nhello", "line 2: a saved game starts with"},
           {replaced(text, "300000\nr", "soon\nr"), "line 3: 'soon' is not a time"},
           {replaced(text, "pppppppp", "ppppxppp"), "line 5: 'x' on e7"},
           {replaced(text, "PPPPPPPP", "PPPPPPPPP"), "line 10: the row 'PPPPPPPPP' has 9 squares"},
           {text.substr(0, text.size() - 9), "ends after 7 of the board's 8 rows"},
           {replaced(text, "pppppppp\n", "pppppppp\n\n"), "line 12: the board has a ninth row"},
           {replaced(text, "QK", "KK"), "White has 2 kings"},
           {replaced(sample("old-1994.txt"), "pppppppp", "ppppppp"), "line 4: the row"},
           {xml.substr(0, 700), "not well formed"},
           {replaced(xml, "6170-fall-2007-powerups", "chess"), "line 3: ruleset is 'chess'"},
           {replaced(xml, "h7-h5", "h7-h9"), "line 7: 'h9' is not a square"},
           {replaced(xml, "\"b8\"", "\"a8\""), "line 15: two things stand on a8"},
           {"[Variant \"Atomic\"]\n\n1. e4", "line 1: unknown rule set"},
           {"[Variant \"Antichess\"]\n\n1. e4 d5\n2. Nf3", "line 4: 'Nf3' is not legal; you must capture: exd5"},
           {"[Event \"x\"]\n\n1. e3 {never closed", "line 3: a comment is not closed"},
           {"[Event \"x]\n", "line 1: the tag 'Event' is not closed"},
           {"[Event \"x", "line 1: the tag 'Event' is not closed"},
           {std::string(kLargestSave + 1, '['), "at most 8 MiB"}}) {
    EXPECT_TRUE(mentions(message_of<InputError>([&file = bad] { load_game(file); }), cause));
  }
}

Game random_played_game(const Rules& rules, Random& random) {
  const int pairs = random_between(random, 0, 1);
  const Board board = random_layout({}, {2 * random_between(random, 0, 1), {pairs, pairs, pairs}}, random());
  const TimeControl control = TimeControl::parse(std::array{"-", "60+2", "*30", "5/20:SD/10"}[random() % 4]);
  const std::optional<Position> ending = random() % 2 == 0 ? random_ending(rules, board, 5, random) : std::nullopt;
  Game game(ending.value_or(start_position(rules, board)), {control, control});
  for (int plies = random_between(random, 0, 150); plies > 0 && !game.outcome(); --plies) {
    const MoveList moves = legal_moves(game.position());
    game.play(moves[random_between(random, 0, moves.size() - 1)],
              system::Milliseconds(random_between(random, 0, 1500)));
  }
  if (!game.outcome()) game.spend(system::Milliseconds(random_between(random, 0, 900)));
  return game;
}

TEST(Saves, AnyGameComesBackWholeOrIsRefusedWithAFormatThatHoldsIt) {
  Random random(setting("ANTIBASE_FIRST_SEED", 4));
  std::map<SaveFormat, int> saved;
  for (int number = 0; number < 280; ++number) {
    const Game game = random_played_game(kRuleSets[number % kRuleSets.size()], random);
    for (const std::string_view name : kSaveFormatNames) {
      std::string text;
      const std::string refusal = message_of<InputError>([&] { text = save_game(game, format_named(name)); });
      if (text.empty()) text = save_game(game, format_named(refusal.substr(refusal.rfind('.') + 1)));
      const LoadedGame loaded = load_game(text);
      ASSERT_EQ(essence(loaded.game), essence(game)) << text;
      ++saved[loaded.format];
    }
  }
  EXPECT_EQ(saved.size(), kSaveFormatNames.size());
}

TEST(Saves, AForeignXmlFileReplaysItsPassesAndPromotions) {
  Random random(setting("ANTIBASE_FIRST_SEED", 5));
  int passes = 0;
  for (int number = 0; number < 300 && passes == 0; ++number) {
    Game game(start_position(rules_named("mit2007")));
    while (!game.outcome()) {
      const MoveList moves = legal_moves(game.position());
      passes += moves[0] == Move::pass() ? 1 : 0;
      game.play(moves[random_between(random, 0, moves.size() - 1)], {});
    }
    const std::string foreign = replaced(save_game(game, SaveFormat::kXml), "pgn>", "other>");
    ASSERT_EQ(essence(load_game(foreign).game), essence(game)) << foreign;
  }
  EXPECT_GT(passes, 0);
}

TEST(Saves, AGameThatWentOnPastARepetitionIsNotDrawnByIt) {
  const std::string thrice = "[Variant \"Antichess\"]\n1. Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 ";
  EXPECT_EQ(load_game(thrice).game.outcome(), (Outcome{{}, Cause::kRepetition}));
  EXPECT_FALSE(load_game(thrice + "Nf3 Nf6").game.outcome());
}

TEST(Saves, UntidyPgnLoadsAndWhatIsLeftOutIsSaid) {
  const std::string tags = "[Event \"x\"]\n[Site \"C:\\\"]\n[Variant \"Antichess\"]\n";
  const LoadedGame untidy = load_game("1st round\n" + tags + "{Before.} 1.e3 {[%clk 0:01:00]} +- b5!? = 1/2");
  EXPECT_EQ(untidy.game.notes.tag("Site"), "C:\\");
  EXPECT_TRUE(save_game(untidy.game, SaveFormat::kPgn)
                  .ends_with("{Before.} 1. e3 $18 {[%clk 0:01:00]} 1... b5!? $10 1/2-1/2\n"));
  EXPECT_TRUE(mentions(load_game(tags + "[Result \"1-0\"]\n1. e3 b5 2.").notices.at(0), "cut short"));
  EXPECT_TRUE(mentions(load_game(tags + "1. e3 b5 * 2. Bxb5").notices.at(0), "after the result"));
  EXPECT_EQ(&load_game(tags + "[Event \"y\"]\n[Variant \"Losers\"]\n1. e3 *").game.rules(), &kAntichess);
}

TEST(Saves, ABishopsMoveThatReadsLikeAPawnsComesBack) {
  Game game(position_of("7k/7p/8/8/3B4/2p5/1P1B4/7K w", "mit2007"));
  game.play(parse_move(game.position(), "d2c3"), {});
  EXPECT_EQ(essence(load_game(save_game(game, SaveFormat::kPgn)).game), essence(game));
}

TEST(Saves, EveryFormatKeepsWhoPlaysAndTakesAClockThatIsAdded) {
  Game game(start_position(rules_named("mit2002")));
  for (const Machines machines : {Machines{}, Machines{true, true}, machine_as(kWhite), machine_as(kBlack)}) {
    game.notes.machines = machines;
    for (const SaveFormat format : {SaveFormat::kPgn, SaveFormat::kText1994, SaveFormat::kText2002}) {
      EXPECT_EQ(load_game(save_game(game, format)).game.notes.machines, machines);
    }
  }
  const Game timed = load_game(replaced(save_game(game, SaveFormat::kText2002), "white\n0", "white\n500")).game;
  EXPECT_EQ(timed.time_for_move(), system::Milliseconds(500));
}

TEST(Saves, AnEditedBoardOrClockOutranksTheHistory) {
  Game game(start_position(rules_named("mit2002")), {TimeControl::parse("60"), TimeControl::parse("60")});
  game.play(parse_move(game.position(), "e3"), system::Milliseconds(5000));
  const std::string text = save_game(game, SaveFormat::kText2002);
  const Game retimed = load_game(replaced(text, "55000\n", "9000\n")).game;
  EXPECT_EQ(retimed.clocks()[kWhite].count(), 9000);
  EXPECT_EQ(retimed.moves().size(), 1);
  const LoadedGame edited = load_game(replaced(text, "\nrnbq", "\n-nbq"));
  EXPECT_TRUE(to_fen(edited.game.start()).starts_with("1nbqkbnr/"));
  EXPECT_TRUE(mentions(edited.notices.at(0), "history is left out"));
}

TEST(Saves, UsersTextStaysText) {
  Game game(start_position(rules_named("mit2007")));
  const std::string name = "a\"] \\ </pgn> & \xC3\xA9";
  game.notes.set_tag("White", name);
  Annotation annotation;
  annotation.comments = {"} 1-0\n[Event \"x\"]"};
  game.play(parse_move(game.position(), "e3"), {}, annotation);
  for (const SaveFormat format : {SaveFormat::kPgn, SaveFormat::kXml}) {
    const Game loaded = load_game(save_game(game, format)).game;
    EXPECT_EQ(loaded.notes.tag("White"), name);
    EXPECT_EQ(essence(loaded), essence(game));
  }
  EXPECT_EQ(load_game("[White \"\xE9\"]\n*").game.notes.tag("White"), "\xC3\xA9");
}

TEST(Saves, AFileIsReplacedWholeOrNotAtAll) {
  const Folder folder;
  const std::filesystem::path path = folder.path() / "game.txt";
  write_file(path, "precious");
  chmod(path.c_str(), 0600);
  const Game with_power_ups = load_game(sample("powerups-2007.xml")).game;
  EXPECT_TRUE(mentions(message_of<InputError>([&] {
                         save_game_file(path, with_power_ups, SaveFormat::kText2002, Overwrite::kAnyOneGame);
                       }),
                       "cannot hold power-ups; save it as .xml"));
  EXPECT_EQ(read_file(path), "precious");
  std::filesystem::create_symlink(path, folder.path() / "link");
  save_game_file(folder.path() / "link", with_power_ups, SaveFormat::kXml, Overwrite::kAnyOneGame);
  EXPECT_EQ(load_game(read_file(path)).format, SaveFormat::kXml);
  EXPECT_EQ(static_cast<int>(std::filesystem::status(path).permissions()), 0600);
  EXPECT_EQ(folder.contents().size(), 2);
}

TEST(Saves, ThoseOfTheFirstReleaseStillOpen) {
  for (const auto& [name, expected] : std::vector<std::pair<std::string, std::string>>{
           {"game.pgn",
            "antichess 8/P7/8/7p/8/8/8/8 w - - 0 1 60000/60000 a7a8k 61000/60000 h5h4 61000/59500 60750/59500 60+2 "
            "60+2 *"},
           {"game.xml", "mit2007 4k3/p7/8/8/S7/8/P7/4K3 w - - 0 1 0/0 a2a4 0/0 0/0 - - *"},
           {"game.txt", "mit2002 *3k2*/p7/8/8/8/8/P7/*3K2* b - - 0 1 9000/9000 a7a5 9000/8000 9000/8000 9 9 *"},
           {"game-1994.txt", "mit2002 4k3/p7/8/8/8/8/P7/4K3 w - - 0 1 9000/9000 a2a3 7500/9000 7500/9000 9 9 *"}}) {
    EXPECT_EQ(essence(load_game(read_file(source_path("formats/saves-1") / name)).game), expected);
  }
}

}  // namespace
}  // namespace antibase::game
