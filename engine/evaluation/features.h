// The facts about a quiet position that the evaluation weighs, each as a number.
//
// Captures are compulsory, so what counts most is where men can go: to a square that the other side does not attack
// (a safe move), to one that it does (an offer), and how many of the other side's moves would force them to capture
// (their exposure). Holes come in through the moves and the pawns' distance from promotion.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/position.h"

namespace antibase {

// A run of features, of which a count or a square picks one.
struct FeatureGroup {
  int first;
  int rows;
  int columns;

  constexpr int end() const { return first + (rows * columns); }
  constexpr FeatureGroup then(int next_rows, int next_columns) const { return {end(), next_rows, next_columns}; }
  constexpr int at(int row, int column) const { return first + (row * columns) + std::min(column, columns - 1); }
};

namespace feature {

// By kind.
inline constexpr FeatureGroup kSquare{0, 6, 32};
inline constexpr FeatureGroup kSafeMoves = kSquare.then(5, 12);
inline constexpr FeatureGroup kOffers = kSafeMoves.then(5, 6);
inline constexpr FeatureGroup kExposure = kOffers.then(6, 8);
inline constexpr FeatureGroup kAttacked = kExposure.then(6, 3);

// For a whole side.
inline constexpr FeatureGroup kMen = kAttacked.then(1, 17);
inline constexpr FeatureGroup kPawns = kMen.then(1, 9);
inline constexpr FeatureGroup kAllSafeMoves = kPawns.then(1, 16);
inline constexpr FeatureGroup kAllOffers = kAllSafeMoves.then(1, 12);
inline constexpr FeatureGroup kOffersWithNoRecapture = kAllOffers.then(1, 10);
inline constexpr FeatureGroup kSafePawnMoves = kOffersWithNoRecapture.then(1, 9);
inline constexpr FeatureGroup kBlockedPawns = kSafePawnMoves.then(1, 4);
inline constexpr FeatureGroup kPassedPawn = kBlockedPawns.then(1, 6);  // by the steps left
inline constexpr FeatureGroup kKingSquaresAttacked = kPassedPawn.then(1, 7);
inline constexpr FeatureGroup kChecks = kKingSquaresAttacked.then(1, 6);

// By power-up, and then by the kind of man that can take it.
inline constexpr FeatureGroup kTakesSafely = kChecks.then(3, 6);
inline constexpr FeatureGroup kTakesUnderAttack = kTakesSafely.then(3, 6);
inline constexpr FeatureGroup kTakesInTwoMoves = kTakesUnderAttack.then(3, 6);
inline constexpr FeatureGroup kPawnOnItsFile = kTakesInTwoMoves.then(3, 1);

// The side to move has the groups above, and then the other side has them. These two follow, once.
inline constexpr int kPerSide = kPawnOnItsFile.end();
inline constexpr FeatureGroup kPowerUpsLeft{2 * kPerSide, 3, 3};
inline constexpr FeatureGroup kHoles = kPowerUpsLeft.then(1, 4);

inline constexpr int kCount = kHoles.end();

}  // namespace feature

// Calls `visit(feature, true)` with the number of each feature that the position has. Some come more than once. Where
// a branch would be hard to predict, it also calls `visit(feature, false)` for one that the position lacks.
template <class Visit>
class FeatureFinder {
 public:
  FeatureFinder(const Position& position, Visit& visit) : position_(position), visit_(visit) {
    for (const Color color : kColors) map_moves(color);
  }

  void find(bool with_power_ups) {
    for (const Color color : kColors) {
      offset_ = color == position_.turn() ? 0 : feature::kPerSide;
      add_men(color);
      add_pawns(color);
      if (position_.rules().royal_king) add_royal_king(color);
      if (with_power_ups && position_.board().all_power_ups() != 0) add_power_ups(color);
    }
    offset_ = 0;
    for (const PowerUp power_up : kPowerUps) {
      const Bitboard left = position_.board().power_ups[power_up];
      if (with_power_ups && left != 0) add(feature::kPowerUpsLeft, power_up, count(left) - 1);
    }
    if (position_.board().holes != 0) add(feature::kHoles, 0, count(position_.board().holes) / 6);
  }

