// The evaluation network's inputs for a position: about 6,000 features, each of which is a row of the first layer.
//
// Most describe freedom: each man's safe moves, its offers, and the enemy moves that would force it to capture. Others
// describe captures, pawns, holes, royal kings, and who can reach each power-up. attack_info.h defines the terms.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "engine/evaluation/attack_info.h"

namespace antibase::engine {

// A range of features, laid out as an array with these dimensions. `at` takes one index for each dimension, and clamps
// an index that is too large to the last one.
template <int... kLimits>
struct FeatureGroup {
  int first;

  constexpr int end() const { return first + (kLimits * ...); }

  template <class... Counts>
  constexpr int at(Counts... counts) const {
    int place = 0;
    ((place = (place * kLimits) + std::min(static_cast<int>(counts), kLimits - 1)), ...);
    return first + place;
  }
};

inline int is_in(Bitboard set, Square square) { return static_cast<int>((set >> square) & 1); }

// Maps a count to a bucket from 0 to 10. Large counts share a bucket.
inline int bucket_of(int number) {
  static constexpr std::array<std::uint8_t, 24> kBuckets{0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7,
                                                         7, 7, 7, 8, 8, 8, 8, 9, 9, 9, 9, 10};
  return kBuckets[std::min<std::size_t>(number, kBuckets.size() - 1)];
}

namespace feature {

// The first index of each group is the side, with 0 for the side to move. The comments list the other indices in order.

// For each man other than a pawn:
// - kPiece: its kind and its square.
// - kMoves: its kind, its calm moves, whether it has other safe moves, and the rank of its best offers.
// - kExposure: its kind, and its exposure to running offers, to other clean offers, and to the rest.
inline constexpr FeatureGroup<2, 5, kSquares> kPiece{0};
inline constexpr FeatureGroup<2, 5, 7, 2, 6> kMoves{kPiece.end()};
inline constexpr FeatureGroup<2, 5, 4, 3, 3> kExposure{kMoves.end()};

// For each pawn: its step (blocked, calm, safe, an offer or a clean offer), whether it is exposed, and its square.
inline constexpr FeatureGroup<2, 5, 2, kSquares> kPawnState{kExposure.end()};

// For each pawn that is passed or has a hole ahead: which of those holds, and its steps to promotion.
inline constexpr FeatureGroup<2, 3, 6> kPawnPath{kPawnState.end()};

// For the captures that the side could make:
// - kCaptureSquare: 0 for the capturer or 1 for the victim, that man's kind, and the square.
// - kCapture: both kinds, whether the victim is guarded, and whether the capturer would then attack again.
// - kVictims: how many men this side attacks, and how many the other side does.
inline constexpr FeatureGroup<2, 2, 6, kSquares> kCaptureSquare{kPawnPath.end()};
inline constexpr FeatureGroup<2, 6, 6, 2, 2> kCapture{kCaptureSquare.end()};
inline constexpr FeatureGroup<2, 4, 4> kVictims{kCapture.end()};

// Counts for the side as a whole.
inline constexpr FeatureGroup<2, 8, 9> kPiecesAndPawns{kVictims.end()};
inline constexpr FeatureGroup<2, 11, 7> kCalmMovesAndCleanOffers{kPiecesAndPawns.end()};
inline constexpr FeatureGroup<2, 7, 5> kCalmPushesAndRunningOffers{kCalmMovesAndCleanOffers.end()};

// For a royal king: the attacked squares beside it, the enemy's checks from guarded squares, and its other checks.
inline constexpr FeatureGroup<2, 6, 3, 3> kKingDanger{kCalmPushesAndRunningOffers.end()};

// For each type of power-up:
// - kTakes: the type, a kind of man that can take one now, and whether it would be attacked there.
// - kTakesLater: the type, which of a pawn, a minor piece and a major piece can take one in two moves, and whether a
//   pawn has one ahead on its file.
inline constexpr FeatureGroup<2, 3, 6, 2> kTakes{kKingDanger.end()};
inline constexpr FeatureGroup<2, 3, 8, 2> kTakesLater{kTakes.end()};

// The remaining groups have no index for the side.
inline constexpr FeatureGroup<3, kSquares> kPowerUp{kTakesLater.end()};
inline constexpr FeatureGroup<kSquares> kHole{kPowerUp.end()};

// The stalemate rule. Every position has exactly one of these, so they also act as the first layer's biases.
inline constexpr FeatureGroup<3> kStalemate{kHole.end()};

inline constexpr int kCount = kStalemate.end();

}  // namespace feature

class Features {
 public:
  Features(const Position& position, const AttackInfo& info) {
    Finder finder{position, info, found_.data()};
    finder.add_all();
    size_ = finder.next - found_.data();
  }

