// antibase book
#include "core/fen.h"
#include "engine/book/book.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

TEST(BookCommand, ItMakesABookForAnyRulesAndBoard) {
  const Folder folder;
  const char* const board = "8/8/2U5/3*4/4*3/5U2/8/8";
  const Finished finished = run_program(folder, {"book", "--rules", "mit2007", "--board", board, "--positions", "6",
                                                 "--time", "0.01", "--memory", "64M", "--threads", "1"});
  EXPECT_EQ(finished.status, 0) << finished.errors;
  const engine::Book book = engine::Book::parse(finished.output);
  EXPECT_EQ(book.size(), 6);
  EXPECT_TRUE(book.find(position_of("rnbqkbnr/pppppppp/2U5/3*4/4*3/5U2/PPPPPPPP/RNBQKBNR w KQkq", "mit2007")));
  EXPECT_TRUE(folder.contents().empty());
}

TEST(BookCommand, ItStoresTheProofsOfItsWins) {
  const Folder folder;
  const char* const won = "8/8/8/8/8/8/2r5/K7 b";
  const Finished finished =
      run_program(folder, {"book", won, "--save", "--time", "60", "--memory", "64M", "--threads", "1"});
  EXPECT_EQ(finished.status, 0) << finished.errors;
  EXPECT_EQ(engine::Book::parse(finished.output).size(), 1);
  EXPECT_TRUE(mentions(finished.errors, "1 of the book's 1 win"));
  EXPECT_TRUE(mentions(run_program(folder, {"prove", won, "--json"}).output, R"("source":"proof")"));
}

TEST(BookCommand, BadInputIsNamed) {
  const Folder folder;
  for (const auto& [word, complaint] : {std::pair("8/8/8/8/8/8/8/K7 b", "the game is over"),
                                        {"--positions=0", "--positions"},
                                        {"--time=soon", "--time"},
                                        {"--json", "EPD"}}) {
    const Finished finished = run_program(folder, {"book", word});
    EXPECT_EQ(finished.status, 2) << word;
    EXPECT_TRUE(mentions(finished.errors, complaint));
  }
}

}  // namespace
}  // namespace antibase
