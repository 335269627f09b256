// What may stand for a position, and the positions that cannot be won.
#include "core/position_text.h"

#include "core/dead_position.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/outcome.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

std::string fen_of(const std::string& text, RulesChoice choice = {}) {
  return to_fen(read_position(text, choice).back());
}

// With $ for the men of kLongWin.
std::string with_men(std::string text) { return text.replace(text.find('$'), 1, "8/8/8/3K4/8/8/8/5r2"); }

TEST(PositionText, MovesAfterAPositionArePlayed) {
  for (const char* const text :
       {"$ b - - 0 1 moves f1f4", "$ b moves Rf4", "$ b - - 0 1 move f1f4", "$ b - - 0 1 moves=f1f4",
        "https://lichess.org/analysis/$_b?play=f1f4", "https://lichess.org/analysis/$_b?color=black\tMoves Rf4",
        "$ b - - MOVES 1... Rf4!", "$_b_-_-_0_1_moves_f1f4", "position fen $ b - - 0 1 moves f1-f4 # best",
        "$ b - - id \"moves\"; moves rf4", "[FEN \"$ b\"] moves 1...Rf4",
        "https://lichess.org/analysis/antichess/$_b moves f1f4"}) {
    EXPECT_EQ(fen_of(with_men(text)), "8/8/8/3K4/5r2/8/8/8 w - - 1 2") << text;
  }
  for (const char* const text : {"startpos moves e2e3 b7b5", "position startpos moves 1. e3, b5",
                                 "https://lichess.org/analysis/antichess/pgn/e3_b5_Bxb5#2"}) {
    EXPECT_EQ(fen_of(text), "rnbqkbnr/p1pppppp/8/1p6/8/4P3/PPPP1PPP/RNBQKBNR w - - 0 2") << text;
  }
}

TEST(PositionText, NothingThatChangesThePositionIsIgnored) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"$ b - - 0 1 f1f4", "write the word moves"},
           {"$ b - - 0 1 1... Rf4 2. Ke4", "write the word moves"},
           {"$ b - - Rf4", "write the word moves"},
           {"$ b - - 0 1; F1F4", "write the word moves"},
           {"$ b - - 0 1 {note} 1... Rf4", "write the word moves"},
           {"$ b - - ; 99 80", "counters"},
           {"$ b - - 0 1 id \"x\" moves Rf4 Kc9", "move 2 of the list"},
           {"startpos b # $", "may follow startpos"},
           {R"([FEN "$ b"] [Variant "Losers"])", "bad FEN"},
           {R"([FEN "$ b - - 0 1"] [Variant "Losers"])", "more tags"},
           {"https://tablebase.lichess.ovh/atomic?fen=$_b", "'atomic'"},
           {"[FEN \"$ b - - 0 1\"] 1... Rf4", "write the word moves"},
           {"$ b - - 0 1 moves f1f4 d5d7", "move 2 of the list: 'd5d7' is not legal"},
           {"$ b - - 0 1 8/8/8/8/8/8/1r6/K7 w", "second position"},
           {"https://lichess.org/analysis/atomic/$_b", "'atomic'"}}) {
    EXPECT_TRUE(mentions(message_of<InputError>([&typed = text] { fen_of(with_men(typed)); }), cause));
  }
  EXPECT_TRUE(mentions(message_of<InputError>([] { fen_of("https://lichess.org/abcd1234"); }), "holds no position"));
  EXPECT_TRUE(mentions(message_of<InputError>([] { parse_fen(with_men("$ b moves f1f4"), kAntichess); }), "no moves"));
  EXPECT_EQ(read_position(with_men("$ b - - bm Rf3 HMVC 70"), {}).back().halfmove_clock(), 70);
}

TEST(PositionText, ItReadsAsPeoplePasteIt) {
  for (const char* const text : {"$ b - - # remark, with moves f1f4",
                                 "$ b #remark",
                                 "$ b - - c1 e4;",
                                 "$ b - - 0 1 // 3 moves to go",
                                 "$ b - - id \"a\"; c0 only moves Rf4 and Rd1 lose;",
                                 "$ b - - bm Rf3",
                                 "$ b - - 0 1 ; the moves are hard",
                                 "[FEN \"$ b - - 0 1\"]",
                                 "[FEN \u201C$ b \u2013 \u2013 0 1\u201D]",
                                 "FEN: $ b",
                                 "'$ b'",
                                 "$ b - - c3 \"note\"; bm Rf3;",
                                 "$ b - - 0 1 1-0",
                                 "$ b GBgb - 0 1",
                                 "$ b KQ-- -",
                                 "https://lichess.org/analysis/antichess/$_b_-_-_0_1?color=black#0",
                                 "lichess.org/analysis/$%20b",
                                 "https://lichess.org/editor/$_b?variant=antichess",
                                 "https://tablebase.lichess.ovh/antichess?fen=$+b",
                                 "http://127.0.0.1:6170/?rules=antichess&fen=$_b"}) {
    EXPECT_EQ(fen_of(with_men(text)), with_men("$ b - - 0 1")) << text;
    EXPECT_TRUE(is_meant_as_position(with_men(text))) << text;
  }
  const std::string address = with_men("http://127.0.0.1:6170/?rules=suicide&fen=$_b");
  EXPECT_EQ(read_position(address, {}).back().rules().name, "suicide");
  EXPECT_EQ(read_position(address, {.overrides_text = true}).back().rules().name, "antichess");
  EXPECT_EQ(fen_of("r3k2r/8/8/8/8/8/8/R3K2R w HBa", {&rules_named("giveaway")}), "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1");
}

