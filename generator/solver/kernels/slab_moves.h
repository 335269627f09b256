// The moves of one side that stay in its table, a slab at a time.
#pragma once

#include "core/attacks.h"
#include "generator/solver/kernels/inner_moves.h"
#include "generator/solver/kernels/slab_symmetry.h"
#include "generator/solver/slab_index.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The positions in which an inner man stands on one of these squares.
ANTIBASE_INLINE RankVector blocked(Bitboard crossed, int k) { return rows_on(crossed, k) | broadcast(crossed); }

ANTIBASE_INLINE void add_unblocked(Slab& movers, const Slab& targets, Bitboard crossed) {
  if (crossed == 0) {
    add(movers, targets);
    return;
  }
  assign(movers, [&](int k) { return at(movers, k) | (at(targets, k) & ~blocked(crossed, k)); });
}

// Transforms a set of the slab that `link` leads to into the coordinates of the slab that the link starts from. Returns
// `stored` itself or `scratch`.
ANTIBASE_INLINE const Slab& transformed(const Slab& stored, SlabLink link, Slab& scratch) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no slab is a temporary
  if (link.symmetry() == kIdentity) return stored;
  assign_preimage(scratch, stored, link.symmetry());
  return scratch;
}

class SlabMoves {
 public:
  SlabMoves(const SlabIndex& index, Color mover)
      : index_(index), numbering_(index.numbering()), mover_(mover), holes_(numbering_.table().board.holes) {
    for (int axis = 0; axis < numbering_.men(); ++axis) {
      const Piece piece = numbering_.piece(axis);
      if (piece.color != mover) continue;
      if (piece.kind == kPawn) pawn_axes_ |= bit_at(axis);
      if (piece.kind != kPawn && axis < numbering_.outer_men()) outer_axes_ |= bit_at(axis);
      if (axis == numbering_.row_axis()) row_kind_ = piece.kind;
      if (axis == numbering_.lane_axis()) lane_kind_ = piece.kind;
    }
  }

  bool has_inner_pieces() const { return row_kind_ != kPawn || lane_kind_ != kPawn; }

  Bitboard blockers_of(SlabId slab) const {
    Bitboard blockers = holes_;
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) blockers |= bit(index_.squares(slab)[axis]);
    return blockers;
  }

  // Calls visit(link, squares crossed) for each move of an outer piece, and stops if it returns false. Returns whether
  // every move was visited.
  template <class Visit>
  ANTIBASE_INLINE bool for_each_outer_move(SlabId slab, Bitboard blockers, const Visit& visit) const {
    const probe::AxisSquares& squares = index_.squares(slab);
    const std::uint32_t key = index_.key(squares);
    for (const int axis : Bits(outer_axes_)) {
      const Square from = squares[axis];
      const Piece piece = numbering_.piece(axis);
      const std::uint32_t others = key - index_.key_term(axis, from);
      for (const Square to : Squares(core::attacks(piece, from, blockers) & numbering_.domain(axis) & ~blockers)) {
        if (!visit(index_.link(others + index_.key_term(axis, to)), slides(piece.kind) ? between(from, to) : 0))
          return false;
      }
    }
    return true;
  }

  // Adds to `movers` the positions from which an inner piece has a move into `targets`. If `wanted` is given, positions
  // outside it may be left out.
  void add_inner_moves(Slab& movers, const Slab& targets, Bitboard blockers, const Slab* wanted = nullptr) const {
    add_row_moves(movers, row_kind_, targets, blockers);
    add_lane_moves(movers, lane_kind_, targets, blockers, wanted != nullptr ? *wanted : targets);
  }

  // Sets `offers` to the positions in which a piece's move or a pawn's single step leaves the other side with only
  // losing captures. losses_of(slab, scratch) must give those positions of the other side. The result may also include
  // positions that have a capture or are illegal.
  template <class Losses>
  void find_offers(Slab& offers, SlabId slab, const Losses& losses_of) const {
    Slab scratch;
    add_inner_pawn_steps(offers, assign_offers_of_pieces(offers, slab, losses_of, scratch));
    for (const int axis : Bits(pawn_axes_ & (bit_at(numbering_.outer_men()) - 1))) {
      probe::AxisSquares squares = index_.squares(slab);
      squares[axis] = squares[axis] + pawn_step(mover_);
      if (!contains(numbering_.domain(axis) & ~blockers_of(slab), squares[axis])) continue;
      const SlabLink link = index_.link(index_.key(squares));
      add(offers, transformed(losses_of(link.slab(), scratch), link, scratch));
    }
  }

  // The same, without the pawns' steps.
  template <class Losses>
  void find_offers_of_pieces(Slab& offers, SlabId slab, const Losses& losses_of) const {
    Slab scratch;
    assign_offers_of_pieces(offers, slab, losses_of, scratch);
  }

 private:
  // Returns the losses of the slab itself, which may be in `scratch`.
  template <class Losses>
  ANTIBASE_INLINE const Slab& assign_offers_of_pieces(Slab& offers, SlabId slab, const Losses& losses_of,
                                                      Slab& scratch) const {
    const Bitboard blockers = blockers_of(slab);
    fill(offers, 0);
    for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
      add_unblocked(offers, transformed(losses_of(link.slab(), scratch), link, scratch), crossed);
      return true;
    });
    const Slab& losses = losses_of(slab, scratch);
    add_inner_moves(offers, losses, blockers);
    return losses;
  }

  void add_inner_pawn_steps(Slab& movers, const Slab& targets) const {
    if (has_bit(pawn_axes_, numbering_.row_axis())) {
      const int ahead = mover_ == kWhite ? 1 : -1;
      for (int k = 1; k < 7; ++k) set(movers, k, at(movers, k) | at(targets, k + ahead));
    }
    if (has_bit(pawn_axes_, numbering_.lane_axis()))
      assign(movers,
             [&](int k) { return at(movers, k) | (mover_ == kWhite ? at(targets, k) >> 8 : at(targets, k) << 8); });
  }

  const SlabIndex& index_;
  const probe::Numbering& numbering_;
  Color mover_;
  Bitboard holes_;
  std::uint64_t pawn_axes_ = 0;

  // The men who have quiet moves. An inner man who has none, such as one of the other side, is recorded as a pawn.
  std::uint64_t outer_axes_ = 0;
  Kind row_kind_ = kPawn;
  Kind lane_kind_ = kPawn;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
