// The board and the animals of Dou Shou Qi.
#pragma once

#include <array>
#include <cstdint>

#include "core/bits.h"

namespace antibase::jungle {

enum Side : std::uint8_t { kWhite, kBlack };
inline constexpr std::array kSides{kWhite, kBlack};
constexpr Side other(Side side) { return side == kWhite ? kBlack : kWhite; }

// The weakest comes first.
enum Animal : std::uint8_t { kRat, kCat, kWolf, kDog, kPanther, kTiger, kLion, kElephant };
inline constexpr int kAnimals = 8;

// White's animals are 0 to 7, and Black's 8 to 15.
using Piece = std::uint8_t;
inline constexpr int kPieces = 16;
inline constexpr Piece kNoPiece = kPieces;
constexpr Piece piece_of(Side side, int animal) { return static_cast<Piece>((side * kAnimals) + animal); }
constexpr Side side_of(Piece piece) { return piece < kAnimals ? kWhite : kBlack; }
constexpr Animal animal_of(Piece piece) { return static_cast<Animal>(piece % kAnimals); }

// a1 is 0, b1 is 1 and g9 is 62. The last number of a word stands for a piece that has been taken.
using Square = std::uint8_t;
inline constexpr int kFiles = 7;
inline constexpr int kRanks = 9;
inline constexpr Square kGone = kFiles * kRanks;
constexpr Square square_at(int file, int rank) { return static_cast<Square>((rank * kFiles) + file); }
constexpr int file_of(Square square) { return square % kFiles; }
constexpr int rank_of(Square square) { return square / kFiles; }

// The first exchanges files a and g, and the second ranks 1 and 9.
constexpr Square mirrored(Square square) {
  return square == kGone ? kGone : square_at(kFiles - 1 - file_of(square), rank_of(square));
}
constexpr Square flipped(Square square) {
  return square == kGone ? kGone : square_at(file_of(square), kRanks - 1 - rank_of(square));
}

// A bit for each square.
using Squares = std::uint64_t;
using EachSquare = SetBits<Square>;

inline constexpr Squares kBoard = bit_at(kGone) - 1;
inline constexpr Squares kFileA = kBoard / 0b1111111;
inline constexpr Squares kWater = Squares{0b0110110'0110110'0110110} << square_at(0, 3);
inline constexpr std::array kDens{square_at(3, 0), square_at(3, 8)};

// Those around each side's own den.
inline constexpr std::array kTraps{Squares{0b0001000'0010100}, Squares{0b0010100'0001000} << square_at(0, 7)};

enum Gait : std::uint8_t { kWalks, kSwims, kLeaps };

constexpr Gait gait_of(Piece piece) {
  if (animal_of(piece) == kRat) return kSwims;
  return animal_of(piece) == kTiger || animal_of(piece) == kLion ? kLeaps : kWalks;
}

// Where the piece may stand while the game goes on.
constexpr Squares squares_for(Piece piece) {
  return kBoard & ~bit_at(kDens[kWhite]) & ~bit_at(kDens[kBlack]) & ~(gait_of(piece) == kSwims ? 0 : kWater);
}

// Traps and water aside.
constexpr bool outranks(Piece taker, Piece victim) {
  return animal_of(taker) >= animal_of(victim) || (animal_of(taker) == kRat && animal_of(victim) == kElephant);
}

// `victim` is an enemy on `to`, which the taker can reach from `from`.
constexpr bool may_take(Piece taker, Square from, Piece victim, Square to) {
  if (has_bit(kWater, from) && animal_of(victim) != kRat) return false;
  return outranks(taker, victim) || has_bit(kTraps[side_of(taker)], to);
}

// A move on the empty board. Each can also be made the other way. It may lead into either den.
struct Step {
  Square to = kGone;
  Squares over = 0;  // the water that a leap crosses
};

struct Steps {
  std::array<Step, 4> steps{};
  int size = 0;

  constexpr const Step* begin() const { return steps.data(); }
  constexpr const Step* end() const { return steps.data() + size; }
};

constexpr Steps find_steps(Gait gait, Square from) {
  Steps found;
  if (from == kGone || (gait != kSwims && has_bit(kWater, from))) return found;
  for (const auto& [right, up] : std::array<std::array<int, 2>, 4>{{{0, 1}, {-1, 0}, {1, 0}, {0, -1}}}) {
    const int file = file_of(from) + right;
    const int rank = rank_of(from) + up;
    if (file < 0 || file >= kFiles || rank < 0 || rank >= kRanks) continue;
    Step step{square_at(file, rank)};
    for (; gait == kLeaps && has_bit(kWater, step.to); step.to = static_cast<Square>(step.to + (up * kFiles) + right))
      step.over |= bit_at(step.to);
    if (gait == kSwims || !has_bit(kWater, step.to)) found.steps[found.size++] = step;
  }
  return found;
}

// By gait and square.
inline constexpr auto kSteps = [] {
  std::array<std::array<Steps, 64>, 3> all{};
  for (const Gait gait : {kWalks, kSwims, kLeaps}) {
    for (Square from = 0; from <= kGone; ++from) all[gait][from] = find_steps(gait, from);
  }
  return all;
}();

}  // namespace antibase::jungle
