#include "core/notation.h"

#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

std::string san_of(std::string_view fen, std::string_view uci) {
  return to_san(position_of(fen), parse_move(position_of(fen), uci));
}

TEST(Notation, PromotionToAKingStaysAKing) { EXPECT_EQ(san_of("8/P7/8/7p/8/8/8/8 w", "a7a8k"), "a8=K"); }

TEST(Notation, TwoKingsHaveDifferentSan) {
  EXPECT_EQ(san_of("8/8/8/8/4K1K1/8/8/n7 w", "e4f4"), "Kef4");
  EXPECT_EQ(san_of("8/8/8/8/4K1K1/8/8/n7 w", "g4f4"), "Kgf4");
}

TEST(Notation, WithARoyalKingOnlyMateIsMarkedAsMate) {
  const Position position = position_of("7k/8/8/8/8/8/r7/R3K3 w", "mit2007");
  EXPECT_EQ(to_san(position, parse_move(position, "a1a2")), "Rxa2");
}

TEST(Notation, AnIllegalMoveGetsItsReason) {
  constexpr const char* kQuiet = "4k2r/8/8/p7/P2*4/8/1P6/RN1QK2R w";
  for (const auto& [fen, move, reason] :
       std::vector<std::array<const char*, 3>>{{kQuiet, "c3c4", "no man stands on c3"},
                                               {kQuiet, "h8g8", "it is White's move"},
                                               {"4k3/7p/8/8/8/8/8/1N2K3 w", "Nb3", "a knight does not move that way"},
                                               {"4k3/7p/8/8/3*4/8/8/3QK3 w", "d1d4", "d4 is a hole"},
                                               {"4k3/7p/8/8/3*4/8/8/3QK3 w", "Qd6", "the hole on d4 is in the way"},
                                               {kQuiet, "a1c1", "the man on b1 is in the way"},
                                               {kQuiet, "a1b1", "your own man is on b1"},
                                               {kQuiet, "a5", "a pawn cannot capture straight ahead"},
                                               {kQuiet, "bxc3", "a pawn moves aslant only to capture"},
                                               {kQuiet, "e1g1", "castling needs the right to it"},
                                               {kQuiet, "b2b3", "you must capture: Rxh8"},
                                               {"4k3/7p/8/8/8/8/4R3/K7 w", "e2e8", "a royal king cannot be taken"},
                                               {"3rk3/8/8/8/8/8/P7/4K3 w", "Kd1", "it would put your king in check"},
                                               {"4k3/4r3/8/8/8/8/P7/4K3 w", "a3", "your king would still be in check"},
                                               {"4k3/P6p/8/8/8/8/8/4K3 w", "a7a8n", "the moves are"}}) {
    try {
      ADD_FAILURE() << to_uci(parse_move(position_of(fen, "mit2007"), move)) << " is taken as legal";
    } catch (const InputError& error) {
      EXPECT_TRUE(mentions(error.what(), reason));
    }
  }
}

TEST(Notation, EveryMoveAndFenReadsBackAsItself) {
  for (const auto& row : read_cases("perft.tsv")) {
    const Position position = position_of(row.at("fen"), row.at("rules"));
    for (const Move move : legal_moves(position)) {
      EXPECT_TRUE(parse_move(position, to_uci(move)) == move) << row.at("fen") << ' ' << to_uci(move);
      EXPECT_TRUE(parse_move(position, to_san(position, move)) == move)
          << row.at("fen") << ' ' << to_san(position, move);
      EXPECT_TRUE(position_of(to_fen(position.after(move)), row.at("rules")).setup() == position.after(move).setup());
    }
  }
}

TEST(Fen, UntidyTextReadsAsCleanTextDoes) {
  for (const char* const text :
       {"8/8/8/3K4/8/8/8/5r2_b_-_-_7_9", "\xEF\xBB\xBF  8/8/8/3K4/8/8/8/5r2 \t b  -  - 7 9 \r\n",
        "8/8/8/3K4/8/8/8/5r2 b - - id \"a; b\"; hmvc 7; fmvn 9; bm Rf2;"}) {
    EXPECT_EQ(to_fen(position_of(text)), "8/8/8/3K4/8/8/8/5r2 b - - 7 9") << text;
  }
}

TEST(Fen, ABadOneIsRefusedWithItsCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {"antichess", "8/8/8/8/8/8/Kk6 w", "7 ranks"},
      {"antichess", "8/8/8/8/8/8/8/Kk7 w", "rank 1"},
      {"antichess", "8/8/8/8/8/8/8/Kx6 w", "'x'"},
      {"antichess", "8/8/8/8/8/8/8/Kk6 z", "'z'"},
      {"antichess", "8/8/8/8/8/8/8/P6k w", "a1"},
      {"antichess", "8/8/8/*7/P7/8/8/7k w", "a4"},
      {"antichess", "8/8/8/8/8/8/8/Kk6 w - - -1 1", "clock"},
      {"antichess", std::string(5000, '8'), "4096"},
      {"antichess", "8/8/8/8/8/8/8/Kk6 w - - +69 1", "clock"},
      {"antichess", "8/8/8/8/8/8/8/Kk6 w - - l00 80", "clock"},
      {"antichess", "", "empty"},
      {"losers", "kk6/8/8/8/8/8/8/KK6 w", "2 kings"},
      {"losers", "8/8/8/8/8/8/8/Kk6 w", "side by side"},
  };
  for (const auto& [rules, fen, cause] : cases) {
    EXPECT_TRUE(mentions(message_of<InputError>([&text = fen, &name = rules] { position_of(text, name); }), cause));
  }
}

TEST(Material, ReadsInAnyOrderAndCase) {
  EXPECT_EQ(Material::parse("rkVnk").name(), "KRvKN");
  EXPECT_TRUE(mentions(message_of<InputError>([] { Material::parse("KXvK"); }), "'X'"));
  EXPECT_TRUE(mentions(message_of<InputError>([] { Material::parse("KRK"); }), "no v"));
  EXPECT_TRUE(mentions(message_of<InputError>([] { Material::parse("Kv"); }), "Black has no men"));
}

}  // namespace
}  // namespace antibase