  // The active features. A feature may be listed more than once.
  std::span<const std::uint16_t> found() const { return std::span(found_).first(size_); }

 private:
  struct Finder {
    const Position& position;
    const AttackInfo& info;
    std::uint16_t* next;

    void add(int feature, bool present = true) {
      *next = static_cast<std::uint16_t>(feature);
      next += present ? 1 : 0;
    }

    void add_all() {
      add(feature::kStalemate.at(position.rules().stalemate));
#pragma GCC unroll 2
      for (const int side : {0, 1}) {
        const auto color = static_cast<Color>(position.turn() ^ side);
        add_pieces(side, color);
        add_pawns(side, color);
        add_captures(side, color);
        if (position.rules().royal_king) add_royal_king(side, color);
      }
      for (const Square hole : Squares(position.board().holes)) add(feature::kHole.at(info.oriented(hole)));
      for (const PowerUp power_up : kPowerUps) {
        if (info.power_ups[power_up] != 0) add_power_ups(power_up);
      }
    }

    void add_pieces(int side, Color color) {
      const AttackInfo::Side& own = info.sides[color];
      const AttackInfo::Side& other = info.sides[opponent(color)];
      const Bitboard pieces = position.men(color) & ~position.men(kPawn);
      const int calm_pushes = count(own.pushes & ~other.attacked & ~own.threat_squares[kPawn]);
      const Bitboard clean_offers = own.reached_cleanly & other.attacked;
      const Bitboard running_offers = clean_offers & other.chain_squares;
      int calm_moves = calm_pushes;
      for (const Square from : Squares(pieces)) {
        const Kind kind = position.kind_at(from);
        const Bitboard targets = info.attacks[from] & info.empty;
        const Bitboard safe = targets & ~other.attacked;
        const Bitboard clean = targets & other.reached_cleanly;
        const int calm = count(safe & ~own.threat_squares[kind]);
        calm_moves += calm;
        add(feature::kPiece.at(side, kind, info.oriented(from)));
        const int offers = std::max({targets != safe ? 1 : 0, rank_of_offers(targets & clean_offers, 2),
                                     rank_of_offers(targets & running_offers, 4)});
        add(feature::kMoves.at(side, kind, bucket_of(calm), (safe & own.threat_squares[kind]) != 0, offers));
        add(feature::kExposure.at(side, kind, count(clean & own.threat_squares[kind]),
                                  count(clean & ~own.threat_squares[kind]), count((targets & other.reached) ^ clean)));
      }
      add(feature::kPiecesAndPawns.at(side, count(pieces), count(position.men({color, kPawn}))));
      add(feature::kCalmMovesAndCleanOffers.at(side, bucket_of(calm_moves), bucket_of(count(clean_offers))));
      add(feature::kCalmPushesAndRunningOffers.at(side, bucket_of(calm_pushes), count(running_offers)));
    }

    static int rank_of_offers(Bitboard squares, int of_one) {
      return (squares != 0 ? of_one : 0) + ((squares & (squares - 1)) != 0 ? 1 : 0);
    }

    void add_pawns(int side, Color color) {
      const Color enemy = opponent(color);
      const AttackInfo::Side& other = info.sides[enemy];
      const Bitboard pawns = position.men({color, kPawn});
      const Bitboard free = pawn_advances(enemy, info.empty);
      const Bitboard offering = free & pawn_advances(enemy, other.attacked);
      const Bitboard clean = offering & ~pawn_advances(enemy, info.sides[color].attacked);
      const Bitboard threatening = free & pawn_advances(enemy, info.sides[color].threat_squares[kPawn]);
      const Bitboard exposed = pawn_attacks(enemy, other.reached);
      for (const Square pawn : Squares(pawns)) {
        const int step =
            is_in(free, pawn) + is_in(threatening | offering, pawn) + is_in(offering, pawn) + is_in(clean, pawn);
        add(feature::kPawnState.at(side, step, is_in(exposed, pawn), info.oriented(pawn)));
      }
      const Bitboard enemy_paths = squares_ahead(enemy, position.men({enemy, kPawn}));
      const Bitboard passed = ~(enemy_paths | pawn_attacks(enemy, enemy_paths));
      const Bitboard short_of_hole = squares_ahead(enemy, position.board().holes);
      for (const Square pawn : Squares(pawns & (passed | short_of_hole))) {
        const Bitboard ahead = squares_ahead(color, bit(pawn));
        const Bitboard holes = ahead & position.board().holes;
        const int steps = count(ahead & ~holes & ~squares_ahead(color, holes));
        add(feature::kPawnPath.at(side, is_in(passed, pawn) + (2 * is_in(short_of_hole, pawn)) - 1, steps - 1));
      }
    }

