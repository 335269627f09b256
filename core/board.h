// A board without its men: its holes, which are squares that no man may enter or slide over, and the power-ups that
// still lie on it. docs/rules.md defines both.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/bitboard.h"
#include "core/piece.h"
#include "core/symmetry.h"

namespace antibase::inline core {

enum PowerUp : std::uint8_t { kUpgrade, kDestroy, kSpawn };

inline constexpr std::array<PowerUp, 3> kPowerUps{kUpgrade, kDestroy, kSpawn};
inline constexpr std::string_view kPowerUpLetters = "UDS";

// A square where a spawned copy appears if it is empty, and the kind of man that the copy then is.
struct SpawnSite {
  Square square = kNoSquare;
  Kind kind = kKing;
};

// At most eight sites, in the order in which they are tried.
class SpawnSites {
 public:
  void add(SpawnSite site) { sites_[size_++] = site; }
  const SpawnSite* begin() const { return sites_.data(); }
  const SpawnSite* end() const { return sites_.data() + size_; }

 private:
  std::array<SpawnSite, 8> sites_{};
  int size_ = 0;
};

// A square has at most one hole or power-up. `power_ups` is indexed by PowerUp.
struct Board {
  Bitboard holes = 0;
  std::array<Bitboard, 3> power_ups{};

  constexpr Bitboard all_power_ups() const { return power_ups[kUpgrade] | power_ups[kDestroy] | power_ups[kSpawn]; }

  // The squares that a man may stand on: those with no hole and no power-up.
  constexpr Bitboard floor() const { return ~(holes | all_power_ups()); }

  // The squares on which a pawn promotes: those whose next square ahead is a hole or off the board.
  constexpr Bitboard promotion_squares(Color color) const { return ~(color == kWhite ? ~holes >> 8 : ~holes << 8); }

  constexpr Bitboard squares_for(Piece piece) const {
    if (piece.kind != kPawn) return floor();
    return floor() & ~promotion_squares(piece.color) & ~rank_squares(relative_rank(piece.color, 0));
  }

  constexpr std::optional<PowerUp> power_up_at(Square square) const {
    for (const PowerUp power_up : kPowerUps) {
      if (contains(power_ups[power_up], square)) return power_up;
    }
    return std::nullopt;
  }

  constexpr Board without_power_ups(Bitboard squares) const {
    return {holes, {power_ups[0] & ~squares, power_ups[1] & ~squares, power_ups[2] & ~squares}};
  }

  // Whether `later` is this board with some of its power-ups taken, or none.
  constexpr bool may_become(const Board& later) const { return later == without_power_ups(~later.all_power_ups()); }

  // Where the copy of a man that took the spawn on `square` may appear.
  SpawnSites spawn_sites(Piece piece, Square square) const;

  // The symmetries that keep the holes and power-ups in place. A spawn tries its sites in a fixed order, so a board
  // that has one has only the identity.
  SymmetrySet symmetries() const;

  // The symmetry that goes with exchanging the colours, if the exchange keeps the game the same.
  std::optional<Symmetry> color_swap(bool with_pawns) const;

  constexpr auto operator<=>(const Board&) const = default;
};

}  // namespace antibase::inline core
