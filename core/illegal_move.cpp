#include "core/illegal_move.h"

#include <algorithm>

#include "core/legal_moves.h"

namespace antibase::inline core {
namespace {

constexpr std::array<std::string_view, 6> kKindWords{"king", "queen", "rook", "bishop", "knight", "pawn"};

// The squares that the man could move to if nothing were in its way.
Bitboard reach_of(Piece man, Square from) {
  const Bitboard step = man.kind == kPawn ? pawn_advances(man.color, bit(from)) : 0;
  const bool steps_twice = relative_rank(man.color, rank_of(from)) == 1;
  return attacks(man, from, 0) | step | (steps_twice ? pawn_advances(man.color, step) : 0);
}

std::string obstacle_on_the_way(const Position& position, Piece man, Square from, Square to) {
  if (man.kind == kKing && from == castling_king_square(man.color) && rank_of(from) == rank_of(to) &&
      std::abs(to - from) == 2) {
    if (!position.rules().castling) return "these rules have no castling";
    return "castling needs the right to it, a way that is clear and safe, and no capture to make";
  }
  if (!contains(reach_of(man, from), to)) return "a " + std::string(kKindWords[man.kind]) + " does not move that way";
  if (contains(position.board().holes, to)) return square_name(to) + " is a hole";
  if (const Bitboard in_the_way = between(from, to) & position.blockers(); in_the_way != 0) {
    const Square square = first_square(in_the_way);
    return (contains(position.men(), square) ? "the man on " : "the hole on ") + square_name(square) + " is in the way";
  }
  if (contains(position.men(man.color), to)) return "your own man is on " + square_name(to);
  const bool takes = contains(position.men(), to);
  if (man.kind == kPawn && file_of(from) == file_of(to) && takes) return "a pawn cannot capture straight ahead";
  if (man.kind == kPawn && file_of(from) != file_of(to) && !takes && to != position.en_passant())
    return "a pawn moves aslant only to capture";
  if (position.rules().royal_king && contains(position.men(kKing), to)) return "a royal king cannot be taken";
  return "";
}

}  // namespace

std::string obstacle_to_move(const Position& position, Square from, Square to) {
  const std::optional<Piece> man = position.piece_at(from);
  if (!man) return "no man stands on " + square_name(from);
  if (man->color != position.turn()) return "it is " + std::string(color_name(position.turn())) + "'s move";
  if (std::string obstacle = obstacle_on_the_way(position, *man, from, to); !obstacle.empty()) return obstacle;
  const MoveList moves = legal_moves(position);
  const bool takes = contains(position.men(), to) || (man->kind == kPawn && to == position.en_passant());
  if ((!takes && !moves.empty() && position.is_capture(moves[0])) ||
      std::ranges::any_of(moves, [&](Move move) { return move.from() == from && move.to() == to; }))
    return "";
  return position.in_check(position.turn()) ? "your king would still be in check" : "it would put your king in check";
}

}  // namespace antibase::inline core
