// A position, and how a move changes it. Positions are values: playing a move gives a new one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/attacks.h"
#include "core/bitboard.h"
#include "core/board.h"
#include "core/material.h"
#include "core/move.h"
#include "core/piece.h"
#include "core/rules.h"

namespace antibase::inline core {

// The parts of a position, not yet checked.
struct Setup {
  Board board;
  std::array<Bitboard, 2> colors{};
  std::array<Bitboard, 6> kinds{};
  Bitboard castling_rooks = 0;
  Square en_passant = kNoSquare;  // the square that the pawn crossed
  int halfmove_clock = 0;
  int move_number = 1;
  Color turn = kWhite;

  constexpr void put(Piece piece, Square square) {
    colors[piece.color] |= bit(square);
    kinds[piece.kind] |= bit(square);
  }
  constexpr void remove(Square square) {
    for (Bitboard& set : colors) set &= ~bit(square);
    for (Bitboard& set : kinds) set &= ~bit(square);
  }
  // Quicker than the other `remove`, for a caller that knows which man stands there.
  constexpr void remove(Piece piece, Square square) {
    colors[piece.color] &= ~bit(square);
    kinds[piece.kind] &= ~bit(square);
  }
  // Turns each pawn that has a hole straight ahead into a queen, and returns their squares.
  constexpr Bitboard promote_pawns_that_face_holes() {
    Bitboard facing = 0;
    for (const Color color : kColors)
      facing |= kinds[kPawn] & colors[color] & pawn_advances(opponent(color), board.holes);
    kinds[kPawn] ^= facing;
    kinds[kQueen] |= facing;
    return facing;
  }
  constexpr bool operator==(const Setup&) const = default;
};

class Position {
 public:
  // Checks the setup, and drops castling and en passant rights that cannot be used. Throws InputError. A position only
  // points to its rules, so they must outlive it, as those of kRuleSets do.
  Position(const Rules& rules, const Setup& setup);

  // Skips the checks. The setup must be one that would pass them, and must have no castling or en passant right.
  static Position trusted(const Rules& rules, const Setup& setup) { return {&rules, setup}; }

  const Rules& rules() const { return *rules_; }
  const Setup& setup() const { return setup_; }
  const Board& board() const { return setup_.board; }
  Color turn() const { return setup_.turn; }
  Bitboard castling_rooks() const { return setup_.castling_rooks; }
  Square en_passant() const { return setup_.en_passant; }
  int halfmove_clock() const { return setup_.halfmove_clock; }
  int move_number() const { return setup_.move_number; }

  Bitboard men() const { return setup_.colors[kWhite] | setup_.colors[kBlack]; }
  Bitboard men(Color color) const { return setup_.colors[color]; }
  Bitboard men(Kind kind) const { return setup_.kinds[kind]; }
  Bitboard men(Piece piece) const { return men(piece.color) & men(piece.kind); }
  Bitboard blockers() const { return men() | board().holes; }

  // A man must stand on the square.
  Kind kind_at(Square square) const {
    // Each bit of the kind's number is computed separately, so there is no branch to mispredict.
    const auto is_in = [square](Bitboard set) { return (set >> square) & 1; };
    return static_cast<Kind>(is_in(men(kQueen) | men(kBishop) | men(kPawn)) | (is_in(men(kRook) | men(kBishop)) << 1) |
                             (is_in(men(kKnight) | men(kPawn)) << 2));
  }
  std::optional<Piece> piece_at(Square square) const;

  // A count above Material::kMostAlike is given as that number.
  Material material() const;

  // Whether `color` has no man, or none but its royal king.
  bool has_nothing_left(Color color) const { return (rules_->royal_king ? men(color) & ~men(kKing) : men(color)) == 0; }

  bool ended_by_material() const { return has_nothing_left(kWhite) || has_nothing_left(kBlack); }

  // The men of `color` that attack `target` when `blocked` stops the lines.
  Bitboard attackers(Color color, Square target, Bitboard blocked) const {
    const SquareLines& lines = kSquareLines[target];
    return men(color) & ((lines.king_steps & men(kKing)) | (lines.knight_jumps & men(kKnight)) |
                         (lines.pawn_captures[opponent(color)] & men(kPawn)) |
                         (rook_attacks(target, blocked) & (men(kRook) | men(kQueen))) |
                         (bishop_attacks(target, blocked) & (men(kBishop) | men(kQueen))));
  }

  // Always false under rules whose king is not royal.
  bool in_check(Color color) const {
    return rules_->royal_king && attackers(opponent(color), first_square(men({color, kKing})), blockers()) != 0;
  }

  bool is_capture(Move move) const {
    return move.type() == Move::kEnPassant || (move.type() != Move::kPass && contains(men(), move.to()));
  }
  // Whether the move resets the halfmove clock.
  bool is_zeroing(Move move) const;

  // The move must be legal.
  Position after(Move move) const;

  // Positions that repeat each other have the same hash.
  std::uint64_t hash() const;
  bool repeats(const Position& other) const;

 private:
  Position(const Rules* rules, const Setup& setup) : rules_(rules), setup_(setup) {}

  void take_power_up(Piece piece, Square square);
  void castle(Move move);
  void move_man(Move move);
  void keep_en_passant_if_usable();

  const Rules* rules_;
  Setup setup_;
};

// Where the king starts in a castling, and where the rook starts and lands.
constexpr Square castling_king_square(Color color) { return square_at(4, relative_rank(color, 0)); }
constexpr Square castling_rook_origin(Move move) {
  return square_at(move.to() > move.from() ? 7 : 0, rank_of(move.to()));
}
constexpr Square castling_rook_target(Move move) { return halfway(move.from(), move.to()); }

}  // namespace antibase::inline core