 private:
  struct SideMap {
    Bitboard attacked = 0;
    Bitboard attacked_twice = 0;
    Bitboard reached = 0;
    std::array<Bitboard, 6> reached_by{};
  };

  // Large counts share a bucket.
  static constexpr std::array<std::uint8_t, 28> kBucket{0,  1,  2,  3,  4,  5,  6,  7,  7,  8,  8,  9,  9,  9,
                                                        10, 10, 10, 10, 11, 11, 11, 11, 12, 12, 13, 13, 14, 15};
  static int bucket(int number) { return kBucket[std::min<int>(number, kBucket.size() - 1)]; }

  static int folded(int file, int rank) { return (rank * 4) + std::min(file, 7 - file); }

  void add(const FeatureGroup& group, int row, int column, bool present = true) {
    visit_(offset_ + group.at(row, column), present);
  }

  template <Kind kKind>
  void map_kind(Color color, SideMap& side) {
    for (const Square from : Squares(position_.men({color, kKind}))) {
      const Bitboard attacked = attacks_[from] = attacks({color, kKind}, from, position_.blockers());
      side.attacked_twice |= side.attacked & attacked;
      side.attacked |= attacked;
      side.reached_by[kKind] |= attacked & ~position_.blockers();
    }
  }

  void map_moves(Color color) {
    SideMap& side = sides_[color];
    const Bitboard pawns = position_.men({color, kPawn});
    const Bitboard single = pawn_advances(color, pawns) & ~position_.blockers();
    side.attacked = pawn_attacks(color, pawns);
    side.reached_by[kPawn] =
        single | (pawn_advances(color, single & rank_squares(relative_rank(color, 2))) & ~position_.blockers());
    map_kind<kKing>(color, side);
    map_kind<kQueen>(color, side);
    map_kind<kRook>(color, side);
    map_kind<kBishop>(color, side);
    map_kind<kKnight>(color, side);
    for (const Bitboard reached : side.reached_by) side.reached |= reached;
  }

  void add_men(Color color) {
    const SideMap& own = sides_[color];
    const SideMap& other = sides_[opponent(color)];
    const Bitboard pawn_offers = own.reached_by[kPawn] & other.attacked;
    int all_safe = count(own.reached_by[kPawn] ^ pawn_offers);
    int all_offers = count(pawn_offers);
    int with_no_recapture = count(pawn_offers & ~own.attacked);
    add(feature::kSafePawnMoves, 0, all_safe);
    for (const Square from : Squares(position_.men(color) & ~position_.men(kPawn))) {
      const Kind kind = position_.kind_at(from);
      const Bitboard targets = attacks_[from] & ~position_.blockers();
      const int safe = count(targets & ~other.attacked);
      const int offers = count(targets & other.attacked);
      add(feature::kSquare, kind, folded(file_of(from), relative_rank(color, rank_of(from))));
      add(feature::kSafeMoves, kind, bucket(safe));
      add(feature::kOffers, kind, offers);
      add(feature::kExposure, kind, count(targets & other.reached));
      all_safe += safe;
      if (kind == kKing && position_.rules().royal_king) continue;
      all_offers += offers;
      with_no_recapture += count(targets & other.attacked & ~own.attacked_twice);
    }
    for (const Square square : Squares(position_.men(color) & other.attacked)) {
      const int guards = contains(own.attacked, square) ? 1 : 0;
      add(feature::kAttacked, position_.kind_at(square), contains(other.attacked_twice, square) ? 2 : guards);
    }
    add(feature::kMen, 0, count(position_.men(color)));
    add(feature::kAllSafeMoves, 0, bucket(all_safe));
    add(feature::kAllOffers, 0, bucket(all_offers));
    add(feature::kOffersWithNoRecapture, 0, with_no_recapture);
  }

