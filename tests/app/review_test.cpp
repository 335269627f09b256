// What a review concludes from results and estimates that are given to it, and the notes that it writes.
#include "analysis/review/annotation.h"
#include "core/notation.h"
#include "game/saves/pgn.h"
#include "game/variations.h"
#include "tests/support/load_game.h"
#include "tests/support/testing.h"

namespace antibase::analysis {
namespace {

class Review : public testing::Test {
 protected:
  Move move_at(std::size_t ply, std::string_view text) const { return parse_move(game.positions()[ply], text); }

  // The engine thinks that 2. h3 turns a fine position into a bad one, and prefers 2. a3.
  EngineReview with_doubt() const {
    EngineReview review(game);
    review.estimates[2] = {.score = 500, .moves = {move_at(2, "a3")}};
    review.estimates[3] = {.score = 500, .moves = {move_at(3, "Bxh3")}};
    return review;
  }

  EngineReview with_mistake() const {
    EngineReview review = with_doubt();
    review.proved.set(2, {Result::kWin, {move_at(2, "Qg4")}});
    review.proved.set(3, {Result::kWin});
    conclude(game, review.proved);
    return review;
  }

  static std::string annotated(const std::string& pgn, const EngineReview& review) {
    game::Game loaded = load_game(pgn).game;
    annotate(loaded, review, "A summary.");
    return game::to_pgn(loaded);
  }

  game::Game game = load_game("1. e3 d5 2. h3 Bxh3 *").game;
};

TEST_F(Review, FromAProvedWinOnlyAProvedMoveIsAdvised) {
  EngineReview review = with_doubt();
  ASSERT_EQ(doubtful_moves(game, review).at(0).better.at(0), move_at(2, "a3"));
  review.proved.set(2, {Result::kWin, {move_at(2, "Qg4")}});
  EXPECT_EQ(doubtful_moves(game, review).at(0).better.at(0), move_at(2, "Qg4"));
  EXPECT_EQ(doubtful_moves(game, review).at(0).kept, Result::kWin);
  review.proved.set(2, {Result::kWin});
  EXPECT_TRUE(doubtful_moves(game, review).empty());
}

TEST_F(Review, WhatIsProvedLaterTakesAwayADoubt) {
  const auto knowing = [](std::size_t plies, Result result) {
    return [=](std::span<const Position> so_far) {
      return so_far.size() == plies + 1 ? std::optional(ProvedResult{result}) : std::nullopt;
    };
  };
  EngineReview lost = with_doubt();
  add_results(game, lost, knowing(2, Result::kLoss));
  EXPECT_TRUE(doubtful_moves(game, lost).empty());
  EXPECT_EQ(lost.proved.results[3], Result::kWin);
  EXPECT_EQ(lost.proved.results[4], Result::kLoss);

  // The advised move is no better than the one that was played.
  EngineReview misled = with_doubt();
  add_results(game, misled, knowing(3, Result::kWin));
  EXPECT_TRUE(doubtful_moves(game, misled).empty());
}

TEST_F(Review, ItsOwnNotesAreReplacedAndAllOthersStay) {
  for (const std::string moves : {"1. e3 d5 2. h3 Bxh3 *", "1. e3 d5 2. h3 {[%clk 0:00:50]} Bxh3 *",
                                  "1. e3 d5 2. h3 $4 {mine} (2. Qg4 {wins}) (2. b3 {wins}) Bxh3 *",
                                  "1. e3 d5 2. h3 $2 {[%eval 1]} {[%clk 0:00:50]} Bxh3 *"}) {
    const std::string pgn = "[Variant \"Antichess\"]\n[TimeControl \"60\"]\n\n" + moves;
    const std::string marked = annotated(pgn, with_mistake());
    EXPECT_TRUE(mentions(marked, "$4"));
    EXPECT_EQ(annotated(annotated(pgn, with_doubt()), with_mistake()), marked);
    EXPECT_EQ(annotated(marked, with_mistake()), marked);
    EXPECT_EQ(annotated(marked, EngineReview(game)), annotated(pgn, EngineReview(game)));
  }
}

TEST_F(Review, ALineOfItsOwnThatTheUserHasMadeLongerStays) {
  annotate(game, with_mistake(), "");
  game::add_variation(game, std::vector{move_at(0, "e3"), move_at(1, "d5"), move_at(2, "Qg4"),
                                        parse_move(game.positions()[2].after(move_at(2, "Qg4")), "Bxg4")});
  EXPECT_TRUE(mentions(annotated(game::to_pgn(game), EngineReview(game)), "Bxg4"));
}

}  // namespace
}  // namespace antibase::analysis
