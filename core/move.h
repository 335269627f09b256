// A move, and a list of moves that never allocates.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "core/bitboard.h"
#include "core/piece.h"

namespace antibase::inline core {

class Move {
 public:
  // Castling is written as the king's move.
  enum Type : std::uint8_t { kOrdinary, kEnPassant, kCastling, kPass, kPromotion };

  // Leaves the move unset, so that a MoveList costs nothing to make.
  Move() = default;
  constexpr Move(Square from, Square to, Type type = kOrdinary) : Move(from | (to << 6) | (type << 12)) {}

  static constexpr Move promoting(Square from, Square to, Kind kind) {
    return Move(from | (to << 6) | ((kPromotion + static_cast<int>(kind)) << 12));
  }
  static constexpr Move pass() { return {Square{}, Square{}, kPass}; }

  constexpr Square from() const { return square_numbered(bits_ & 63); }
  constexpr Square to() const { return square_numbered((bits_ >> 6) & 63); }
  constexpr Type type() const { return static_cast<Type>(std::min<int>(bits_ >> 12, kPromotion)); }
  constexpr std::optional<Kind> promotion() const {
    if (type() != kPromotion) return std::nullopt;
    return static_cast<Kind>((bits_ >> 12) - kPromotion);
  }

  // The move packed in sixteen bits. No legal move has the code 0.
  constexpr std::uint16_t code() const { return bits_; }
  static constexpr Move of_code(std::uint16_t code) { return Move(static_cast<int>(code)); }

  constexpr bool operator==(const Move&) const = default;

 private:
  constexpr explicit Move(int bits) : bits_(static_cast<std::uint16_t>(bits)) {}

  std::uint16_t bits_;
};

class MoveList {
 public:
  // A man has at most 27 moves and a square is the target of at most 24, so no position has more than 813.
  static constexpr int kCapacity = 816;

  // NOLINTNEXTLINE(modernize-use-equals-default): a defaulted constructor would let `MoveList{}` clear every slot.
  MoveList() {}

  void add(Move move) {
    assert(size_ < kCapacity);
    moves_[size_++] = move;
  }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move operator[](int index) const { return moves_[index]; }
  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }
  bool contains(Move move) const { return std::ranges::find(*this, move) != end(); }

 private:
  std::array<Move, kCapacity> moves_;
  int size_ = 0;
};

}  // namespace antibase::inline core
