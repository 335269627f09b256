#include "core/legal_moves.h"

#include "core/attacks.h"

namespace antibase::inline core {
namespace {

// Whether the mover's royal king is safe after a move, judged as if there were no power-ups.
bool keeps_king_safe(const Position& position, Square from, Square to, Square victim) {
  if (!position.rules().royal_king) return true;
  const Square king = first_square(position.men({position.turn(), kKing}));
  const Bitboard blocked = (position.blockers() & ~bit(from) & ~bit(victim)) | bit(to);
  return (position.attackers(opponent(position.turn()), king == from ? to : king, blocked) & ~bit(victim)) == 0;
}

// The mover's men whose moves might leave its royal king attacked.
Bitboard risky_men(const Position& position) {
  if (!position.rules().royal_king) return 0;
  if (position.in_check(position.turn())) return kAllSquares;
  const Square king = first_square(position.men({position.turn(), kKing}));
  return bit(king) | attacks({position.turn(), kQueen}, king, position.blockers());
}

[[gnu::always_inline]] inline void add_move(const Position& position, Square from, Square to, bool risky,
                                            MoveList& moves) {
  if (risky && !keeps_king_safe(position, from, to, to)) return;
  const Bitboard promoting =
      contains(position.men(kPawn), from) ? position.board().promotion_squares(position.turn()) : 0;
  if (contains(promoting, to)) {
    for (const Kind kind : position.rules().promotions()) moves.add(Move::promoting(from, to, kind));
  } else {
    moves.add({from, to});
  }
}

// When there are many men to capture, a loop over the attackers looks up far fewer lines than a loop over the victims.
void add_captures_in_a_crowd(const Position& position, Bitboard prey, MoveList& moves) {
  const Color color = position.turn();
  const Bitboard own = position.men(color);
  const Bitboard blockers = position.blockers();
  const auto add = [&](Square from, Bitboard attacked) {
    for (const Square to : Squares(attacked & prey)) add_move(position, from, to, position.rules().royal_king, moves);
  };
  for (const Square from : Squares(own & position.men(kPawn) & pawn_attacks(opponent(color), prey))) {
    add(from, kSquareLines[from].pawn_captures[color]);
  }
  for (const Square from : Squares(own & position.men(kKnight))) add(from, kSquareLines[from].knight_jumps);
  for (const Square from : Squares(own & position.men(kKing))) add(from, kSquareLines[from].king_steps);
  for (const Square from : Squares(own & (position.men(kBishop) | position.men(kQueen)))) {
    add(from, bishop_attacks(from, blockers));
  }
  for (const Square from : Squares(own & (position.men(kRook) | position.men(kQueen)))) {
    add(from, rook_attacks(from, blockers));
  }
}

Bitboard pawn_pushes(Color color, Square from, Bitboard blockers) {
  const Bitboard single = bit(from + pawn_step(color)) & ~blockers;
  if (single == 0 || relative_rank(color, rank_of(from)) != 1) return single;
  return single | (bit(from + (2 * pawn_step(color))) & ~blockers);
}

// The squares that the man can move to without a capture. It leaves out castling, and ignores the king's safety.
Bitboard quiet_targets(const Position& position, Square from) {
  const Piece piece{position.turn(), position.kind_at(from)};
  const Bitboard blockers = position.blockers();
  return piece.kind == kPawn ? pawn_pushes(piece.color, from, blockers) : attacks(piece, from, blockers) & ~blockers;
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
  const Bitboard risky = risky_men(position);
  for (const Square from : Squares(position.men(position.turn()))) {
    for (const Square to : Squares(quiet_targets(position, from))) {
      add_move(position, from, to, contains(risky, from), moves);
    }
  }
  add_castlings(position, moves);
  return moves;
}

// The side to move must have no other move.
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

MoveList legal_captures(const Position& position, Bitboard attacked) {
  MoveList moves;
  const Color color = position.turn();
  const Bitboard blockers = position.blockers();
  const Bitboard prey =
      attacked & position.men(opponent(color)) & ~(position.rules().royal_king ? position.men(kKing) : 0);
  const Bitboard all_but_one = prey & (prey - 1);
  const Bitboard all_but_two = all_but_one & (all_but_one - 1);
  if ((all_but_two & (all_but_two - 1)) != 0) {
    add_captures_in_a_crowd(position, prey, moves);
  } else {
    // A loop over the victims needs no branch on a man's kind.
    for (const Square to : Squares(prey)) {
      for (const Square from : Squares(position.attackers(color, to, blockers))) {
        add_move(position, from, to, position.rules().royal_king, moves);
      }
    }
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

bool has_legal_move(const Position& position) {
  if (position.ended_by_material()) return false;
  for (const Square from : Squares(position.men(position.turn()))) {
    const Bitboard targets = quiet_targets(position, from);
    if (targets != 0 && keeps_king_safe(position, from, first_square(targets), first_square(targets))) return true;
  }
  return !legal_moves(position).empty();
}

std::optional<GameEnd> game_end(const Position& position) {
  const Rules& rules = position.rules();
  const Color color = position.turn();
  if (position.in_check(color) && moves_of_men(position).empty()) return GameEnd{Ending::kCheckmate, rules.checkmated};
  if (position.has_nothing_left(color)) return GameEnd{Ending::kNothingLeft, Result::kWin};
  if (position.has_nothing_left(opponent(color))) return GameEnd{Ending::kOpponentHasNothingLeft, Result::kLoss};
  if (has_legal_move(position)) return std::nullopt;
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

}  // namespace antibase::inline core
