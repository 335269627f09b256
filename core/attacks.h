// The squares that a man attacks. Every table here is built by the compiler, so start-up costs nothing.
#pragma once

#include <array>
#include <cstdint>

#include "core/bitboard.h"
#include "core/piece.h"
#include "core/symmetry.h"

namespace antibase::inline core {

struct SquareLines {
  Bitboard file = 0;
  Bitboard diagonal = 0;
  Bitboard antidiagonal = 0;
  Bitboard king_steps = 0;
  Bitboard knight_jumps = 0;
  std::array<Bitboard, 2> pawn_captures{};
};

// The lines and steps from each square. No set includes that square itself.
extern const std::array<SquareLines, kSquares> kSquareLines;

// The files that a rook attacks along its rank. It is indexed by the rook's file, and then by which of the rank's six
// inner squares are blocked.
extern const std::array<std::array<std::uint8_t, 64>, 8> kRankAttacks;

extern const std::array<std::array<Bitboard, kSquares>, kSquares> kSquaresBetween;

// The squares strictly between two squares of one rank, file or diagonal. It is empty for any other two.
inline Bitboard between(Square from, Square to) { return kSquaresBetween[from][to]; }

// Hyperbola quintessence: the subtraction borrows up to the first blocker, and the mirrored board gives the other
// direction. The line must have at most one square on each rank.
inline Bitboard line_attacks(Square from, Bitboard blockers, Bitboard line) {
  const Bitboard on_line = blockers & line;
  return ((on_line - bit(from)) ^ mirror_ranks(mirror_ranks(on_line) - bit_at(from ^ 56))) & line;
}

inline Bitboard rook_attacks(Square from, Bitboard blockers) {
  const int shift = from & 56;
  const Bitboard along_rank = kRankAttacks[file_of(from)][(blockers >> (shift + 1)) & 63];
  return (along_rank << shift) | line_attacks(from, blockers, kSquareLines[from].file);
}

inline Bitboard bishop_attacks(Square from, Bitboard blockers) {
  const SquareLines& lines = kSquareLines[from];
  return line_attacks(from, blockers, lines.diagonal) | line_attacks(from, blockers, lines.antidiagonal);
}

// The first blocker on each line is included, whether it is a man or a hole.
inline Bitboard attacks(Piece piece, Square from, Bitboard blockers) {
  switch (piece.kind) {
    case kKing: return kSquareLines[from].king_steps;
    case kQueen: return rook_attacks(from, blockers) | bishop_attacks(from, blockers);
    case kRook: return rook_attacks(from, blockers);
    case kBishop: return bishop_attacks(from, blockers);
    case kKnight: return kSquareLines[from].knight_jumps;
    case kPawn: break;
  }
  return kSquareLines[from].pawn_captures[piece.color];
}

// The squares that any pawn of a set steps to, and those that any attacks. Blockers are ignored.
constexpr Bitboard pawn_advances(Color color, Bitboard pawns) { return color == kWhite ? pawns << 8 : pawns >> 8; }
constexpr Bitboard pawn_attacks(Color color, Bitboard pawns) {
  const Bitboard ahead = pawn_advances(color, pawns);
  return ((ahead & ~kFileA) >> 1) | ((ahead << 1) & ~kFileA);
}

// The squares that any king of a set attacks, and the same for knights.
constexpr Bitboard king_steps(Bitboard kings) {
  const Bitboard beside = ((kings & ~kFileA) >> 1) | ((kings << 1) & ~kFileA);
  return beside | ((beside | kings) << 8) | ((beside | kings) >> 8);
}
constexpr Bitboard knight_jumps(Bitboard knights) {
  const Bitboard left = (knights & ~kFileA) >> 1;
  const Bitboard right = (knights << 1) & ~kFileA;
  const Bitboard one_file = left | right;
  const Bitboard two_files = ((left & ~kFileA) >> 1) | ((right << 1) & ~kFileA);
  return (one_file << 16) | (one_file >> 16) | (two_files << 8) | (two_files >> 8);
}

// The front span: all squares ahead of the set on their files, as `color` moves.
constexpr Bitboard squares_ahead(Color color, Bitboard set) {
  set = pawn_advances(color, set);
  for (const int shift : {8, 16, 32}) set |= color == kWhite ? set << shift : set >> shift;
  return set;
}

// The squares from which `piece` attacks `target`.
inline Bitboard attack_origins(Piece piece, Square target, Bitboard blockers) {
  return attacks({opponent(piece.color), piece.kind}, target, blockers);
}

constexpr bool slides(Kind kind) { return kind == kQueen || kind == kRook || kind == kBishop; }

}  // namespace antibase::inline core
