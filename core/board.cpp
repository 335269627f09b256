#include "core/board.h"

#include <utility>

namespace antibase::inline core {

SpawnSites Board::spawn_sites(Piece piece, Square square) const {
  // The steps in files and ranks, in the order east, south-east, south, south-west, west, north-west, north,
  // north-east.
  constexpr std::array<std::pair<int, int>, 8> kOrder{
      {{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  SpawnSites sites;
  for (const auto& [east, north] : kOrder) {
    const int file = file_of(square) + east;
    const int rank = rank_of(square) + north;
    if (!on_board(file, rank) || !contains(floor(), square_at(file, rank))) continue;
    if (piece.kind == kPawn && relative_rank(piece.color, rank) == 0) continue;
    const Square site = square_at(file, rank);
    const bool promotes = piece.kind == kPawn && contains(promotion_squares(piece.color), site);
    sites.add({site, promotes ? kQueen : piece.kind});
  }
  return sites;
}

SymmetrySet Board::symmetries() const {
  SymmetrySet found = 1 << kIdentity;
  if (power_ups[kSpawn] != 0) return found;
  for (const Symmetry symmetry : Symmetries(kAllSymmetries)) {
    const auto keeps = [symmetry](Bitboard set) { return image_of_set(set, symmetry) == set; };
    if (keeps(holes) && keeps(power_ups[kUpgrade]) && keeps(power_ups[kDestroy])) found |= 1 << symmetry;
  }
  return found;
}

std::optional<Symmetry> Board::color_swap(bool with_pawns) const {
  if (!with_pawns) return kIdentity;
  const SymmetrySet kept = symmetries();
  for (const Symmetry flip : {kMirrorRanks, kMirrorRanks | kMirrorFiles}) {
    if (has_bit(kept, flip)) return flip;
  }
  return std::nullopt;
}

}  // namespace antibase::inline core
