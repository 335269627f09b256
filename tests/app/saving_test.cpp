// Loading, stepping through and saving games in `antibase play`. No save drops what a file held.
#include "tests/support/load_game.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

class Saving : public testing::Test {
 protected:
  // A copy of a sample.
  std::string copy_of(std::string_view name) const {
    write_file(folder.path() / name, read_file(source_path("games") / name));
    return folder.path() / name;
  }

  Finished play(const std::string& typed) const {
    return run_program(folder, {"play", "--white", "human", "--black", "human"}, typed);
  }

  Folder folder;
};

TEST_F(Saving, AGameGoesBackInItsPlaceAmongTheOthers) {
  const std::string file = copy_of("two-games.pgn");
  const std::string second(games_in(read_file(file)).at(1).text);
  play("load " + file + "\nsave " + file + "\nBb7\nsave " + file + "\n");
  EXPECT_TRUE(mentions(read_file(file), "1. e3 $1 (1. d4 e5) 1... b5 2. Bxb5 Bb7 *\n\n" + second));
  const Finished finished = play("load " + file + "\ngames\ngame 2\nh4\nsave " + file + "\n");
  EXPECT_TRUE(mentions(finished.output, "2  Two - One"));
  EXPECT_TRUE(mentions(read_file(file), "Bb7 *\n\n[Event"));
  EXPECT_TRUE(read_file(file).ends_with("1. g3 g5 2. h4 *\n"));
}

TEST_F(Saving, TheOtherGamesKeepTheirBytesEvenIfOneIsTheSame) {
  const std::string file = folder.path() / "old.pgn";
  const std::string same = "[White \"a\"]\r\n\r\n1. e3 *\r\n\r\n";
  const std::string other = "[White \"\x9D\x8D\"]\r\n\r\n1. g3 *\r\n\r\n";
  write_file(file, same + other + same + other);
  play("load " + file + "\ngame 3\nb5\nsave " + file + "\n");
  EXPECT_TRUE(read_file(file).starts_with(same + other + "[Event"));
  EXPECT_TRUE(read_file(file).ends_with("1. e3 b5 *\r\n\r\n" + other));
}

TEST_F(Saving, AGameGoesBackIntoAFileOfMoreThanEightMebibytes) {
  const std::string file = folder.path() / "many.pgn";
  std::string others;
  while (others.size() <= game::kLargestSave / 2)
    others += "[White \"a\"]\n\n1. g3 {" + std::string(4000, 'x') + "} *\n\n";
  const std::string number = std::to_string(games_in(others).size() + 2);
  write_file(file, others + "1. a3 * 1. e3 * 1. b3 *\n\n" + others);
  play("load " + file + "\ngame " + number + "\nb5\nsave " + file + "\n");
  const std::string saved = read_file(file);
  EXPECT_TRUE(saved.starts_with(others + "1. a3 * [Event"));
  EXPECT_TRUE(saved.ends_with("1. e3 b5 * 1. b3 *\n\n" + others));
}

TEST_F(Saving, ASaveKeepsTheEnginesStrength) {
  const std::string first = folder.path() / "first.pgn";
  const std::string second = folder.path() / "second.pgn";
  run_program(folder, {"play", "--strength", "2"}, "save " + first + "\n");
  run_program(folder, {"play", first}, "save " + second + "\n");
  EXPECT_TRUE(mentions(read_file(second), "[MachineStrength \"2\"]"));
}

TEST_F(Saving, WhatALoadLeavesOutIsNotSavedOver) {
  const std::string file = folder.path() / "game";
  for (const auto& [rules, end, addition] :
       std::vector<std::array<std::string, 3>>{{"mit2002", "", "\n[White \"a\"]\n1. e3 *\n"},
                                               {"mit2007", "</game>", "<extension name=\"a\">b</extension>"}}) {
    std::filesystem::remove(file);
    run_program(folder, {"play", "--rules", rules}, "save " + file + "\n");
    const std::string text = read_file(file).insert(read_file(file).rfind(end), addition);
    write_file(file, text);
    EXPECT_TRUE(mentions(run_program(folder, {"play", file}, "save " + file + "\n").errors, "would drop"));
    EXPECT_TRUE(mentions(
        run_program(folder, {"play", "--script"}, "StartNewGame human 0 human 0\nSaveGame " + file + "\n").errors,
        "would drop"));
    EXPECT_EQ(read_file(file), text);
  }
  std::filesystem::remove(file);
  const std::string script = "StartNewGame human 0 human 0\nSaveGame " + file + "\n";
  EXPECT_FALSE(mentions(run_program(folder, {"play", "--script"}, script + script).output, "error"));
}

