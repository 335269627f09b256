#include <algorithm>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/random_layout.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

std::vector<std::string> moves_of(const Position& position) {
  std::vector<std::string> moves;
  for (const Move move : legal_moves(position)) moves.push_back(to_uci(move));
  std::ranges::sort(moves);
  return moves;
}

Position played(const Position& position, std::string_view move) { return position.after(parse_move(position, move)); }

std::optional<Result> result_of_game(const Position& position) {
  const std::optional<GameEnd> end = game_end(position);
  return end ? std::optional(end->result) : std::nullopt;
}

TEST(Rules, PerftMatchesTheCases) {
  for (const auto& row : read_cases("perft.tsv")) {
    EXPECT_EQ(perft(position_of(row.at("fen"), row.at("rules")), std::stoi(row.at("depth"))),
              std::stoull(row.at("nodes")))
        << row.at("rules") << ' ' << row.at("fen");
  }
}

TEST(Rules, EnPassantIsCompulsory) {
  EXPECT_EQ(moves_of(position_of("8/8/8/2k1K3/2pP4/8/8/8 b - d3", "losers")), std::vector<std::string>{"c4d3"});
}

TEST(Rules, AUselessEnPassantRightIsDropped) {
  const Position with = position_of("8/8/8/p7/8/8/7P/8 w - a6");
  const Position without = position_of("8/8/8/p7/8/8/7P/8 w - -");
  EXPECT_TRUE(with.repeats(without));
  EXPECT_EQ(with.hash(), without.hash());
  EXPECT_FALSE(position_of("8/8/8/pP6/8/8/8/8 w - a6").repeats(position_of("8/8/8/pP6/8/8/8/8 w - -")));
}

TEST(Rules, StalemateGoesByTheRuleSet) {
  EXPECT_EQ(result_of_game(position_of("6bB/6P1/8/8/8/8/8/8 w")), Result::kWin);
  EXPECT_EQ(result_of_game(position_of("6bB/6P1/8/8/8/8/8/8 w", "suicide")), Result::kLoss);
  EXPECT_EQ(result_of_game(position_of("8/8/8/p7/P7/8/8/8 w", "suicide")), Result::kDraw);
}

TEST(Rules, CheckmateGoesByTheRuleSet) {
  constexpr std::string_view kMated = "R6k/6pp/8/8/8/8/8/K7 b";
  EXPECT_EQ(result_of_game(position_of(kMated, "losers")), Result::kWin);
  EXPECT_EQ(result_of_game(position_of(kMated, "mit2002")), Result::kWin);
  EXPECT_EQ(result_of_game(position_of(kMated, "mit2007")), Result::kLoss);
}

TEST(Rules, ASideWithNoMovePassesInTheMitGames) {
  constexpr std::string_view kStuck = "k7/2Q5/8/8/8/p7/P7/7K b";
  EXPECT_EQ(moves_of(position_of(kStuck, "mit2007")), std::vector<std::string>{"0000"});
  EXPECT_EQ(result_of_game(position_of(kStuck, "losers")), Result::kWin);
}

TEST(Rules, CastlingRightsCountOnlyWhereTheRulesHaveThem) {
  constexpr std::string_view kFen = "k7/8/8/8/8/8/8/4K2R w K";
  EXPECT_EQ(position_of(kFen).castling_rooks(), 0U);
  EXPECT_EQ(to_fen(played(position_of(kFen, "giveaway"), "e1g1")), "k7/8/8/8/8/8/8/5RK1 b - - 1 1");
}

TEST(Rules, APawnPromotesBeforeAHole) {
  EXPECT_EQ(moves_of(position_of("*1bqkb1*/3pp3/2n2N1n/2*2*2/2*2*2/8/3PP3/*1BQKBN* b - - 0 1", "mit2002")),
            std::vector<std::string>{"e7f6q"});
}

TEST(Rules, AKingLeftAttackedByADestroyedBlockerCannotBeTaken) {
  const Position after = played(position_of("k3r3/8/8/4D3/8/2B5/P7/4K3 w", "mit2007"), "c3e5");
  EXPECT_EQ(to_fen(after), "k3r3/8/8/8/8/8/P7/4K3 b - - 0 1");
  const std::vector<std::string> moves = moves_of(after);
  EXPECT_EQ(std::ranges::count(moves, "e8e1"), 0);
  EXPECT_EQ(std::ranges::count(moves, "a8b8"), 1);
}

TEST(Rules, ALoadedPositionIsTheSameAsOnePlayed) {
  for (const char* const fen : {"8/8/8/8/1p6/U7/P7/7K w", "8/8/8/8/Sp6/8/P7/7K w", "8/8/8/8/Up6/8/P7/7K w",
                                "8/8/8/*7/1p6/8/P7/7K w", "8/8/8/8/1pS5/8/2P5/7K w"}) {
    const Position start = position_of(fen);
    for (const Move move : legal_moves(start)) {
      const Position after = start.after(move);
      const Position loaded = position_of(to_fen(after));
      EXPECT_EQ(moves_of(loaded), moves_of(after)) << to_fen(after);
      EXPECT_EQ(loaded.hash(), after.hash()) << to_fen(after);
    }
  }
}

TEST(Bits, PlainCppGivesWhatTheCompilersInstructionsDo) {
  EXPECT_EQ(standard::reversed_bytes(0x0102030405060708), 0x0807060504030201U);
  // The square of 2^64 - 1 is 2^128 - 2^65 + 1.
  EXPECT_EQ(standard::folded_product(kAllSquares, kAllSquares), kAllSquares);
  for (std::uint64_t word = 3, step = 0; step < 1000; ++step) {
    const std::uint64_t earlier = std::exchange(word, (word * 0x9E3779B97F4A7C15) + step);
    EXPECT_EQ(standard::folded_product(earlier, word), folded_product(earlier, word));
  }
}

TEST(RandomLayout, IsSymmetricAndKeepsToTheEmptyRanks) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Board board = random_layout({}, {.holes = 1, .power_ups = {1, 2, 3}}, seed);
    const std::array sets{board.holes, board.power_ups[kUpgrade], board.power_ups[kDestroy], board.power_ups[kSpawn]};
    EXPECT_EQ((std::array{count(sets[0]), count(sets[1]), count(sets[2]), count(sets[3])}), (std::array{2, 2, 4, 6}));
    EXPECT_EQ(count(~board.floor() & 0x0000FFFFFFFF0000), 14);
    for (const Bitboard set : sets) EXPECT_EQ(mirror_files(mirror_ranks(set)), set);
  }
  EXPECT_TRUE(mentions(message_of<InputError>([] { random_layout({}, {.holes = 17}, 1); }), "room for 16"));
}

}  // namespace
}  // namespace antibase
