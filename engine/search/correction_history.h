// Correction history. It records the difference between the network's score and the search's, and adds that to the
// network's score in similar positions. Each search thread has its own.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/position.h"
#include "engine/evaluation/score.h"
#include "engine/search/depth.h"

namespace antibase::engine {

class CorrectionHistory {
 public:
  // What to add to the network's score for this position.
  Score of(const Position& position) const {
    int sum = 0;
    for (const std::size_t slot : slots_of(position)) sum += errors_[slot];
    return sum * tuning::kCorrectionWeight / 4096;
  }

  // `error` is the score of a search of this depth, less the corrected evaluation.
  void learn(const Position& position, Score error, int depth) {
    constexpr Score kLargestError = 400;
    const int weighed = std::clamp(error, -kLargestError, kLargestError) * (depth + kPly) / kPly;
    const int change = std::clamp(weighed * tuning::kCorrectionRate / 32, -kLargest / 4, kLargest / 4);
    for (const std::size_t slot : slots_of(position))
      errors_[slot] = static_cast<std::int16_t>(errors_[slot] + change - (errors_[slot] * std::abs(change) / kLargest));
  }

 private:
  static constexpr int kLargest = 8192;
  static constexpr int kSlotBits = 15;

  // A position has four entries, with these keys: the pawns and the numbers of men; White's men; Black's men; and the
  // squares of all men other than pawns.
  static std::array<std::size_t, 4> slots_of(const Position& position) {
    const auto slot = [turn = position.turn()](Bitboard squares, std::uint64_t more) {
      const std::uint64_t key = (squares ^ (squares >> 29) ^ (more * 0xD6E8FEB86659FD93)) * 0x9E3779B97F4A7C15;
      return static_cast<std::size_t>(((key >> (64 - kSlotBits)) * 2) + turn);
    };
    const Bitboard pawns = position.men(kPawn);
    const Bitboard some_kinds = position.men(kRook) | position.men(kKing) | position.men(kKnight);
    const auto counts = [&](Color color) {
      return count(position.men(color)) + (32 * count(position.men(color) & some_kinds));
    };
    const auto of_side = [&](Color color) {
      return slot(position.men(color), reversed_bytes(position.men(color) & some_kinds) + 1 + color);
    };
    return {slot(pawns, counts(kWhite) + (1024 * counts(kBlack))), of_side(kWhite), of_side(kBlack),
            slot(position.men() & ~pawns, 0)};
  }

  std::array<std::int16_t, std::size_t{2} << kSlotBits> errors_{};
};

}  // namespace antibase::engine
