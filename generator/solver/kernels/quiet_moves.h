// The one operation of the ply loop: the positions with a quiet move into a set.
#pragma once

#include <atomic>

#include "core/attacks.h"
#include "generator/solver/kernels/inner_moves.h"
#include "generator/solver/kernels/slab_symmetry.h"
#include "generator/solver/solver_state.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// The quiet moves of one side. They lead to the other side's sets.
class QuietMoves {
 public:
  QuietMoves(const Sweep& sweep, Color mover)
      : index_(*sweep.context.index),
        numbering_(index_.numbering()),
        own_(sweep.sides[mover]),
        other_(sweep.sides[opponent(mover)]),

        holes_(numbering_.table().board.holes),
        floor_(numbering_.table().board.floor()),
        ply_(sweep.ply) {
    for (int axis = 0; axis < numbering_.men(); ++axis) {
      const Piece piece = numbering_.piece(axis);
      if (piece.color != mover || piece.kind == kPawn) continue;
      if (axis < numbering_.outer_men()) outer_axes_ |= bit_at(axis);
      if (axis == numbering_.row_axis()) row_kind_ = piece.kind;
      if (axis == numbering_.lane_axis()) lane_kind_ = piece.kind;
    }
  }

  // Sets `movers` to the positions with a move to one that was lost on the ply before.
  // Some with a move to an earlier loss come too, but those are won already.
  void find_moves_to_losses(Slab& movers, SlabId slab) const {
    const auto is_fresh = [&](SlabId target) { return ply_ <= 2 || other_.agenda[target].last_loss + 1 == ply_; };
    const Bitboard blockers = blockers_of(slab);
    Slab scratch;
    fill(movers, 0);
    for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
      if (!is_fresh(link.slab())) return true;
      const Slab& lost = turned(settled(other_.values.lost(link.slab()), link.slab(), scratch), link, scratch);
      if (crossed == 0) {
        add(movers, lost);
      } else {
        assign(movers, [&](int k) { return at(movers, k) | (at(lost, k) & ~blocked(crossed, k)); });
      }
      return true;
    });
    if (is_fresh(slab)) add_inner_moves(movers, slab, settled(other_.values.lost(slab), slab, scratch), blockers);
  }

  // Keeps the positions whose quiet moves all lead to wins for the other side. Returns whether there are any.
  bool keep_cornered(Slab& positions, SlabId slab) const {
    const Bitboard blockers = blockers_of(slab);
    Slab scratch;
    if (row_kind_ != kPawn || lane_kind_ != kPawn || own_.sets[slab].passing != nullptr) {
      const Slab& won = settled(other_.values.won(slab), slab, scratch);
      assign(scratch, [&](int k) { return ~at(won, k); });
      Slab escaping;
      fill(escaping, 0);
      add_inner_moves(escaping, slab, scratch, blockers);
      if (!remove(positions, escaping)) return false;
    }
    return for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
      const Slab& won = turned(settled(other_.values.won(link.slab()), link.slab(), scratch), link, scratch);
      if (crossed == 0) return keep(positions, won);
      return assign(positions, [&](int k) { return at(positions, k) & (at(won, k) | blocked(crossed, k)); });
    });
  }

  // Raises a flag on each slab of this side that has a quiet move into the other side's `slab`.
  void wake_origins(SlabId slab, std::uint8_t SlabAgenda::* flag) const {
    const auto wake = [&](SlabId origin) {
      // Most flags are up already, and a store would take the cache line from the other cores.
      const std::atomic_ref raised(own_.agenda[origin].*flag);
      if (raised.load(std::memory_order_relaxed) == 0) raised.store(1, std::memory_order_relaxed);
    };
    wake(slab);
    for_each_outer_move(slab, blockers_of(slab), [&](SlabLink link, Bitboard /*crossed*/) {
      wake(link.slab());
      return true;
    });
  }

 private:
  static RankVector blocked(Bitboard crossed, int k) { return rows_on(crossed, k) | repeated(crossed); }

  Bitboard blockers_of(SlabId slab) const {
    Bitboard blockers = holes_;
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) blockers |= bit(index_.squares(slab)[axis]);
    return blockers;
  }

  // Calls visit(link, squares crossed) until it returns false, and returns whether it never did.
  template <class Visit>
  ANTIBASE_INLINE bool for_each_outer_move(SlabId slab, Bitboard blockers, const Visit& visit) const {
    const AxisSquares& squares = index_.squares(slab);
    const std::uint32_t key = index_.key(squares);
    for (const int axis : Bits(outer_axes_)) {
      const Square from = squares[axis];
      const Piece piece = numbering_.piece(axis);
      const std::uint32_t others = key - index_.key_term(axis, from);
      for (const Square to : Squares(antibase::attacks(piece, from, blockers) & floor_ & ~blockers)) {
        if (!visit(index_.link(others + index_.key_term(axis, to)), slides(piece.kind) ? between(from, to) : 0))
          return false;
      }
    }
    return true;
  }

  // Captures that fall on ply 1 are in the planes from the start, so that ply and the one before must look past them.
  ANTIBASE_INLINE const Slab& settled(const Slab& plane, SlabId slab, Slab& scratch) const {
    if (ply_ > 1) return plane;  // NOLINT(bugprone-return-const-ref-from-parameter): no slab is a temporary
    const Slab& forced = *other_.sets[slab].forced;
    assign(scratch, [&](int k) { return at(plane, k) & ~at(forced, k); });
    return scratch;
  }

  ANTIBASE_INLINE static const Slab& turned(const Slab& stored, SlabLink link, Slab& scratch) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no slab is a temporary
    if (link.symmetry() == kIdentity) return stored;
    assign_preimage(scratch, stored, link.symmetry());
    return scratch;
  }

  void add_inner_moves(Slab& movers, SlabId slab, const Slab& targets, Bitboard blockers) const {
    add_row_moves(movers, row_kind_, targets, blockers);
    add_lane_moves(movers, lane_kind_, targets, blockers);
    if (const Slab* const passing = own_.sets[slab].passing) {
      assign(movers, [&](int k) { return at(movers, k) | (at(*passing, k) & at(targets, k)); });
    }
  }

  const SlabIndex& index_;
  const Numbering& numbering_;
  SideState& own_;
  const SideState& other_;

  Bitboard holes_;
  Bitboard floor_;
  Ply ply_;

  // The men that have quiet moves. An inner man that has none counts as a pawn.
  std::uint64_t outer_axes_ = 0;
  Kind row_kind_ = kPawn;
  Kind lane_kind_ = kPawn;
};

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
