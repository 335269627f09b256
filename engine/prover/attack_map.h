// The squares that each kind of man attacks, for the prover's network and move selection. They are found for all men at
// once, without branches, in loops that the compiler vectorises. No proof depends on them.
#pragma once

#include <array>

#include "core/position.h"

namespace antibase::engine {

struct AttackMap {
  // There is a lane for each kind, then one for all men, and then one for the squares that are attacked twice.
  static constexpr int kAllMen = 6;
  static constexpr int kLanes = 8;
  using Lanes = std::array<Bitboard, kLanes>;

  // Indexed by colour.
  alignas(64) std::array<Lanes, 2> attacks;
  Bitboard empty;

  Bitboard attacked_by(Color color) const { return attacks[color][kAllMen]; }

  // The squares that are attacked by at least two men, or along two lines.
  Bitboard attacked_twice_by(Color color) const { return attacks[color][kAllMen + 1]; }

  void fill_in(const Position& position) {
    empty = ~position.blockers();
    // The king, queens, rooks and bishops of White, and then of Black.
    Lanes men;
    for (int lane = 0; lane < kLanes; ++lane) men[lane] = position.men({kColors[lane / 4], kKinds[lane % 4]});
    Lanes once{};
    Lanes twice{};
    add_rays<8, 0>(men, once, twice);
    add_rays<-8, 0>(men, once, twice);
    add_rays<1, kFileA>(men, once, twice);
    add_rays<-1, kFileH>(men, once, twice);
    add_rays<9, kFileA>(men, once, twice);
    add_rays<-9, kFileH>(men, once, twice);
    add_rays<7, kFileH>(men, once, twice);
    add_rays<-7, kFileA>(men, once, twice);
    for (const Color color : kColors) {
      Lanes& side = attacks[color];
      Bitboard all = side[kKnight] = knight_jumps(position.men({color, kKnight}));
      side[kPawn] = pawn_attacks(color, position.men({color, kPawn}));
      Bitboard again = all & side[kPawn];
      all |= side[kPawn];
      for (int kind = 0; kind < 4; ++kind) {
        side[kind] = once[(4 * color) + kind];
        again |= (all & side[kind]) | twice[(4 * color) + kind];
        all |= side[kind];
      }
      side[kAllMen] = all;
      side[kAllMen + 1] = again;
    }
  }

 private:
  static constexpr Bitboard kFileH = kFileA << 7;

  template <int kStep>
  static constexpr Bitboard shifted(Bitboard set) {
    if constexpr (kStep > 0)
      return set << kStep;
    else
      return set >> -kStep;
  }

  // Adds the attacks in one direction, by a Kogge-Stone fill. A step that lands on `kWrapped` has wrapped around the
  // side of the board.
  template <int kStep, Bitboard kWrapped>
  void add_rays(const Lanes& men, Lanes& once, Lanes& twice) const {
    constexpr Bitboard kAll = kAllSquares;
    constexpr Bitboard kStraight = kStep % 8 == 0 || kStep * kStep == 1 ? kAll : 0;
    static constexpr Lanes kGoesThisWay{kAll, kAll, kStraight, ~kStraight, kAll, kAll, kStraight, ~kStraight};
    static constexpr Lanes kSlides{0, kAll, kAll, kAll, 0, kAll, kAll, kAll};
    const Bitboard one = empty & ~kWrapped;
    const Bitboard two = one & shifted<kStep>(one);
    const Bitboard four = two & shifted<2 * kStep>(two);
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane) {
      const Bitboard starts = men[lane] & kGoesThisWay[lane];
      Bitboard ray = starts & kSlides[lane];
      ray |= one & shifted<kStep>(ray);
      ray |= two & shifted<2 * kStep>(ray);
      ray |= four & shifted<4 * kStep>(ray);
      ray = shifted<kStep>(ray | starts) & ~kWrapped;
      twice[lane] |= once[lane] & ray;
      once[lane] |= ray;
    }
  }
};

}  // namespace antibase::engine
