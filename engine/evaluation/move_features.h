// The policy network's inputs: five features for each move. attack_info.h defines the terms.
#pragma once

#include "engine/evaluation/features.h"

namespace antibase::engine {
namespace move_feature {

// The first index of each group is the kind of the man. The comments list the other indices in order. A capture on an
// attacked square counts as an offer.
inline constexpr FeatureGroup<6, kSquares> kOrigin{0};
inline constexpr FeatureGroup<6, 2, kSquares> kTarget{kOrigin.end()};  // with whether it is an offer

// For the square that it leaves: whether the move is an offer, whether the man is attacked, whether it uncovers a
// capture by its own side, whether it uncovers one by the other side, and the man's exposure to clean offers.
inline constexpr FeatureGroup<6, 2, 2, 2, 2, 3> kLeaving{kTarget.end()};

// For a safe move, on the square where it lands: whether the man attacks, its calm moves, and its exposure to running
// offers, to other clean offers, and to the rest.
inline constexpr FeatureGroup<6, 2, 4, 2, 3, 2> kSafeLanding{kLeaving.end()};

// For an offer: the kind that takes it, whether a second man could, whether it is guarded, what the taker then attacks
// (nothing, an unguarded man or a guarded one), and whether the taker is then exposed.
inline constexpr FeatureGroup<6, 6, 2, 2, 3, 2> kOffer{kSafeLanding.end()};

// Whether the move is an offer, a promotion and a check, and then the power-up that it takes or its victim's kind.
inline constexpr FeatureGroup<6, 2, 2, 2, 6> kEffect{kOffer.end()};

// Captures have their own copy of all the groups above, which starts at kOfCaptures. In that copy kVictimsLeft replaces
// kOrigin. It has whether the move is an offer, and how many men are still attacked by the other side, and by the
// mover's other men.
inline constexpr int kOfCaptures = kEffect.end();
inline constexpr FeatureGroup<6, 2, 4, 4> kVictimsLeft{0};

inline constexpr int kCount = 2 * kOfCaptures;

}  // namespace move_feature

using MoveFeatures = std::array<std::uint16_t, 5>;

// Finds the features of the moves of one position. The position and its AttackInfo must outlive it.
class MoveFeatureFinder {
 public:
  MoveFeatureFinder(const Position& position, const AttackInfo& info)
      : position_(position),
        info_(info),
        own_(info.sides[position.turn()]),
        other_(info.sides[opponent(position.turn())]),
        own_line_blockers_(sole_blockers(position.turn())),
        other_line_blockers_(sole_blockers(opponent(position.turn()))),
        royal_king_(position.men(opponent(position.turn())) & ~own_.capturable) {
    Bitboard left = kAllSquares;
#pragma GCC unroll 6
    for (const Kind kind : {kPawn, kKing, kKnight, kBishop, kRook, kQueen}) {
      for (int digit = 0; digit < 3; ++digit)
        taker_bits_[digit] |= has_bit(kind, digit) ? left & other_.attacked_by[kind] : 0;
      left &= ~other_.attacked_by[kind];
    }
  }

