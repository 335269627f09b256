// The one operation of the ply loop: the positions with a quiet move into a set.
#pragma once

#include <atomic>

#include "generator/solver/kernels/slab_moves.h"
#include "generator/solver/solver_state.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// The quiet moves of one side. They lead to the other side's sets.
class QuietMoves {
 public:
  QuietMoves(const Sweep& sweep, Color mover)
      : moves_(*sweep.context.index, mover),
        own_(sweep.sides[mover]),
        other_(sweep.sides[opponent(mover)]),
        ply_(sweep.ply) {}

  // Sets `movers` to the positions with a move to one that was lost on the ply before.
  // Some with a move to an earlier loss come too, but those are won already.
  void find_moves_to_losses(Slab& movers, SlabId slab) const {
    const auto is_fresh = [&](SlabId target) { return ply_ <= 2 || other_.agenda[target].last_loss + 1 == ply_; };
    const Bitboard blockers = moves_.blockers_of(slab);
    Slab scratch;
    fill(movers, 0);
    moves_.for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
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
    const Bitboard blockers = moves_.blockers_of(slab);
    Slab scratch;
    if (moves_.has_inner_pieces() || own_.sets[slab].passing != nullptr) {
      const Slab& won = settled(other_.values.won(slab), slab, scratch);
      assign(scratch, [&](int k) { return ~at(won, k); });
      Slab escaping;
      fill(escaping, 0);
      add_inner_moves(escaping, slab, scratch, blockers);
      if (!remove(positions, escaping)) return false;
    }
    return moves_.for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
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
    moves_.for_each_outer_move(slab, moves_.blockers_of(slab), [&](SlabLink link, Bitboard /*crossed*/) {
      wake(link.slab());
      return true;
    });
  }

 private:
  // Captures that fall on ply 1 are in the planes from the start, so that ply and the one before must look past them.
  ANTIBASE_INLINE const Slab& settled(const Slab& plane, SlabId slab, Slab& scratch) const {
    if (ply_ > 1) return plane;  // NOLINT(bugprone-return-const-ref-from-parameter): no slab is a temporary
    const Slab& forced = *other_.sets[slab].forced;
    assign(scratch, [&](int k) { return at(plane, k) & ~at(forced, k); });
    return scratch;
  }

  void add_inner_moves(Slab& movers, SlabId slab, const Slab& targets, Bitboard blockers) const {
    moves_.add_inner_moves(movers, targets, blockers);
    if (const Slab* const passing = own_.sets[slab].passing) {
      assign(movers, [&](int k) { return at(movers, k) | (at(*passing, k) & at(targets, k)); });
    }
  }

  const SlabMoves moves_;
  SideState& own_;
  const SideState& other_;
  Ply ply_;
};

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