TEST_F(Saving, ASaveThatWouldDropSomethingIsRefusedWithAnotherName) {
  for (const char* const name : {"two-games.pgn", "en-dash.pgn", "powerups-2007.xml"}) {
    const std::string file = copy_of(name);
    const std::string before = read_file(file);
    const std::string save = "save " + file + "\n";
    for (const std::string& typed : {std::string("e3\n"), "load " + file + "\nundo\nundo\n"}) {
      const Finished finished = run_program(
          folder,
          {"play", "--rules", file.ends_with("xml") ? "mit2007" : "antichess", "--white", "human", "--black", "human"},
          typed + save);
      EXPECT_TRUE(mentions(finished.errors, "such as " + file.substr(0, file.size() - 4) + "-2."));
      EXPECT_EQ(read_file(file), before);
    }
  }
  const std::string many = folder.path() / "two-games.pgn";
  const std::string one = folder.path() / "en-dash.pgn";
  play("a3\nsave --replace " + many + "\nsave " + one + " --replace\n");
  EXPECT_EQ(run_program(folder, {"play", "--script"}, "StartNewGame human 0 human 0\nSaveGame " + many + "\n").output,
            "New game started\nInput error\n");
  EXPECT_EQ(games_in(read_file(many)).size(), 2);
  EXPECT_TRUE(read_file(one).ends_with("1. a3 *\n"));
}

TEST_F(Saving, APlayersOwnSaveMayBeUndoneAndSavedAgain) {
  const std::string file = folder.path() / "mine.pgn";
  play("a3\na6\nsave " + file + "\n");
  play("load " + file + "\nundo\nsave " + file + "\n");
  EXPECT_TRUE(read_file(file).ends_with("1. a3 *\n"));
}

TEST_F(Saving, AGameIsSteppedThroughWholeAndAnotherMoveMakesAVariation) {
  const std::string file = copy_of("en-dash.pgn");
  const Finished stepped = play("load " + file + "\nfirst\nback\nforward 2\nfen\npgn\nend\nforward\n");
  EXPECT_TRUE(mentions(stepped.output, "Ply 2 of 3. White to move"));
  EXPECT_TRUE(mentions(stepped.output, "/1p6/8/4P3/"));
  EXPECT_TRUE(mentions(stepped.output, "2. Bxb5 1-0"));
  EXPECT_TRUE(mentions(stepped.errors, "start of the game"));
  EXPECT_TRUE(mentions(stepped.errors, "end of the game"));
  play("load " + file + "\nfirst\ne3\ne6\nsave " + file + "\n");
  EXPECT_TRUE(read_file(file).ends_with("1. e3 e6 (1... b5 2. Bxb5 {White wins}) *\n"));
}

TEST_F(Saving, NoClockIsInventedForAGameThatShowsNone) {
  const std::string output = play("load " + copy_of("no-clock-comments.pgn") + "\npgn\n").output;
  EXPECT_TRUE(mentions(output, "1. e3 b5 2. Bxb5 *"));
  EXPECT_FALSE(mentions(output, "0:05:00") || mentions(output, "Clocks"));
}

TEST_F(Saving, TabCompletesCommandsMovesAndFiles) {
  const std::string file = copy_of("two-games.pgn");
  OnTerminal terminal(folder, {"play", "--white", "human", "--black", "human"});
  terminal.await("White> ");
  terminal.type("Nh\t\n");
  terminal.await("White plays Nh3.");
  terminal.await("Black> ");
  terminal.type("lo\t" + file.substr(0, file.size() - 6) + "\t\n");
  EXPECT_TRUE(mentions(terminal.await("Loaded a game"), "has 2 games"));
}

}  // namespace
}  // namespace antibase
