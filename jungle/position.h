// A position and its moves.
#pragma once

#include "jungle/material.h"

namespace antibase::jungle {

struct Move {
  Piece piece = kNoPiece;
  Square to = kGone;
  Piece victim = kNoPiece;

  bool is_capture() const { return victim != kNoPiece; }
  bool operator==(const Move&) const = default;
};

class MoveList {
 public:
  void add(Move move) { moves_[size_++] = move; }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move& operator[](int place) { return moves_[place]; }
  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }

 private:
  std::array<Move, std::size_t{4} * kAnimals> moves_;
  int size_ = 0;
};

class Position {
 public:
  using Placement = std::array<Square, kPieces>;

  // An empty board.
  explicit Position(Side turn = kWhite) : turn_(turn) { squares_.fill(kGone); }
  static Position start();

  // The piece must be off the board, and the square empty.
  void put(Piece piece, Square square) {
    squares_[piece] = square;
    occupied_[side_of(piece)] |= bit_at(square);
    material_.set |= bit_at(piece);
  }

  Side turn() const { return turn_; }
  Square square(Piece piece) const { return squares_[piece]; }
  const Placement& placement() const { return squares_; }
  Squares occupied(Side side) const { return occupied_[side]; }
  Material material() const { return material_; }

  // kNoPiece if the square is empty.
  Piece piece_on(Square square) const;

  // Whether the side to move has lost its den or its last piece.
  bool is_lost() const { return has_bit(occupied_[other(turn_)], kDens[turn_]) || occupied_[turn_] == 0; }

  // A position that is lost has none. Any other that has none is a draw.
  MoveList moves() const;

  Position after(Move move) const {
    Position next = *this;
    next.occupied_[turn_] ^= bit_at(squares_[move.piece]) | bit_at(move.to);
    next.squares_[move.piece] = move.to;
    next.turn_ = other(turn_);
    if (move.is_capture()) {
      next.occupied_[next.turn_] ^= bit_at(move.to);
      next.squares_[move.victim] = kGone;
      next.material_ = material_.without(move.victim);
    }
    return next;
  }

  bool operator==(const Position&) const = default;

 private:
  std::array<Squares, 2> occupied_{};
  Placement squares_{};
  Material material_;
  Side turn_;
};

}  // namespace antibase::jungle
