#include "core/position.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "core/input_error.h"
#include "core/legal_moves.h"

namespace antibase::inline core {
namespace {

// The checks run on every probe, so the making of their messages is kept out of line.
[[noreturn, gnu::cold]] void refuse_overlap(Bitboard shared) {
  throw InputError(shared != 0 ? "two things stand on " + square_name(first_square(shared))
                               : "every man needs exactly one colour and one kind");
}

[[noreturn, gnu::cold]] void refuse_pawn(Color color, Square square) {
  const bool on_first_rank = relative_rank(color, rank_of(square)) == 0;
  throw InputError(std::string(color_name(color)) + "'s pawn cannot stand on " + square_name(square) +
                   (on_first_rank ? ", its own first rank" : ", where it would have promoted"));
}

void check_one_thing_a_square(const Setup& setup) {
  Bitboard taken = 0;
  Bitboard shared = setup.colors[kWhite] & setup.colors[kBlack];
  const auto claim = [&](Bitboard set) {
    shared |= taken & set;
    taken |= set;
  };
  for (const Bitboard set : setup.kinds) claim(set);
  const Bitboard unmatched = taken ^ (setup.colors[kWhite] | setup.colors[kBlack]);
  claim(setup.board.holes);
  for (const Bitboard set : setup.board.power_ups) claim(set);
  if ((shared | unmatched) != 0) refuse_overlap(shared);
}

void check_pawns(const Position& position, Color color) {
  const Piece pawn{color, kPawn};
  const Bitboard misplaced = position.men(pawn) & ~position.board().squares_for(pawn);
  if (misplaced != 0) refuse_pawn(color, first_square(misplaced));
}

void check_royal_kings(const Position& position) {
  for (const Color color : kColors) {
    const int kings = count(position.men({color, kKing}));
    if (kings == 1) continue;
    throw InputError(std::string(color_name(color)) + " has " + std::to_string(kings) + " kings, and " +
                     std::string(position.rules().name) + " needs exactly one a side");
  }
  const Square white_king = first_square(position.men({kWhite, kKing}));
  if ((kSquareLines[white_king].king_steps & position.men(kKing)) != 0) {
    throw InputError("the royal kings stand side by side");
  }
}

// The corner rooks that are at home with their king.
Bitboard rooks_at_home(const Position& position) {
  Bitboard rooks = 0;
  for (const Color color : kColors) {
    if (!contains(position.men({color, kKing}), castling_king_square(color))) continue;
    rooks |= position.men({color, kRook}) & rank_squares(relative_rank(color, 0)) & (kFileA | (kFileA << 7));
  }
  return rooks;
}

// Whether the other side's last move can have been a double step across `crossed`.
bool follows_double_step(const Position& position, Square crossed) {
  const Color stepper = opponent(position.turn());
  if (crossed >= kSquares || relative_rank(stepper, rank_of(crossed)) != 2) return false;
  return contains(position.men({stepper, kPawn}), crossed + pawn_step(stepper)) &&
         (position.blockers() & (bit(crossed) | bit(crossed - pawn_step(stepper)))) == 0;
}

}  // namespace

Position::Position(const Rules& rules, const Setup& setup) : rules_(&rules), setup_(setup) {
  check_one_thing_a_square(setup);
  for (const Color color : kColors) check_pawns(*this, color);
  if (rules.royal_king) check_royal_kings(*this);
  if (setup.castling_rooks != 0) setup_.castling_rooks &= rules.castling ? rooks_at_home(*this) : 0;
  if (setup.en_passant != kNoSquare) keep_en_passant_if_usable();
}

std::optional<Piece> Position::piece_at(Square square) const {
  if (!contains(men(), square)) return std::nullopt;
  return Piece{contains(men(kWhite), square) ? kWhite : kBlack, kind_at(square)};
}

Material Position::material() const {
  Material material;
  int counted = 0;
  for (const Square square : Squares(men())) {
    const Piece piece{static_cast<Color>((men(kBlack) >> square) & 1), kind_at(square)};
    if (counted++ < Material::kMostAlike || material.count(piece) < Material::kMostAlike)
      material = material.with(piece);
  }
  return material;
}

bool Position::is_zeroing(Move move) const {
  if (move.type() == Move::kPass) return false;
  Bitboard landings = bit(move.to());
  if (move.type() == Move::kCastling) landings |= bit(castling_rook_target(move));
  return contains(men(kPawn), move.from()) || (landings & (men() | board().all_power_ups())) != 0;
}

Position Position::after(Move move) const {
  Position next = *this;
  Setup& setup = next.setup_;
  setup.halfmove_clock = is_zeroing(move) ? 0 : halfmove_clock() + 1;
  setup.en_passant = kNoSquare;
  if (move.type() == Move::kCastling) {
    next.castle(move);
  } else if (move.type() != Move::kPass) {
    next.move_man(move);
  }
  if (turn() == kBlack) ++setup.move_number;
  setup.turn = opponent(turn());
  if (setup.en_passant != kNoSquare) next.keep_en_passant_if_usable();
  return next;
}

void Position::move_man(Move move) {
  const Square from = move.from();
  const Square to = move.to();
  assert(contains(men(turn()), from) && !contains(men(turn()) | board().holes, to));
  const Kind mover = kind_at(from);
  const Piece arrival{turn(), move.promotion().value_or(mover)};
  if (contains(men(), to)) {
    setup_.remove({opponent(turn()), kind_at(to)}, to);
  } else if (move.type() == Move::kEnPassant && !contains(board().power_ups[kUpgrade], to)) {
    setup_.remove({opponent(turn()), kPawn}, to - pawn_step(turn()));
  }
  setup_.remove({turn(), mover}, from);
  setup_.put(arrival, to);
  if (contains(board().all_power_ups(), to)) take_power_up(arrival, to);
  if (mover == kPawn && std::abs(to - from) == 16) setup_.en_passant = halfway(from, to);

  if (setup_.castling_rooks == 0) return;
  const Bitboard touched = bit(from) | bit(to);
  setup_.castling_rooks &= ~touched;
  for (const Color color : kColors) {
    if (contains(touched, castling_king_square(color))) setup_.castling_rooks &= ~rank_squares(relative_rank(color, 0));
  }
}

void Position::castle(Move move) {
  const Piece king{turn(), kKing};
  const Piece rook{turn(), kRook};
  setup_.remove(move.from());
  setup_.remove(castling_rook_origin(move));
  setup_.put(king, move.to());
  setup_.put(rook, castling_rook_target(move));
  take_power_up(king, move.to());
  take_power_up(rook, castling_rook_target(move));
  setup_.castling_rooks &= ~rank_squares(rank_of(move.from()));
}

void Position::take_power_up(Piece piece, Square square) {
  const std::optional<PowerUp> power_up = board().power_up_at(square);
  setup_.board = board().without_power_ups(bit(square));
  if (!power_up || piece.kind == kKing) return;
  if (power_up == kSpawn) {
    for (const SpawnSite site : board().spawn_sites(piece, square)) {
      if (contains(men(), site.square)) continue;
      setup_.put({piece.color, site.kind}, site.square);
      break;
    }
    return;
  }
  setup_.remove(square);
  if (power_up == kUpgrade) setup_.put({piece.color, kQueen}, square);
}

void Position::keep_en_passant_if_usable() {
  if (!rules_->en_passant || !follows_double_step(*this, en_passant()) || en_passant_capturers(*this) == 0) {
    setup_.en_passant = kNoSquare;
  }
}

std::uint64_t Position::hash() const {
  // The products are independent, so the processor can compute them at once.
  const auto mix = [](std::uint64_t a, std::uint64_t b) { return folded_product(a, b); };
  const std::uint64_t rights = castling_rooks() | (std::uint64_t{en_passant() + 1} << 16);
  const auto& [upgrades, destroys, spawns] = board().power_ups;
  const std::uint64_t first = mix(men(kKing) ^ 0x9E3779B97F4A7C15, men(kQueen) ^ 0xD6E8FEB86659FD93) +
                              mix(men(kRook) ^ 0xC2B2AE3D27D4EB4F, men(kBishop) ^ 0x6A09E667F3BCC909) +
                              mix(upgrades ^ 0xBB67AE8584CAA73B, destroys ^ 0x3C6EF372FE94F82B);
  const std::uint64_t second = mix(men(kKnight) ^ 0xA54FF53A5F1D36F1, men(kPawn) ^ 0x510E527FADE682D1) +
                               mix(men(kWhite) ^ 0x9B05688C2B3E6C1F, rights ^ 0x5BE0CD19137E2179) +
                               mix(spawns ^ 0xCBBB9D5DC1059ED9, board().holes ^ 0x629A292A367CD507);
  return mix(first + turn(), second);
}

bool Position::repeats(const Position& other) const {
  Setup same_clocks = other.setup_;
  same_clocks.halfmove_clock = halfmove_clock();
  same_clocks.move_number = move_number();
  return setup_ == same_clocks;
}

}  // namespace antibase::inline core
