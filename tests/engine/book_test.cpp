#include "engine/book/book.h"

#include <fstream>
#include <map>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "engine/book/book_maker.h"
#include "engine/engine.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::engine {
namespace {

constexpr const char* kStartMen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

std::string book_line(std::string_view rest) { return std::string(kStartMen) + ' ' + std::string(rest); }

std::string book_move_in(const Book& book, const Position& position) {
  const std::optional<BookMove> entry = book.find(position);
  return entry ? to_uci(entry->move) + ' ' + std::to_string(entry->score) : "none";
}

BookMaker maker_at_depth(const Position& start, int depth) {
  return {start, [depth](const Position& position, const std::vector<Move>& moves) {
            const ScoredLine line =
                Engine({.hash_mebibytes = 1}).think({position}, {.depth = depth, .moves = moves}).lines.front();
            return BookMove{line.moves.front(), line.score};
          }};
}

TEST(Book, ALineReadsBackUnderItsOwnRulesAndBoardAlone) {
  const Position holed = position_of("4k3/1p3n2/8/3*4/4U3/8/2P3B1/4K2R w K", "mit2007");
  const Book book = Book::parse(
      Book::line_for(holed, {parse_move(holed, "O-O"), -35}) +
      Book::line_for(start_position(kAntichess), {parse_move(start_position(kAntichess), "b3"), kGameWon - 9}));
  EXPECT_EQ(book_move_in(book, holed), "e1g1 -35");
  EXPECT_EQ(book_move_in(book, start_position(kAntichess)), "b2b3 5000");
  EXPECT_EQ(book_move_in(book, start_position(rules_named("suicide"))), "none");
  EXPECT_EQ(book_move_in(book, position_of("4k3/1p3n2/8/3*4/4D3/8/2P3B1/4K2R w K", "mit2007")), "none");
  EXPECT_EQ(book_move_in(book, position_of("4k3/1p3n2/8/8/4U3/8/2P3B1/4K2R w K", "mit2007")), "none");
}

TEST(Book, AnUntidyFileReadsAsACleanOne) {
  const Folder folder;
  for (const std::string& text :
       {book_line("w - - bm e3; ce 12;"), "\xEF\xBB\xBF# mine\r\n\r\n  " + book_line("w - - bm e2e3;ce +12\r\n"),
        book_line("w - - 0 1 id \"bm a3; ce 7\"; ce 12; bm e3 g3; # bm h3\n") + book_line("w - - bm b3;\n"),
        book_line("w\t-\t-\tbm\te3!;\tce\t12;\tvariant \"Antichess\";\n\n")}) {
    std::ofstream(folder.path() / "my book.epd", std::ios::binary) << text;
    const Book book = Book::read(folder.path() / "my book.epd");
    EXPECT_EQ(book.size(), 1) << text;
    EXPECT_EQ(book_move_in(book, start_position(kAntichess)), "e2e3 12") << text;
  }
}

TEST(Book, ABadLineIsNamed) {
  for (const auto& [rest, complaint] : {std::pair("w - - ce 3;", "no best move"),
                                        {"w - - bm e5;", "e5"},
                                        {"w - - bm e3; ce high;", "not a whole number"},
                                        {"w - - bm e3; variant chess;", "unknown rule set"}}) {
    const std::string text = "# mine\n" + book_line(rest);
    const std::string message = message_of<InputError>([&text] { Book::parse(text); });
    EXPECT_TRUE(mentions(message, "line 2: "));
    EXPECT_TRUE(mentions(message, complaint));
  }
  EXPECT_TRUE(mentions(message_of<InputError>([] { Book::read("no such.epd"); }), "no such.epd"));
}

TEST(Book, ItsScoresAreBackedUpFromItsLaterPositions) {
  BookMaker maker = maker_at_depth(start_position(kAntichess), 3);
  while (maker.positions() < 40) ASSERT_TRUE(maker.grow());
  std::map<std::uint64_t, Score> scores;
  for (const auto& [position, entry] : maker.entries()) scores[position.hash()] = entry.score;
  EXPECT_EQ(scores.size(), 40);
  int backed_up = 0;
  for (const auto& [position, entry] : maker.entries()) {
    ASSERT_TRUE(legal_moves(position).contains(entry.move));
    Position next = position.after(entry.move);
    while (legal_moves(next).size() == 1) next = next.after(legal_moves(next)[0]);
    if (!scores.contains(next.hash()) || is_proven(entry.score)) continue;
    ++backed_up;
    EXPECT_EQ(entry.score, (next.turn() == position.turn() ? 1 : -1) * scores[next.hash()]) << to_fen(position);
  }
  EXPECT_GT(backed_up, 0);
}

TEST(Book, ItStopsGrowingOnceItsStartIsProved) {
  BookMaker maker = maker_at_depth(position_of("8/8/8/8/8/8/2r5/K7 b"), 20);
  EXPECT_TRUE(maker.grow());
  EXPECT_FALSE(maker.grow());
  EXPECT_TRUE(is_win(maker.entries().at(0).second.score));
}

TEST(Book, TheEngineUsesItOnlyToPlayAMoveThatIsAllowed) {
  const Position start = start_position(kAntichess);
  const Move losing = parse_move(start, "d4");
  Engine engine({.book = std::make_shared<Book>(Book::parse(book_line("w - - bm d4;")))});
  const auto choice = [&engine](std::vector<Position> game, SearchLimits limits) {
    return engine.think(std::move(game), std::move(limits)).lines.front().moves.front();
  };
  constexpr std::chrono::hours kAmple{1};
  EXPECT_EQ(choice({start}, {.remaining = kAmple, .depth = 6}), losing);
  EXPECT_NE(choice({start}, {.depth = 6}), losing);
  EXPECT_NE(choice({start}, {.remaining = kAmple, .depth = 6, .moves = {parse_move(start, "e3")}}), losing);
  EXPECT_NE(choice(game_of(to_fen(start), "Nh3 Na6 Ng1 Nb8"), {.remaining = kAmple, .depth = 6}), losing);
}

TEST(Book, TheEnginesOwnKnowsTheUsualFirstMoves) {
  const Book book = standard_book();
  const Position start = start_position(kAntichess);
  EXPECT_TRUE(book.find(start));
  for (const char* const move : {"e3", "g3", "b3", "c4"})
    EXPECT_TRUE(book.find(start.after(parse_move(start, move)))) << move;
}

TEST(Book, TheTextOfAnIdIsNoOperation) {
  for (const char* const rest :
       {"w - - id variant; bm e3;", R"(w - - id "a\"b"; bm e3;)", "w - - id bm d4; c0 ce x; bm e3;"})
    EXPECT_EQ(book_move_in(Book::parse(book_line(rest)), start_position(kAntichess)), "e2e3 0") << rest;
}

}  // namespace
}  // namespace antibase::engine
