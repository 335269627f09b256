#include "jungle/engine/evaluation.h"

#include <algorithm>

namespace antibase::jungle {
namespace {

// The rat is worth more than its strength, since it swims, blocks leaps and takes the elephant.
constexpr std::array kWorth{400, 200, 280, 360, 460, 800, 900, 900};
constexpr int kRatAgainstElephant = 120;
constexpr int kLongestWay = 12;

// By gait and square: the moves that a piece of White's needs to reach Black's den, on an empty board.
constexpr auto kMovesToDen = [] {
  std::array<std::array<int, 64>, 3> moves{};
  for (const Gait gait : {kWalks, kSwims, kLeaps}) {
    moves[gait].fill(kLongestWay);
    moves[gait][kDens[kBlack]] = 0;
    for (int round = 0; round < kLongestWay; ++round) {
      for (Square from = 0; from < kGone; ++from) {
        for (const Step& step : kSteps[gait][from])
          moves[gait][from] = std::min(moves[gait][from], moves[gait][step.to] + 1);
      }
    }
  }
  return moves;
}();

// By piece and square. A strong piece gains more by advancing, since fewer can stop it.
constexpr auto kPlacedWorth = [] {
  std::array<std::array<std::int16_t, 64>, kPieces> worth{};
  for (Piece piece = 0; piece < kPieces; ++piece) {
    for (Square square = 0; square < kGone; ++square) {
      const int progress =
          kLongestWay - kMovesToDen[gait_of(piece)][side_of(piece) == kWhite ? square : flipped(square)];
      const int own = kWorth[animal_of(piece)];
      worth[piece][square] = static_cast<std::int16_t>(own + (progress * progress * own / 700));
    }
  }
  return worth;
}();

int worth_of_side(const Position& position, Side side) {
  int worth = 0;
  for (int animal = 0; animal < kAnimals; ++animal)
    worth += kPlacedWorth[piece_of(side, animal)][position.square(piece_of(side, animal))];
  const bool hunts =
      position.square(piece_of(side, kRat)) != kGone && position.square(piece_of(other(side), kElephant)) != kGone;
  return worth + (hunts ? kRatAgainstElephant : 0);
}

}  // namespace

int evaluate(const Position& position) {
  return worth_of_side(position, position.turn()) - worth_of_side(position, other(position.turn()));
}

int worth_of(Piece piece) { return kWorth[animal_of(piece)]; }

}  // namespace antibase::jungle
