// Reading a file's games as a stream.
#include "core/input_error.h"
#include "core/random_position.h"
#include "tests/support/load_game.h"
#include "tests/support/testing.h"

namespace antibase::game {
namespace {

TEST(GameReader, WhereTheWindowsEndMakesNoDifference) {
  const std::array<std::string, 6> forms{"[Event \"a\"]\n[White \"b\"]\n\n1. e3 {FILL} b5 1-0",
                                         "1. e3 {FILL\n\n1. g3 *} *",
                                         "[White \"c\"]\n\n1. e3 {a {FILL} nested one} b5 *\n{a last word}",
                                         "[Event \"d\"]\n[White \"FILL\"]\n\n1. g3 (1. e3 1-0) g6 0-1",
                                         "[Event \"e\"]\n\n1. e5 {FILL} *",
                                         "1. b3 {FILL} 1/2-1/2"};
  Random random(setting("ANTIBASE_FIRST_SEED", 3));
  std::string file = "A heading\n";
  std::vector<SavedGame> expected;
  for (std::size_t line = 2; file.size() < 1'500'000;) {
    std::string text = forms[random() % forms.size()];
    // Now and then a game is longer than the usual window.
    const bool is_long = random() % 300 == 0 && text[0] == '1';
    text.replace(text.find("FILL"), 4, std::string(is_long ? 400'000 : 1 + (random() % 900), 'x'));
    const std::string gap = random() % 4 == 0 ? "Next round" : "";
    expected.push_back({.text = text, .line = line, .text_after = gap});
    text += "\n\n" + gap + '\n';
    line += std::ranges::count(text, '\n');
    file += text;
  }
  const std::vector<SavedGame> games = games_in(file);
  ASSERT_EQ(games.size(), expected.size());
  for (std::size_t place = 0; place < games.size(); ++place) {
    ASSERT_EQ(games[place].text, expected[place].text) << place;
    ASSERT_EQ(games[place].line, expected[place].line);
    ASSERT_EQ(games[place].text_after, expected[place].text_after);
    ASSERT_EQ(games[place].text_before, place == 0 ? "A heading" : expected[place - 1].text_after);
    ASSERT_EQ(games[place].is_last, place + 1 == games.size());
  }
}

TEST(GameReader, AGameThatIsTooLongHidesNoOther) {
  std::string comment;
  while (comment.size() < kLargestSave + 500'000) comment += std::string(9999, 'x') + '\n';
  const std::vector<SavedGame> games =
      games_in("1. g3 *\n[Event \"a\"]\n1. e3 {" + comment + "} *\n[Event \"b\"]\n1. e5 *\n");
  ASSERT_EQ(games.size(), 3U);
  EXPECT_EQ(games[0].load({}).game.moves().size(), 1U);
  EXPECT_TRUE(mentions(message_of<InputError>([&] { games[1].load({}); }), "line 2: a game, with any text after it"));
  const std::string line = std::to_string(5 + std::ranges::count(comment, '\n'));
  EXPECT_TRUE(mentions(message_of<InputError>([&] { games[2].load({}); }), "line " + line + ": 'e5'"));
  EXPECT_EQ(games_in("1. e3 {" + comment + "} *\n\n[White \"b\"]\n\n1. g3 *\n\n1. b3 *").size(), 3U);
}

}  // namespace
}  // namespace antibase::game
