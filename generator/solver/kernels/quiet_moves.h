// The central operation of the ply loop: finding the positions that have a quiet move into a set. For an inner man that
// is a shift or a Kogge-Stone fill. For an outer man it is a masked OR of a neighbouring slab. A pass counts as one
// more quiet move.
#pragma once

#include <atomic>

#include "generator/solver/kernels/side_sweep.h"
#include "generator/solver/kernels/slab_moves.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// For dtz, most captures count on ply 1. These "early captures" have no records: seeding puts them straight into the
// planes. So ply 2 must look at every slab, and read its whole planes.
ANTIBASE_INLINE bool follows_early_captures(const Sweep& sweep) {
  return sweep.ply == 2 && sweep.context.metric == probe::Metric::kDtz;
}

// The quiet moves of one side. They lead to the other side's sets.
class QuietMoves {
 public:
  QuietMoves(const Sweep& sweep, Color mover)
      : moves_(*sweep.context.index, mover),
        own_(sweep, mover),
        other_(sweep, opponent(mover)),
        ply_(sweep.ply),
        follows_early_captures_(follows_early_captures(sweep)) {}

  // Sets `movers` to the positions with a move to one that was lost on the ply before. It may also include some with a
  // move to an earlier loss, but those are already won.
  void find_moves_to_losses(Slab& movers, SlabId slab) const {
    const Bitboard blockers = moves_.blockers_of(slab);
    fill(movers, 0);
    if (follows_early_captures_) {
      Slab scratch;
      moves_.for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
        add_unblocked(movers, transformed(other_.lost(link.slab()), link, scratch), crossed);
        return true;
      });
      add_inner_moves(movers, slab, other_.lost(slab), blockers);
      return;
    }
    // Prefetch all the neighbours' records before reading the first.
    std::array<Neighbour, kMostOuterMoves> neighbours;
    std::size_t found = 0;
    moves_.for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
      const FrontierLosses& frontier = other_.frontier(link.slab(), ply_);
      neighbours[found] = {&frontier, crossed, link.symmetry()};
      found += frontier.for_ply == ply_ ? 1 : 0;
      return true;
    });
    for (const Neighbour& neighbour : std::span(neighbours).first(found)) {
      prefetch(neighbour.frontier->first);
      prefetch(neighbour.frontier->second);
    }
    Slab losses;
    if (const FrontierLosses& frontier = other_.frontier(slab, ply_);
        frontier.for_ply == ply_ && has_inner_moves(slab)) {
      fill(losses, 0);
      add_frontier(losses, frontier, 0);
      add_inner_moves(movers, slab, losses, blockers);
    }
    for (const Neighbour& neighbour : std::span(neighbours).first(found)) {
      if (neighbour.symmetry == kIdentity) {
        add_frontier(movers, *neighbour.frontier, neighbour.crossed);
        continue;
      }
      fill(losses, 0);
      add_frontier(losses, *neighbour.frontier, 0);
      assign_preimage(losses, losses, neighbour.symmetry);
      add_unblocked(movers, losses, neighbour.crossed);
    }
  }

  // Keeps the positions whose quiet moves all lead to wins for the other side. Returns whether there are any.
  bool keep_without_escape(Slab& positions, SlabId slab) const {
    const Bitboard blockers = moves_.blockers_of(slab);
    Slab scratch;
    if (has_inner_moves(slab)) {
      const Slab& won = settled_wins(slab, scratch);
      assign(scratch, [&](int k) { return ~at(won, k); });
      Slab escaping;
      fill(escaping, 0);
      add_inner_moves(escaping, slab, scratch, blockers, &positions);
      if (!remove(positions, escaping)) return false;
    }
    return moves_.for_each_outer_move(slab, blockers, [&](SlabLink link, Bitboard crossed) {
      const Slab& won = transformed(settled_wins(link.slab(), scratch), link, scratch);
      if (crossed == 0) return keep(positions, won);
      return assign(positions, [&](int k) { return at(positions, k) & (at(won, k) | blocked(crossed, k)); });
    });
  }

  // These two wake each slab of this side that has a quiet move into the other side's `slab`.
  void wake_predecessors_of_wins(SlabId slab) const {
    wake_predecessors(slab, [](SlabAgenda& agenda) -> std::uint8_t& { return agenda.may_lose; });
  }
  void wake_predecessors_of_losses(SlabId slab) const {
    const int parity = (ply_ + 1) % 2;
    wake_predecessors(slab, [parity](SlabAgenda& agenda) -> std::uint8_t& { return agenda.may_win[parity]; });
  }

 private:
  struct Neighbour {
    const FrontierLosses* frontier;
    Bitboard crossed;
    Symmetry symmetry;
  };

  // A queen has at most 27 moves. The one extra entry is for the store that find_moves_to_losses makes before it knows
  // whether to keep it.
  static constexpr std::size_t kMostOuterMoves = (std::size_t{probe::kMostMen - 2} * 27) + 1;

  template <class Flag>
  ANTIBASE_INLINE void wake_predecessors(SlabId slab, const Flag& flag_of) const {
    const auto wake = [&](SlabId origin) {
      // Most flags are already set, and a store would take the cache line away from the other cores.
      const std::atomic_ref raised(flag_of(own_.agenda(origin)));
      if (raised.load(std::memory_order_relaxed) == 0) raised.store(1, std::memory_order_relaxed);
    };
    wake(slab);
    moves_.for_each_outer_move(slab, moves_.blockers_of(slab), [&](SlabLink link, Bitboard /*crossed*/) {
      wake(link.slab());
      return true;
    });
  }

  ANTIBASE_INLINE static void add_frontier(Slab& positions, const FrontierLosses& frontier, Bitboard crossed) {
    add_recorded(positions, *frontier.first, crossed);
    if (frontier.second != nullptr) add_recorded(positions, *frontier.second, crossed);
  }

  // The other side's wins of earlier plies. On ply 1 that excludes the early captures, which are in the plane already.
  ANTIBASE_INLINE const Slab& settled_wins(SlabId slab, Slab& scratch) const {
    const Slab& won = other_.won(slab);
    if (ply_ > 1) return won;
    assign(scratch, [&](int k) { return at(won, k) & ~at(other_.forced(slab), k); });
    return scratch;
  }

  bool has_inner_moves(SlabId slab) const { return moves_.has_inner_pieces() || own_.stage(slab).passing != nullptr; }

  void add_inner_moves(Slab& movers, SlabId slab, const Slab& targets, Bitboard blockers,
                       const Slab* wanted = nullptr) const {
    moves_.add_inner_moves(movers, targets, blockers, wanted);
    if (const Slab* const passing = own_.stage(slab).passing) {
      assign(movers, [&](int k) { return at(movers, k) | (at(*passing, k) & at(targets, k)); });
    }
  }

  const SlabMoves moves_;
  const SideSweep own_;
  const SideSweep other_;
  Ply ply_;
  bool follows_early_captures_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