    // At most two capturers are counted for each victim.
    void add_captures(int side, Color color) {
      const Bitboard capturable = info.victims_of(color);
      if (capturable == 0) return;
      add(feature::kVictims.at(side, count(capturable) - 1, count(info.victims_of(opponent(color)))));
      for (const Square square : Squares(capturable)) {
        const Kind victim = position.kind_at(square);
        const Bitboard capturers = position.attackers(color, square, ~info.empty);
        const Bitboard others = capturers & (capturers - 1);
        const auto capture_by = [&](Kind capturer) {
          return feature::kCapture.at(side, capturer, victim, is_in(info.sides[opponent(color)].attacked, square),
                                      is_in(info.sides[color].threat_squares[capturer], square));
        };
        const Kind first = position.kind_at(first_square(capturers));
        add(feature::kCaptureSquare.at(side, 0, first, info.oriented(square)));
        add(feature::kCaptureSquare.at(side, 1, victim, info.oriented(square)));
        add(capture_by(first));
        add(capture_by(position.kind_at(first_square(others | bit_at(kSquares - 1)))), others != 0);
      }
    }

    void add_royal_king(int side, Color color) {
      const Square king = first_square(position.men({color, kKing}));
      const AttackInfo::Side& other = info.sides[opponent(color)];
      const SquareLines& lines = kSquareLines[king];
      const auto& by = other.attacked_by;
      const Bitboard checks = (lines.pawn_captures[color] & other.pushes) |
                              (info.empty & ((rook_attacks(king, ~info.empty) & (by[kRook] | by[kQueen])) |
                                             (bishop_attacks(king, ~info.empty) & (by[kBishop] | by[kQueen])) |
                                             (lines.knight_jumps & by[kKnight])));
      const Bitboard attacked = info.sides[color].attacked;
      add(feature::kKingDanger.at(side, count(lines.king_steps & other.attacked), count(checks & attacked),
                                  count(checks & ~attacked)));
    }

    void add_power_ups(PowerUp power_up) {
      const Bitboard squares = info.power_ups[power_up];
      for (const Square square : Squares(squares)) add(feature::kPowerUp.at(power_up, info.oriented(square)));
      const Rays rays(squares, squares, info.empty);
      const Bitboard jumps = knight_jumps(squares);
      for (const int side : {0, 1}) {
        const auto color = static_cast<Color>(position.turn() ^ side);
        const AttackInfo::Side& own = info.sides[color];
        const Bitboard attacked = info.sides[opponent(color)].attacked;
        const auto& by = own.attacked_by;
#pragma GCC unroll 6
        for (const Kind kind : kKinds) {
          const Bitboard taken = squares & (kind == kPawn ? own.pushes : by[kind]);
          add(feature::kTakes.at(side, power_up, kind, (taken & ~attacked) == 0), taken != 0);
        }
        const Bitboard safe = info.empty & ~attacked;
        const auto flag = [safe](Bitboard stops, int value) { return (stops & safe) != 0 ? value : 0; };
        const int takers = flag(own.pushes & pawn_advances(opponent(color), squares), 1) +
                           flag((by[kKnight] & jumps) | (by[kBishop] & rays.diagonal()), 2) +
                           flag(((by[kRook] | by[kQueen]) & rays.straight()) | (by[kQueen] & rays.diagonal()), 4);
        const bool on_a_file = (squares_ahead(color, position.men({color, kPawn})) & squares) != 0;
        add(feature::kTakesLater.at(side, power_up, takers, on_a_file));
      }
    }
  };

  // No square gives more than seven features, and there are fewer than 64 others.
  std::array<std::uint16_t, std::size_t{8} * kSquares> found_;
  std::size_t size_;
};

}  // namespace antibase::engine