  // The move must not be a pass.
  MoveFeatures features_of(Move move) const {
    const Square from = move.from();
    const Square to = move.to();
    const Kind mover = position_.kind_at(from);
    const Kind kind = move.promotion().value_or(mover);
    const int offer = is_in(other_.attacked, to);
    const Bitboard before = mover == kPawn ? kSquareLines[from].pawn_captures[position_.turn()] : info_.attacks[from];

    // Find the attacks of the man that ends up on the target square: the taker after an offer, and else the mover.
    const auto taker = static_cast<Kind>(is_in(taker_bits_[0], to) | (is_in(taker_bits_[1], to) << 1) |
                                         (is_in(taker_bits_[2], to) << 2));
    const Piece final_piece{static_cast<Color>(position_.turn() ^ offer), offer != 0 ? taker : kind};
    const bool captures = position_.is_capture(move);
    const Bitboard seen = attacks_without_branch(final_piece, to, ~info_.empty ^ bit(from));
    const Bitboard guards = mover == kPawn && !captures ? own_.attacked : own_.attacked_twice;
    const int of_offer = offer_feature(kind, taker, to, contains(guards, to), seen & ~bit(from));
    const int of_safe_move = safe_feature(kind, seen);

    const int power_up =
        is_in(info_.power_ups[0], to) + (2 * is_in(info_.power_ups[1], to)) + (3 * is_in(info_.power_ups[2], to));
    const int first = captures ? move_feature::kOfCaptures : 0;
    const auto narrow = [first](auto... features) {
      return MoveFeatures{static_cast<std::uint16_t>(first + features)...};
    };
    return narrow(
        captures ? victims_left(move, mover, offer, before) : move_feature::kOrigin.at(mover, info_.oriented(from)),
        move_feature::kTarget.at(kind, offer, info_.oriented(to)),
        move_feature::kLeaving.at(mover, offer, is_in(other_.attacked, from), is_in(own_line_blockers_, from),
                                  is_in(other_line_blockers_, from), count(before & other_.reached_cleanly)),
        offer != 0 ? of_offer : of_safe_move,
        move_feature::kEffect.at(kind, offer, kind != mover, (seen & royal_king_) != 0,
                                 captures ? static_cast<int>(position_.kind_at(to)) : power_up));
  }

 private:
  // The men that are the only blocker between a slider of this colour and a man that it could capture.
  Bitboard sole_blockers(Color color) const {
    const Bitboard queens = position_.men({color, kQueen});
    const Bitboard capturable = info_.sides[color].capturable;
    return Rays(queens | position_.men({color, kRook}), queens | position_.men({color, kBishop}), info_.empty)
        .meeting(Rays(capturable, capturable, info_.empty));
  }

  int victims_left(Move move, Kind mover, int offer, Bitboard of_mover) const {
    const Piece victim{opponent(position_.turn()), position_.kind_at(move.to())};
    const Bitboard of_victim = attacks_without_branch(victim, move.to(), ~info_.empty);
    const auto left = [](const AttackInfo::Side& side, Bitboard lost, Square gone) {
      return count(side.capturable & ~bit(gone) & (side.attacked_twice | (side.attacked & ~lost)));
    };
    return move_feature::kVictimsLeft.at(mover, offer, left(other_, of_victim, move.from()),
                                         left(own_, of_mover, move.to()));
  }

  int safe_feature(Kind kind, Bitboard seen) const {
    const Bitboard clean = seen & other_.reached_cleanly;
    const int calm = count(seen & info_.empty & ~other_.attacked & ~own_.threat_squares[kind]);
    return move_feature::kSafeLanding.at(kind, (seen & own_.capturable) != 0, (calm + 1) / 3,
                                         (clean & own_.threat_squares[kind]) != 0,
                                         count(clean & ~own_.threat_squares[kind]), (seen & other_.reached) != clean);
  }

  int offer_feature(Kind kind, Kind taker, Square to, bool guarded, Bitboard seen) const {
    const Bitboard capturable = seen & other_.capturable;
    const int next = (capturable != 0 ? 1 : 0) + ((capturable & own_.attacked) != 0 ? 1 : 0);
    return move_feature::kOffer.at(kind, taker, is_in(other_.attacked_twice, to), guarded, next,
                                   (seen & own_.reached_cleanly) != 0);
  }

  const Position& position_;
  const AttackInfo& info_;
  const AttackInfo::Side& own_;
  const AttackInfo::Side& other_;
  Bitboard own_line_blockers_;
  Bitboard other_line_blockers_;
  Bitboard royal_king_;

  // For each square, the kind of its enemy attacker with the shortest range, as three bit planes.
  std::array<Bitboard, 3> taker_bits_{};
};

}  // namespace antibase::engine