TEST(PositionText, RulesAreKnownByOtherProgramsNames) {
  for (const auto& [name, ours] : std::vector<std::pair<std::string, std::string>>{{"Suicide chess", "suicide"},
                                                                                   {"Give away chess", "giveaway"},
                                                                                   {"Anti chess", "antichess"},
                                                                                   {"Anti", "antichess"},
                                                                                   {"Antichess960", "antichess"},
                                                                                   {"Loser's Chess", "losers"},
                                                                                   {"Losing chess", "antichess"}}) {
    EXPECT_EQ(rules_named(name).name, ours);
  }
  for (const char* const other : {"chess", "Chess960", "Standard", ""})
    EXPECT_EQ(rules_known_as(other), nullptr) << other;
}

TEST(DeadPosition, BishopsOnOppositeColoursDrawOnlyInAntichessOnThePlainBoard) {
  const auto outcome = [](const char* fen, const char* rules) {
    return outcome_of(std::vector{position_of(fen, rules)});
  };
  EXPECT_EQ(outcome("8/1B1B4/2B5/8/8/b1b5/8/8 w", "antichess"), (Outcome{{}, Cause::kDeadPosition}));
  EXPECT_FALSE(outcome("8/1B1B4/2B5/8/8/b1b5/8/8 w", "suicide"));
  for (const char* const alive : {"8/1B1B4/2B5/8/8/b1b5/8/7* w", "8/1B1B4/2B5/8/8/b1b5/8/7U w",
                                  "8/1B1B4/2B5/8/8/b1b5/8/1b6 w", "8/1B1B4/2B5/7p/7P/b1b5/8/8 w"}) {
    EXPECT_FALSE(outcome(alive, "antichess")) << alive;
  }
}

// Whether some moves, however bad, end with this side having nothing left.
bool could_win(const Position& position, Color color, int plies) {
  if (position.ended_by_material()) return position.has_nothing_left(color);
  return plies > 0 && std::ranges::any_of(legal_moves(position),
                                          [&](Move move) { return could_win(position.after(move), color, plies - 1); });
}

TEST(DeadPosition, AFlagDrawsAgainstTheKnightThatCannotBeTaken) {
  EXPECT_EQ(outcome_on_timeout(position_of("8/8/3N4/8/1n6/8/8/8 w")), (Outcome{{}, Cause::kTime}));
  for (const Square square : Squares(kAllSquares & ~bit(square_at(3, 3)))) {
    for (const Color turn : kColors) {
      core::Setup setup;
      setup.turn = turn;
      setup.put({kWhite, kKnight}, square_at(3, 3));
      setup.put({kBlack, kKnight}, square);
      const Position position(kAntichess, setup);
      for (const Color color : kColors)
        EXPECT_NE(cannot_win(position, color), could_win(position, color, 4)) << to_fen(position);
    }
  }
}

TEST(PositionText, AnOperandIsNeitherARemarkNorAnOperation) {
  for (const char* const text :
       {"$ b - - bm #16; hmvc 80;", "$ b - - hmvc 80; bm #-16", "$ b - - c0 no. # 5; hmvc 80;", "$ b; dm #3; hmvc 80",
        R"($ b - - id "a\"b"; hmvc 80;)", R"($ b - - id "a\"; hmvc 3; \"b"; hmvc 80;)",
        R"($ b - - id "C:\"; c0 "x"; hmvc 80;)", "$ b - - id variant; hmvc 80;", "$ b - - hmvc 80; id hmvc;",
        "$ b - - hmvc 80; c0 at hmvc 3;", "$ b - - id moves; hmvc 80;", "$ b - - id variant losers; hmvc 80;",
        "$ b - - 80 1 #16; hmvc 3;", "$ b - - hmvc 80 # not hmvc 3", "$ b - - hmvc 80 # was hmvc 0; changed",
        "$ b - - hmvc 80 // see; e3", "$ b - - id x hmvc 80;"}) {
    EXPECT_EQ(fen_of(with_men(text)), with_men("$ b - - 80 1")) << text;
  }
}

TEST(PositionText, APromotedManMayHaveATilde) {
  EXPECT_EQ(fen_of("8/8/8/3K~4/8/8/8/5r~2 b"), with_men("$ b - - 0 1"));
  EXPECT_THROW(fen_of("8/8/8/3~K4/8/8/8/5r2 b"), InputError);
}

}  // namespace
}  // namespace antibase
