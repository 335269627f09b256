// PGN as other programs and people write it, and files of many games.
#include "game/saves/pgn.h"

#include "core/fen.h"
#include "core/notation.h"
#include "game/saves/save_file.h"
#include "tests/support/folder.h"
#include "tests/support/load_game.h"
#include "tests/support/testing.h"

namespace antibase::game {
namespace {

std::string game_file(std::string_view name) { return read_file(source_path("games") / name); }

std::string rewritten(std::string_view text) { return to_pgn(load_game(text).game); }

// On one line.
std::string moves_of(std::string_view text) {
  std::string moves = rewritten(text);
  moves.erase(0, moves.find("\n\n") + 2).pop_back();
  std::ranges::replace(moves, '\n', ' ');
  return moves;
}

TEST(Pgn, AGameKeepsItsTagsCommentsVariationsAndGlyphs) {
  const std::string file = game_file("lichess.pgn");
  EXPECT_EQ(moves_of(file),
            "1. e3 {[%eval 0.3] [%clk 0:03:00]} 1... b5 {[%clk 0:03:00]} 2. Bxb5 {[%clk 0:02:58]} 2... Bb7?! "
            "{Inaccuracy. e6 was best.} {[%clk 0:02:59]} (2... e6 3. Bxd7 {(forced)} 3... Bxd7 (3... Qxd7)) 3. Bxd7 $1 "
            "{[%clk 0:02:51]} 3... Bxg2 {[%clk 0:02:58]} {Black wins on time.} 0-1");
  for (const std::string& tag : split(file.substr(0, file.find("\n\n")), '\n'))
    EXPECT_TRUE(mentions(rewritten(file), tag));
  EXPECT_EQ(rewritten(rewritten(file)), rewritten(file));
  const std::string odd = "[Result \"+/-\"]\n[Annotator \"a\"]\n[Annotator \"b\"]\n";
  EXPECT_TRUE(mentions(rewritten("White to play\n" + odd + "1. e3 *"), odd));
  EXPECT_EQ(moves_of("1. e3 (the only move, I think) (1. d4 Ke2 {?} (e5)) b5 1-0 {Resigned.}"),
            "1. e3 (the only move, I think) (1. d4 Ke2 {?} (e5)) 1... b5 {Resigned.} 1-0");
  const std::string deep = "1. e3 " + std::string(100'000, '(') + std::string(100'000, ')') + " b5 *";
  EXPECT_EQ(load_game(rewritten(deep)).game.moves().size(), 2);
}

TEST(Pgn, ATagThatThePlayHasOutdatedIsWrittenAnew) {
  Game game = load_game(game_file("lichess.pgn")).game;
  game.go_back_to(2);
  EXPECT_TRUE(mentions(to_pgn(game), "[Result \"*\"]"));
  EXPECT_FALSE(mentions(to_pgn(game), "Termination"));
}

TEST(Pgn, NoClockIsInvented) {
  const std::string text = rewritten(game_file("no-clock-comments.pgn"));
  EXPECT_TRUE(mentions(text, "[TimeControl \"300+0\"]"));
  EXPECT_FALSE(mentions(text, "%clk") || mentions(text, "Clocks"));
  EXPECT_EQ(moves_of("[TimeControl \"300\"]\n1. e3 {[%clk 0:04:00]} b5 2. Bxb5 *"),
            "1. e3 {[%clk 0:04:00]} 1... b5 2. Bxb5 *");
}

TEST(Pgn, OurRefereesWordsAreOnlyForItsGames) {
  for (const char* const word : {"Abandoned", "Rules infraction", "adjudication", "stalled connection"}) {
    const std::string rest = std::string("[Termination \"") + word + "\"]\n1. e3 0-1";
    EXPECT_EQ(load_game("[Event \"Rated Antichess game\"]\n" + rest).game.outcome(),
              (Outcome{kBlack, Cause::kUnrecorded}));
    EXPECT_TRUE(mentions(rewritten(rest), word));
    EXPECT_NE(load_game("[Event \"Antibase match\"]\n" + rest).game.outcome(), (Outcome{kBlack, Cause::kUnrecorded}));
  }
}

TEST(Pgn, TheRulesComeFromTheCallerTheTagOrTheEvent) {
  for (const auto& [name, rules] :
       std::vector<std::pair<std::string, std::string>>{{"variant-other-spelling.pgn", "suicide"},
                                                        {"variant-antichess960.pgn", "antichess"},
                                                        {"rook-file-castling-letters.pgn", "antichess"},
                                                        {"losers-named-only-in-event.pgn", "losers"}}) {
    const LoadedGame loaded = load_game(game_file(name), {&rules_named("mit2007")});
    EXPECT_EQ(loaded.game.rules().name, rules);
    EXPECT_TRUE(loaded.notices.empty()) << name;
  }
  const LoadedGame outranked = load_game("[Variant \"Standard\"]\n1. e3 *", {&rules_named("losers"), true});
  EXPECT_TRUE(mentions(outranked.notices.at(0), "'Standard'"));
  EXPECT_TRUE(mentions(to_pgn(outranked.game), "[Variant \"Losers\"]"));
  EXPECT_TRUE(mentions(message_of<InputError>([] { load_game("[Event \"Losers game 2\"]\n1. e4 d5 2. Nf3"); }),
                       "no Variant tag, and is read as antichess"));
}

TEST(Pgn, ItLoadsAsWordProcessorsPeopleAndOtherSitesWriteIt) {
  EXPECT_EQ(moves_of(game_file("en-dash.pgn")), "1. e3 b5 2. Bxb5 1-0");
  EXPECT_EQ(load_game(game_file("cp1252.pgn")).game.notes.tag("White"), "\u0160imon O\u2019Neil");
  for (const auto& [typed, clean] : std::vector<std::pair<std::string, std::string>>{
           {"1. e3 b5 2. Bxb5*", "1. e3 b5 2. Bxb5 *"},
           {"[Clocks \"DGT 3000\"]\n1. e3 resigns 1 - 0\n", "1. e3 {resigns} 1-0"},
           {"1. e3 (1. e4,d5,Qh9 x) *", "1. e3 (e4,d5,Qh9 x) *"},
           {"1. e3 {a { b} b5 ; c }\n*", "1. e3 {a ( b} 1... b5 {c )} *"},
           {"1. e3 {see\n[Event \"a\"]\n[Site \"b\"]} *", R"(1. e3 {see [Event "a"] [Site "b"]} *)"},
           {"1. e3 b5* 2. Bxb51-0", "1. e3 b5 2. Bxb5 1-0"},
           {"1.e3,b5 2.\u2657\u00D7b5\u00B1 \u00BD\u2013\u00BD", "1. e3 b5 2. Bxb5 $16 1/2-1/2"},
           {"1) e2\u2013e3 1\u2026b5 2) B:b5 0:1", "1. e3 b5 2. Bxb5 0-1"},
           {"1. e4 h6 2. e5 d5 3. exd6e.p. *", "1. e4 h6 2. e5 d5 3. exd6 *"},
           {"1. e3 {a {nested} one} b5 [sic] {[%clk soon]} *",
            "1. e3 {a (nested) one} 1... b5 {[sic]} {[%clk soon]} *"},
           {"1. e3 {sad :-{ } b5 {fine} *", "1. e3 {sad :-(} 1... b5 {fine} *"},
           {"[FEN \u201C8/P7/8/7p/8/8/8/8 w\u201D]\n[Result \"1\u20130\"]\n1. a8(K) h4", "1. a8=K h4 1-0"},
           {"[Variant \"mit2007\"]\n[FEN \"8/8/8/p7/P7/4Q2K/8/5k2 b\"]\n1... \u2013 2. Kh2", "1... -- 2. Kh2 *"}}) {
    EXPECT_EQ(moves_of("[Event \"x\"]\n" + typed), clean);
  }
  EXPECT_EQ(load_game("[TimeControl \"180\"]\n1. e3 {[%clk 0:02:59,5]} *").game.clocks()[kWhite].count(), 179'500);
}

TEST(Pgn, OneBadGameHidesNoOther) {
  const std::vector<game::SavedGame> games = games_in(
      "Round 1\n[Event \"a\"]\n[White \"Cut\"]\n\n1. e3 {+0.[Event \"b\"]\n[Variant \"Atomic\"]\n\n1. e4 (1. d4\n\n"
      "[White \"Unplayed\"]\n\n[White \"Plain\"]\n\n1. g3 *\nRound 2\n1. b3 *\n");
  ASSERT_EQ(games.size(), 5);
  EXPECT_TRUE(mentions(message_of<InputError>([&] { games.at(0).load({}); }), "line 5: a comment is not closed"));
  EXPECT_TRUE(mentions(message_of<InputError>([&] { games.at(1).load({}); }), "line 6: unknown rule set 'Atomic'"));
  EXPECT_EQ(games.at(2).title(), "Unplayed - ?");
  EXPECT_EQ(to_uci(games.at(3).load({}).game.moves().at(0).move), "g2g3");
  EXPECT_EQ(to_uci(games.at(4).load({}).game.moves().at(0).move), "b2b3");
}

TEST(Pgn, ALogSetsItsGamesApartFromAHalfOne) {
  const Folder folder;
  const std::filesystem::path path = folder.path() / "log.pgn";
  const std::string whole = rewritten(game_file("lichess.pgn"));
  const Game added = load_game(game_file("en-dash.pgn")).game;
  for (std::size_t size = 1; size <= whole.size(); ++size) {
    write_file(path, whole.substr(0, size));
    PgnLog(path).add(added);
    const std::vector<game::SavedGame> games = games_in(read_file(path));
    ASSERT_EQ(to_pgn(games.back().load({}).game), to_pgn(added)) << size;
  }
}

TEST(Pgn, ATagThatComesTwiceStartsAGameOnlyIfItDiffers) {
  const std::vector<game::SavedGame> study = games_in(game_file("repeated-fen-tag.pgn"));
  ASSERT_EQ(study.size(), 1U);
  EXPECT_EQ(study.at(0).load({}).game.moves().size(), 2U);
  const std::string tags = "[Event \"?\"]\n[FEN \"8/8/8/3K4/8/8/8/5r2 b\"]\n";
  EXPECT_EQ(games_in(tags + tags + "1... Rf4 *").size(), 1U);
  const std::vector<game::SavedGame> two =
      games_in(tags + "[Event \"?\"]\n[FEN \"8/8/8/3K4/8/8/8/6r1 b\"]\n1... Rg4 *");
  ASSERT_EQ(two.size(), 2U);
  EXPECT_TRUE(two.at(1).text.starts_with("[Event"));
}

TEST(Pgn, ANullMoveEndsTheMovesAndTheRestIsKept) {
  const LoadedGame loaded = load_game(game_file("null-move-main-line.pgn"));
  EXPECT_EQ(loaded.game.moves().size(), 1U);
  EXPECT_TRUE(mentions(loaded.notices.at(0), "null move"));
  EXPECT_EQ(moves_of(game_file("null-move-main-line.pgn")), "1. e3 {-- 2. Ba6 bxa6} *");
  EXPECT_EQ(moves_of("1. e3 b5 2. Z0 {threat} (2. Bxb5 1-0) Bb7 0-1"), "1. e3 b5 {Z0 (threat) (2. Bxb5 1-0) Bb7} 0-1");
  EXPECT_EQ(moves_of("1. 0000 e5 *"), "{0000 e5} *");
}

TEST(Pgn, AnnotatorsSymbolsAreGlyphs) {
  EXPECT_EQ(moves_of(game_file("glyph-symbols.pgn")), "1... Rf4?? $16 $40 2. Kc6 *");
  EXPECT_EQ(moves_of("1. e3\u203C \u2191 b5=/\u221E! 2. \u2313Bxb5\u2A00 $1 *"),
            "1. e3!! $36 1... b5 $44 ! 2. Bxb5 $22 $142 $1 *");
  EXPECT_EQ(moves_of("1. e3!N (\u23131. g3 $1\u00B1) b5 \u21D4 \u23132. Bxb5!= *"),
            "1. e3! $146 (1. g3 $142 $1 $16) 1... b5 {\u21D4} 2. Bxb5! $10 $142 *");
}

}  // namespace
}  // namespace antibase::game
