#include <set>

#include "core/input_error.h"
#include "tests/jungle/built_tables.h"

namespace antibase::jungle {
namespace {

std::string moves_in(std::string_view pieces) {
  std::set<std::string> moves;
  for (const Move move : placed(pieces).moves()) moves.insert(to_text(move));
  std::string text;
  for (const std::string& move : moves) text += (text.empty() ? "" : " ") + move;
  return text;
}

TEST(JungleRules, TheStartIsThatOfTheBoardGame) {
  EXPECT_EQ(to_text(read_game("startpos").position()), "0g3b2c3f2e3a1g1a3a7f8e7b8c7g9a9g7");
  EXPECT_EQ(Position::start().moves().size(), 24);
}

TEST(JungleRules, OnlyARatSwimsAndOnlyALionOrATigerLeaps) {
  EXPECT_EQ(moves_in("Rd5 ca9"), "Rc5 Rd4 Rd6 Re5");
  EXPECT_EQ(moves_in("Ed5 ca9"), "Ed4 Ed6");
  EXPECT_EQ(moves_in("Td5 ca9"), "Ta5 Td4 Td6 Tg5");
  EXPECT_EQ(moves_in("Lb3 cb7"), "La3 Lb2 Lb7 Lc3");
  EXPECT_EQ(moves_in("Td5 rf5"), "Ta5 Td4 Td6");
  EXPECT_EQ(moves_in("Td5 Rb5 ca9"), "Ra5 Rb4 Rb6 Rc5 Td4 Td6 Tg5");
}

TEST(JungleRules, APieceTakesWhatItOutranksAndWhatIsOnItsTraps) {
  EXPECT_EQ(moves_in("Wa1 wa2 db1"), "Wa2");
  EXPECT_EQ(moves_in("Ea1 ra2 lb1"), "Ea2 Eb1");
  EXPECT_EQ(moves_in("Ra4 ea5 ca3"), "Ra5 Rb4");
  EXPECT_EQ(moves_in("Rb4 ea4 rb3"), "Rb3 Rb5 Rc4");
  EXPECT_EQ(moves_in("Cc2 ec1 ld2 db2"), "Cc1 Cc3 Cd2");
  EXPECT_EQ(moves_in("Cc8 ec9 ld8 db8"), "Cc7");
  EXPECT_EQ(moves_in("Cc1 ca9"), "Cb1 Cc2");
}

TEST(JungleRules, AGameEndsInOneOfFourWays) {
  const auto ending = [](std::string_view pieces, const std::string& moves) {
    return read_game(to_text(placed(pieces)) + " moves " + moves).ending();
  };
  EXPECT_EQ(ending("Cd8 ea1", "Cd9"), Ending::kDenEntered);
  EXPECT_EQ(ending("Ca2 ra1", "Ca1"), Ending::kLastPieceTaken);
  EXPECT_EQ(ending("Wa8 Dc9 ca9", "Db9"), Ending::kNoMove);
  EXPECT_EQ(ending("Ca1 ca9", "Ca2 ca8 Ca1 ca9 Ca2 ca8 Ca1"), std::nullopt);
  EXPECT_EQ(ending("Ca1 ca9", "Ca2 ca8 Ca1 ca9 Ca2 ca8 Ca1 ca9"), Ending::kRepetition);
}

TEST(JungleNotation, UntidyTextReadsAsTidyTextDoes) {
  EXPECT_EQ(to_text(read_game("  StartPos\tMOVES rG4  Ra6\r\n")), "startpos moves Rg4 ra6");
  EXPECT_EQ(to_text(read_game("0E7XXxxxxxxxxxxxxxxxxxxxxxxG1xxxx moves")), to_text(placed("Re7 tg1")));
  EXPECT_EQ(Material::parse(" lrVe ").name(), "RLvE");
}

TEST(JungleNotation, BadTextIsRefusedWithItsCause) {
  const std::string water = to_text(placed("Rb4 Td5 ea4 rf5"));
  const std::vector<std::pair<std::string, std::string>> games{
      {"", "33 characters"},
      {"2e7xxxxxxxxxxxxxxxxxxxxxxxxg1xxxx", "33 characters"},
      {"0h7xxxxxxxxxxxxxxxxxxxxxxxxg1xxxx", "a1 to g9"},
      {to_text(placed("Rd1 tg1")), "its own den"},
      {to_text(placed("Rd9 tg1")), "would have ended"},
      {to_text(placed("Cb4 tg1")), "is water"},
      {to_text(placed("Rg1 tg1")), "where White's rat is"},
      {to_text(placed("Rg1")), "has no piece"},
      {"startpos Rg4", "'moves'"},
      {"startpos moves g3g4", "as in Re8"},
      {"startpos moves Rg4 ra5", "ply 2: 'ra5' is not legal: Black's rat cannot get there from a7"},
      {"startpos moves Wc4", "only a rat"},
      {water + " moves Ra4", "from the water"},
      {water + " moves Tg5", "a rat is in the way"},
      {water + " moves Ca1", "White's cat is gone"},
      {to_text(placed("Cd8 ea1")) + " moves Cd9 ea2", "the game is over"}};
  for (const auto& game : games)
    EXPECT_TRUE(mentions(message_of<InputError>([&] { read_game(game.first); }), game.second));
  for (const char* const name : {"", "RL", "Rv", "RRvE", "KvR", "RvEvC"})
    EXPECT_THROW(Material::parse(name), InputError) << name;
}

}  // namespace
}  // namespace antibase::jungle
