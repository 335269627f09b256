// The cost network's inputs for a position, from the attacker's point of view. engine/evaluation/attack_info.h defines
// safe moves, offers and exposure. Every position has the same number of these features, so finding them needs no
// branch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "engine/prover/attack_map.h"
#include "probe/proofs/packed_position.h"

namespace antibase::engine {

struct CostFeatures {
  // The first layer has a row for each content of each square, and then kGroupRows rows for each group. Each side has
  // two groups for each lane of the AttackMap, and three more. All the groups come twice: once for the attacker to
  // move, and once for the defender.
  static constexpr int kSquareRows = 16 * kSquares;
  static constexpr int kGroupRows = 40;
  static constexpr int kGroups = 2 * ((2 * AttackMap::kLanes) + 3);
  static constexpr int kRows = kSquareRows + (2 * kGroups * kGroupRows);

  // A situation selects the output weights. It depends on the side to move, on whether that side must capture, and on
  // how many men are left.
  static constexpr int kPhases = 3;
  static constexpr int kSituations = 4 * kPhases;

  std::array<std::uint16_t, kGroups> rows;  // the active row of each group
  int situation;

  // The number of squares that the side to move can move to. It ignores en passant, castling and check.
  int mobility;

  static int square_row(Square square, unsigned content) { return static_cast<int>(kSquares * content) + square; }

  // The board's contents, flipped if need be so that the attacker is White.
  static probe::PackedPosition contents_of(const Position& position, Color attacker) {
    probe::PackedPosition contents = probe::PackedPosition::contents_of(position);
    if (attacker == kWhite) return contents;
    contents.planes[3] ^= position.men();
    for (Bitboard& plane : contents.planes) plane = mirror_ranks(plane);
    return contents;
  }

  void fill_in(const Position& position, const AttackMap& map, Color attacker) {
    const std::array moves{moves_of(position, map, kWhite), moves_of(position, map, kBlack)};
    const Color turn = position.turn();
    const int defends = turn == attacker ? 0 : 1;
#pragma GCC unroll 2
    for (const Color color : kColors) {
      const int first = color == attacker ? 0 : kGroups / 2;
      add_side(position, map, color, moves, first, kSquareRows + (((defends * kGroups) + first) * kGroupRows));
    }
    const Bitboard capturable = map.attacked_by(turn) & position.men(opponent(turn));
    const int men = count(position.men());
    situation = (((2 * defends) + (capturable != 0 ? 1 : 0)) * kPhases) + (men > 9 ? 1 : 0) + (men > 17 ? 1 : 0);
    mobility = count(capturable != 0 ? capturable : moves[turn][AttackMap::kAllMen]);
  }

 private:
  using Lanes = AttackMap::Lanes;

  static Lanes moves_of(const Position& position, const AttackMap& map, Color color) {
    Lanes moves;
    for (int lane = 0; lane < AttackMap::kLanes; ++lane) moves[lane] = map.attacks[color][lane] & map.empty;
    const Bitboard single = pawn_advances(color, position.men({color, kPawn})) & map.empty;
    const Bitboard pushes = single | (pawn_advances(color, single & rank_squares(relative_rank(color, 2))) & map.empty);
    const Lanes& attacks = map.attacks[color];
    const Bitboard of_pieces = attacks[kKing] | attacks[kQueen] | attacks[kRook] | attacks[kBishop] | attacks[kKnight];
    moves[kPawn] = pushes;
    moves[AttackMap::kAllMen] = (of_pieces & map.empty) | pushes;
    // The last lane has the moves after which no other man could capture back.
    moves[AttackMap::kAllMen + 1] =
        (of_pieces & map.empty & ~map.attacked_twice_by(color)) | (pushes & ~map.attacked_by(color));
    return moves;
  }

  void add_side(const Position& position, const AttackMap& map, Color color, const std::array<Lanes, 2>& moves,
                int first_group, int first_row) {
    const Color other = opponent(color);
    const Bitboard attacked = map.attacked_by(other);
    const Bitboard reached = moves[other][AttackMap::kAllMen];
    const Bitboard capturable = position.men(other);
    Lanes men;
    for (const Kind kind : kKinds) men[kind] = position.men({color, kind});
    men[AttackMap::kAllMen] = position.men(color) & ~map.attacked_by(color);
    men[AttackMap::kAllMen + 1] = position.men(color) & map.attacked_twice_by(other);

    const auto at_most = [](Bitboard set, std::uint64_t most) {
      return std::min<std::uint64_t>(std::popcount(set), most);
    };
    // Large counts share a bucket. The buckets are wider in the lanes where large counts are common.
    static constexpr Lanes kHalvings{0, 1, 1, 0, 0, 0, 2, 2};
    constexpr std::uint64_t kPair = std::uint64_t{2} * kGroupRows;
    static constexpr Lanes kLaneRows{0, kPair, 2 * kPair, 3 * kPair, 4 * kPair, 5 * kPair, 6 * kPair, 7 * kPair};
    const std::uint64_t first = first_row;
    Lanes pairs;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < AttackMap::kLanes; ++lane) {
      const auto bucket = [&](Bitboard set, std::uint64_t exact, std::uint64_t most) {
        const std::uint64_t number = std::popcount(set);
        const std::uint64_t shared = std::min(number, exact + (number >> (1 + kHalvings[lane])));
        return std::min(shared, most);
      };
      const Bitboard targets = moves[color][lane];
      const Bitboard attacks = map.attacks[color][lane];
      const std::uint64_t row = first + kLaneRows[lane];
      const std::uint64_t of_moves = row + (5 * bucket(targets & ~attacked, 3, 7)) + bucket(targets & attacked, 2, 4);
      const std::uint64_t of_captures = row + kGroupRows + (6 * bucket(attacks & reached, 3, 5)) +
                                        (2 * at_most(attacks & capturable, 2)) + at_most(men[lane] & attacked, 1);
      pairs[lane] = of_moves | (of_captures << 16);
    }
    std::array<std::uint32_t, AttackMap::kLanes> narrow;
    for (int lane = 0; lane < AttackMap::kLanes; ++lane) narrow[lane] = static_cast<std::uint32_t>(pairs[lane]);
    std::memcpy(&rows[first_group], narrow.data(), sizeof narrow);

    const Bitboard pawns = men[kPawn];
    const Bitboard other_paths = squares_ahead(other, position.men({other, kPawn}));
    const Bitboard passed = pawns & ~other_paths & ~pawn_attacks(other, other_paths);
    const auto lead = [color](Bitboard set) {
      return std::max(0, static_cast<int>(std::bit_width(color == kWhite ? set : mirror_ranks(set))) - 1) / 8;
    };
    const auto add = [&](int group, std::uint64_t row) {
      rows[first_group + group] = static_cast<std::uint16_t>(first_row + (group * kGroupRows) + row);
    };
    constexpr int kNext = 2 * AttackMap::kLanes;
    add(kNext, (4 * at_most(position.men(color) & ~pawns, 7)) + at_most(men[kKing], 1) +
                   (2 * at_most(men[kQueen] | men[kRook], 1)));
    add(kNext + 1, (4 * at_most(pawns, 8)) + at_most(pawn_advances(color, pawns) & ~map.empty, 3));
    add(kNext + 2, (std::uint64_t{5} * lead(passed)) + at_most(passed, 4));
  }
};

}  // namespace antibase::engine