  int steps_to_promotion(Color color, Square pawn) const {
    int steps = 7 - relative_rank(color, rank_of(pawn));
    if (position_.board().holes == 0) return steps;
    const Bitboard promoting = position_.board().promotion_squares(color);
    for (steps = 1; !contains(promoting, pawn + (steps * pawn_step(color)));) ++steps;
    return steps;
  }

  void add_pawns(Color color) {
    const Color enemy = opponent(color);
    const Bitboard pawns = position_.men({color, kPawn});
    const Bitboard enemy_paths = squares_ahead(enemy, position_.men({enemy, kPawn}));
    const Bitboard contested = enemy_paths | pawn_attacks(enemy, enemy_paths);
    for (const Square pawn : Squares(pawns)) {
      add(feature::kSquare, kPawn, folded(file_of(pawn), 7 - steps_to_promotion(color, pawn)));
    }
    for (const Square pawn : Squares(pawns & ~contested))
      add(feature::kPassedPawn, 0, steps_to_promotion(color, pawn) - 1);
    add(feature::kPawns, 0, count(pawns));
    add(feature::kBlockedPawns, 0, count(pawn_advances(color, pawns) & position_.men()));
    add(feature::kExposure, kPawn, count(pawn_attacks(color, pawns) & sides_[enemy].reached));
  }

  // By kind, the squares from which a man of `color` would attack the square.
  std::array<Bitboard, 6> origins(Color color, Square target) const {
    const Bitboard straight = rook_attacks(target, position_.blockers());
    const Bitboard diagonal = bishop_attacks(target, position_.blockers());
    const SquareLines& lines = kSquareLines[target];
    return {lines.king_steps, straight | diagonal, straight,
            diagonal,         lines.knight_jumps,  lines.pawn_captures[opponent(color)]};
  }

  void add_royal_king(Color color) {
    const Square king = first_square(position_.men({color, kKing}));
    const SideMap& other = sides_[opponent(color)];
    const std::array<Bitboard, 6> from = origins(opponent(color), king);
    Bitboard checks = 0;
    for (const Kind kind : {kQueen, kRook, kBishop, kKnight, kPawn}) checks |= from[kind] & other.reached_by[kind];
    add(feature::kKingSquaresAttacked, 0, count(kSquareLines[king].king_steps & other.attacked));
    add(feature::kChecks, 0, count(checks));
  }

  void add_power_ups(Color color) {
    const Bitboard pawn_paths = squares_ahead(color, position_.men({color, kPawn}));
    for (const PowerUp power_up : kPowerUps) {
      for (const Square square : Squares(position_.board().power_ups[power_up])) {
        add_takers(color, power_up, square);
        add(feature::kPawnOnItsFile, power_up, 0, contains(pawn_paths, square));
      }
    }
  }

  void add_takers(Color color, PowerUp power_up, Square square) {
    const bool under_attack = contains(sides_[opponent(color)].attacked, square);
    const int at_once =
        under_attack ? feature::kTakesUnderAttack.at(power_up, 0) : feature::kTakesSafely.at(power_up, 0);
    const int later = feature::kTakesInTwoMoves.at(power_up, 0);
    std::array<Bitboard, 6> from = origins(color, square);
    from[kPawn] = pawn_advances(opponent(color), bit(square));
#pragma GCC unroll 6
    for (const Kind kind : kKinds) {
      const Bitboard reached = sides_[color].reached_by[kind];
      visit_(offset_ + (contains(reached, square) ? at_once : later) + kind,
             (reached & (from[kind] | bit(square))) != 0);
    }
  }

  const Position& position_;
  Visit& visit_;
  int offset_ = 0;
  std::array<SideMap, 2> sides_{};
  std::array<Bitboard, kSquares> attacks_;  // set only where a man other than a pawn stands
};

template <class Visit>
void for_each_feature(const Position& position, bool with_power_ups, Visit visit) {
  FeatureFinder<Visit>(position, visit).find(with_power_ups);
}

}  // namespace antibase
