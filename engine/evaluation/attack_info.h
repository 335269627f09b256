// The attacks and moves of both sides in one position, from which the network's features are made.
//
// Captures are compulsory, so a move is classed by the square that it lands on. These terms are Antibase's own:
// - An offer is a move to a square that the other side attacks. Any other move is safe.
// - A safe move is calm if the man then attacks nothing, and so will not be forced to capture.
// - An offer is clean if no other man of the same side would have to recapture.
// - A clean offer is running if only one man can take it, and that man then attacks again.
// - A man's exposure is the set of squares on which the other side can make it an offer.
#pragma once

#include <array>

#include "core/position.h"

namespace antibase::engine {

// The squares that a man attacks. It does not branch on the kind, since that branch would be hard to predict.
inline Bitboard attacks_without_branch(Piece piece, Square from, Bitboard blockers) {
  const SquareLines& lines = kSquareLines[from];
  const auto if_kind_in = [piece](unsigned kinds) { return Bitboard{0} - ((kinds >> piece.kind) & 1); };
  return (rook_attacks(from, blockers) & if_kind_in(bit_at(kQueen) | bit_at(kRook))) |
         (bishop_attacks(from, blockers) & if_kind_in(bit_at(kQueen) | bit_at(kBishop))) |
         (lines.king_steps & if_kind_in(bit_at(kKing))) | (lines.knight_jumps & if_kind_in(bit_at(kKnight))) |
         (lines.pawn_captures[piece.color] & if_kind_in(bit_at(kPawn)));
}

// The squares that some sliders attack in each direction, up to and including the first blocker (a Kogge-Stone fill).
struct Rays {
  // One lane each for the file, the rank and the two diagonals.
  using Lines = Bitboard __attribute__((vector_size(32)));

  Lines up;
  Lines down;

  Rays(Bitboard straight, Bitboard diagonal, Bitboard empty) {
    constexpr Bitboard kFileH = kFileA << 7;
    const Lines step{8, 1, 9, 7};
    const Lines lands_up{kAllSquares, ~kFileA, ~kFileA, ~kFileH};
    const Lines lands_down{kAllSquares, ~kFileH, ~kFileH, ~kFileA};
    Lines open_up = lands_up & empty;
    Lines open_down = lands_down & empty;
    up = down = Lines{straight, straight, diagonal, diagonal};
    for (const int doubling : {0, 1, 2}) {
      const Lines leap = step << doubling;
      up |= open_up & (up << leap);
      down |= open_down & (down >> leap);
      open_up &= open_up << leap;
      open_down &= open_down >> leap;
    }
    up = (up << step) & lands_up;
    down = (down >> step) & lands_down;
  }

  Bitboard straight() const { return up[0] | up[1] | down[0] | down[1]; }
  Bitboard diagonal() const { return up[2] | up[3] | down[2] | down[3]; }

  // The squares where these rays meet rays of `others` that come from the opposite direction.
  Bitboard meeting(const Rays& others) const {
    const Lines both = (up & others.down) | (down & others.up);
    return both[0] | both[1] | both[2] | both[3];
  }
};

struct AttackInfo {
  struct Side {
    Bitboard capturable;  // the other side's men, except a royal king
    Bitboard attacked;
    Bitboard attacked_twice;
    Bitboard pushes;           // the targets of pawn pushes
    Bitboard reached;          // the targets of all moves that are not captures
    Bitboard reached_cleanly;  // those on which no other man of this side could recapture
    Bitboard chain_squares;    // attacked by one man only, which would attack again from there

    // Indexed by kind: the squares that men of that kind attack, and the squares from which such a man would attack a
    // capturable man.
    std::array<Bitboard, 6> attacked_by;
    std::array<Bitboard, 6> threat_squares;
  };

  // Indexed by colour.
  std::array<Side, 2> sides;

  // Indexed by square, and set only where a man other than a pawn stands.
  std::array<Bitboard, kSquares> attacks;

  Bitboard empty;
  std::array<Bitboard, 3> power_ups;
  int reflection;

  void fill_in(const Position& position, bool with_power_ups) {
    empty = ~position.blockers();
    for (const PowerUp power_up : kPowerUps)
      power_ups[power_up] = with_power_ups ? position.board().power_ups[power_up] : 0;
    reflection = reflection_of(position);
#pragma GCC unroll 2
    for (const Color color : kColors) {
      map_moves(position, color);
      map_threat_squares(position, color);
    }
  }

  // The men that this colour attacks and may capture.
  Bitboard victims_of(Color color) const { return sides[color].capturable & sides[color].attacked; }

  // The square as the network sees it, after the board's reflection.
  int oriented(Square square) const { return square ^ reflection; }

 private:
  // The mask to XOR squares with, so that symmetric positions look the same to the network. The side to move plays up
  // the board. The anchor (its own kings, or else any kings, or else all men) is put mostly on the right, and, if there
  // are no pawns, mostly in the lower half.
  static int reflection_of(const Position& position) {
    const Bitboard own_kings = position.men({position.turn(), kKing});
    const Bitboard kings = own_kings != 0 ? own_kings : position.men(kKing);
    const Bitboard anchor = kings != 0 ? kings : position.men();
    const auto is_mostly_in = [anchor](Bitboard half) { return count(anchor & half) > count(anchor & ~half); };
    const bool is_black = position.turn() == kBlack;
    const Bitboard far_half = is_black ? 0x00000000FFFFFFFF : 0xFFFFFFFF00000000;
    const bool turns_over = position.men(kPawn) == 0 && is_mostly_in(far_half);
    return (is_mostly_in(0x0F0F0F0F0F0F0F0F) ? 7 : 0) | (is_black != turns_over ? 56 : 0);
  }

  void map_moves(const Position& position, Color color) {
    Side& side = sides[color];
    const Bitboard pawns = position.men({color, kPawn});
    const Bitboard single = pawn_advances(color, pawns) & empty;
    side.pushes = single | (pawn_advances(color, single & rank_squares(relative_rank(color, 2))) & empty);
    side.attacked_by = {0, 0, 0, 0, 0, pawn_attacks(color, pawns)};
    Bitboard once = 0;
    Bitboard twice = 0;
    for (const Square from : Squares(position.men(color) & ~pawns)) {
      const Kind kind = position.kind_at(from);
      const Bitboard attacked = attacks[from] = attacks_without_branch({color, kind}, from, ~empty);
      side.attacked_by[kind] |= attacked;
      twice |= once & attacked;
      once |= attacked;
    }
    side.attacked = once | side.attacked_by[kPawn];
    side.attacked_twice = twice | (once & side.attacked_by[kPawn]);
    side.reached = (once & empty) | side.pushes;
    side.reached_cleanly = (once & empty & ~side.attacked_twice) | (side.pushes & ~side.attacked);
  }

  void map_threat_squares(const Position& position, Color color) {
    Side& side = sides[color];
    const Bitboard capturable =
        position.men(opponent(color)) & ~(position.rules().royal_king ? position.men(kKing) : 0);
    const Rays rays(capturable, capturable, empty);
    side.capturable = capturable;
    side.threat_squares = {king_steps(capturable),   rays.straight() | rays.diagonal(),
                           rays.straight(),          rays.diagonal(),
                           knight_jumps(capturable), pawn_attacks(opponent(color), capturable)};
    Bitboard chain_squares = 0;
    for (const Kind kind : kKinds) chain_squares |= side.attacked_by[kind] & side.threat_squares[kind];
    side.chain_squares = chain_squares & ~side.attacked_twice;
  }
};

}  // namespace antibase::engine
