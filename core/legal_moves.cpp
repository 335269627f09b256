#include "core/legal_moves.h"

#include "core/attacks.h"

namespace antibase {
namespace {

// Whether the mover's royal king is safe after a move, judged as if there were no power-ups.
bool keeps_king_safe(const Position& position, Square from, Square to, Square victim) {
  if (!position.rules().royal_king) return true;
  const Square king = first_square(position.men({position.turn(), kKing}));
  const Bitboard blocked = (position.blockers() & ~bit(from) & ~bit(victim)) | bit(to);
  return (position.attackers(opponent(position.turn()), king == from ? to : king, blocked) & ~bit(victim)) == 0;
}

[[gnu::always_inline]] inline void add_move(const Position& position, Square from, Square to, MoveList& moves) {
  if (position.rules().royal_king && !keeps_king_safe(position, from, to, to)) return;
  const Bitboard promoting =
      contains(position.men(kPawn), from) ? position.board().promotion_squares(position.turn()) : 0;
  if (contains(promoting, to)) {
    for (const Kind kind : position.rules().promotions()) moves.add(Move::promoting(from, to, kind));
  } else {
    moves.add({from, to});
  }
}

Bitboard pawn_pushes(Color color, Square from, Bitboard blockers) {
  const Bitboard single = bit(from + pawn_step(color)) & ~blockers;
  if (single == 0 || relative_rank(color, rank_of(from)) != 1) return single;
  return single | (bit(from + (2 * pawn_step(color))) & ~blockers);
}

void add_castlings(const Position& position, MoveList& moves) {
  const Color color = position.turn();
  const Square king = castling_king_square(color);
  for (const Square rook : Squares(position.castling_rooks() & position.men(color))) {
    if ((between(king, rook) & position.blockers()) != 0 || position.in_check(color)) continue;
    const Move move(king, rook > king ? king + 2 : king - 2, Move::kCastling);
    const Square crossed = castling_rook_target(move);
    if (keeps_king_safe(position, king, crossed, crossed) && keeps_king_safe(position, king, move.to(), move.to())) {
      moves.add(move);
    }
  }
}

// The moves of the men on the board, whether or not the game has ended by material.
MoveList moves_of_men(const Position& position) {
  MoveList moves = legal_captures(position);
  if (!moves.empty()) return moves;
  const Color color = position.turn();
  const Bitboard blockers = position.blockers();
  for (const Square from : Squares(position.men(color))) {
    const Piece piece{color, position.kind_at(from)};
    const Bitboard targets =
        piece.kind == kPawn ? pawn_pushes(color, from, blockers) : attacks(piece, from, blockers) & ~blockers;
    for (const Square to : Squares(targets)) add_move(position, from, to, moves);
  }
  add_castlings(position, moves);
  return moves;
}

// For a side that has no move.
bool may_pass(const Position& position) {
  if (position.rules().stalemate != Stalemate::kPasses || position.in_check(position.turn())) return false;
  const Position passed = position.after(Move::pass());
  return passed.in_check(passed.turn()) || !moves_of_men(passed).empty();
}

}  // namespace

Bitboard en_passant_capturers(const Position& position) {
  const Square to = position.en_passant();
  if (to == kNoSquare) return 0;
  const Piece pawn{position.turn(), kPawn};
  Bitboard capturers = 0;
  for (const Square from : Squares(attack_origins(pawn, to, 0) & position.men(pawn))) {
    if (keeps_king_safe(position, from, to, to - pawn_step(pawn.color))) capturers |= bit(from);
  }
  return capturers;
}

MoveList legal_captures(const Position& position) {
  MoveList moves;
  const Color color = position.turn();
  const Bitboard blockers = position.blockers();
  const Bitboard prey = position.men(opponent(color)) & ~(position.rules().royal_king ? position.men(kKing) : 0);
  // Going by the victim needs no branch on a man's kind.
  for (const Square to : Squares(prey)) {
    for (const Square from : Squares(position.attackers(color, to, blockers))) add_move(position, from, to, moves);
  }
  if (position.en_passant() == kNoSquare) return moves;
  for (const Square from : Squares(en_passant_capturers(position))) {
    moves.add({from, position.en_passant(), Move::kEnPassant});
  }
  return moves;
}

MoveList legal_moves(const Position& position) {
  const bool ended = position.ended_by_material();
  MoveList moves = ended ? MoveList() : moves_of_men(position);
  if (!ended && moves.empty() && may_pass(position)) moves.add(Move::pass());
  return moves;
}

std::optional<GameEnd> game_end(const Position& position) {
  const Rules& rules = position.rules();
  const Color color = position.turn();
  if (position.in_check(color) && moves_of_men(position).empty()) return GameEnd{Ending::kCheckmate, rules.checkmated};
  if (position.has_nothing_left(color)) return GameEnd{Ending::kNothingLeft, Result::kWin};
  if (position.has_nothing_left(opponent(color))) return GameEnd{Ending::kOpponentHasNothingLeft, Result::kLoss};
  if (!legal_moves(position).empty()) return std::nullopt;
  if (rules.stalemate == Stalemate::kPasses) return GameEnd{Ending::kDoubleStalemate, Result::kDraw};
  return GameEnd{Ending::kStalemate,
                 rules.stalemated(count(position.men(color)), count(position.men(opponent(color))))};
}

std::uint64_t perft(const Position& position, int plies) {
  if (plies <= 0) return 1;
  const MoveList moves = legal_moves(position);
  if (plies == 1) return moves.size();
  std::uint64_t sequences = 0;
  for (const Move move : moves) sequences += perft(position.after(move), plies - 1);
  return sequences;
}

}  // namespace antibase
