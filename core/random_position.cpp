#include "core/random_position.h"

#include "core/legal_moves.h"

namespace antibase::inline core {

std::optional<Position> after_random_moves(Position position, int plies, Random& random) {
  for (; plies > 0 && has_legal_move(position); --plies) {
    const MoveList moves = legal_moves(position);
    position = position.after(moves[random_between(random, 0, moves.size() - 1)]);
  }
  return has_legal_move(position) ? std::optional(position) : std::nullopt;
}

std::optional<Position> random_ending(const Rules& rules, const Board& board, int men, Random& random) {
  // Each kind is drawn about as often as it appears late in a game.
  constexpr std::array kBag{kKing,   kKing,   kQueen, kRook, kRook, kRook, kBishop, kBishop,
                            kKnight, kKnight, kPawn,  kPawn, kPawn, kPawn, kPawn};
  Setup setup{.board = board, .turn = kColors[random() % 2]};
  const int first_side = random_between(random, 0, 1);
  for (int man = 0; man < men; ++man) {
    Piece piece{kColors[(man + first_side) % 2], kKing};
    if (!rules.royal_king || man >= 2) piece.kind = kBag[random_between(random, 2 * rules.bare_men(), kBag.size() - 1)];
    Bitboard free = board.squares_for(piece) & ~setup.colors[kWhite] & ~setup.colors[kBlack];
    if (rules.royal_king && man == 1) free &= ~kSquareLines[first_square(setup.kinds[kKing])].king_steps;
    if (free == 0) return std::nullopt;
    setup.put(piece, nth_square(free, random_between(random, 0, count(free) - 1)));
  }
  const Position position(rules, setup);
  if (!has_legal_move(position) || position.in_check(kWhite) || position.in_check(kBlack)) return std::nullopt;
  return legal_captures(position).empty() ? std::optional(position) : std::nullopt;
}

}  // namespace antibase::inline core
