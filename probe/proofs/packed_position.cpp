#include "probe/proofs/packed_position.h"

#include "core/input_error.h"

namespace antibase::probe {
namespace {

constexpr std::array<Square, 4> kCorners{square_at(0, 0), square_at(7, 0), square_at(0, 7), square_at(7, 7)};
constexpr int kCastlingShift = 1;
constexpr int kEnPassantShift = 5;

}  // namespace

PackedPosition PackedPosition::of(const Position& position) {
  PackedPosition packed = contents_of(position);
  unsigned rights = position.turn();
  for (unsigned corner = 0; corner < kCorners.size(); ++corner) {
    if (contains(position.castling_rooks(), kCorners[corner])) rights |= 1U << (kCastlingShift + corner);
  }
  if (position.en_passant() != kNoSquare) rights |= (file_of(position.en_passant()) + 1U) << kEnPassantShift;
  packed.rights = static_cast<std::uint16_t>(rights);
  return packed;
}

Position PackedPosition::unpacked(const Rules& rules, Bitboard holes) const {
  Setup setup{.board = {.holes = holes}, .turn = static_cast<Color>(rights & 1)};
  for (const Square square : Squares(differences({}))) {
    const unsigned found = content(square);
    if (const auto power_up = std::ranges::find(kPowerUpContents, found) - kPowerUpContents.begin();
        power_up < std::ssize(kPowerUps)) {
      setup.board.power_ups[power_up] |= bit(square);
    } else {
      setup.put({static_cast<Color>(found / kBlackContent), kKinds[(found % kBlackContent) - 1]}, square);
    }
  }
  for (const int corner : Bits((rights >> kCastlingShift) & 15)) setup.castling_rooks |= bit(kCorners[corner]);
  if (const int file = (rights >> kEnPassantShift) - 1; file >= 0) {
    setup.en_passant = square_at(file & 7, relative_rank(setup.turn, 5));
  }
  const Position position(rules, setup);
  if (of(position) != *this) throw InputError("it has a right that cannot be used");
  return position;
}

void PackedPosition::set_content(Square square, unsigned content) {
  for (unsigned plane = 0; plane < planes.size(); ++plane) {
    planes[plane] = (planes[plane] & ~bit(square)) | (Bitboard{(content >> plane) & 1} << square);
  }
}

}  // namespace antibase::probe
