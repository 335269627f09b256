// The two passes of a ply in the slab solver.
//
// settle_losses finds the positions whose quiet moves all lead to the other side's wins, once their last losing exit is
// due. settle_wins finds those with a quiet move to a loss of the ply before, or with a winning exit that is due. The
// first reads only wins and writes only losses, and the second does the reverse, so threads need no locks.
//
// A slab that changes wakes the slabs that have a move into it. The others are skipped, which makes the long tail of
// plies cheap.
#pragma once

#include <utility>

#include "generator/solver/kernels/quiet_moves.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The slabs for which a pass has work. They are far apart in memory, so each is prefetched while the one before it is
// handled.
class WorkList {
 public:
  void add_if(bool has_work, SlabId slab, bool woken) {
    entries_[size_] = {slab, woken};
    size_ += has_work ? 1 : 0;
  }

  bool empty() const { return size_ == 0; }

  template <class Prefetch, class Visit>
  ANTIBASE_INLINE void for_each(const Prefetch& prefetch_for, const Visit& visit) const {
    for (std::size_t place = 0; place < size_; ++place) {
      if (place + 1 < size_) prefetch_for(entries_[place + 1].slab, entries_[place + 1].woken);
      visit(entries_[place].slab, entries_[place].woken);
    }
  }

 private:
  struct Entry {
    SlabId slab;
    bool woken;
  };

  std::array<Entry, kMostSlabsOfPart + 1> entries_;
  std::size_t size_ = 0;
};

ANTIBASE_INLINE bool take_flag(std::uint8_t& flag) {
  if (flag == 0) return false;
  flag = 0;
  return true;
}

// Settles one slab's losses of this ply, and returns whether there are any. A position whose best capture is due to
// lose is lost at once. One whose losing exit is not a capture only stops being held, and is lost once all its quiet
// moves lose too.
inline bool find_losses(const Sweep& sweep, const SideSweep& side, const QuietMoves& moves, SlabId slab, bool woken) {
  SlabStage& stage = side.stage(slab);
  SlabAgenda& agenda = side.agenda(slab);
  bool found = false;
  Slab losses;
  for (; agenda.next_loss == sweep.ply; agenda.next_loss = first_ply_of(stage.scheduled_losses)) {
    Record& due = *std::exchange(stage.scheduled_losses, stage.scheduled_losses->next);
    if (due.is_of_captures) {
      due.next = std::exchange(stage.settled.losses, &due);
      side.add_to_frontier(slab, due);
      found = true;
    } else {
      assign_recorded(losses, due);
      side.remove_from(stage.held, losses);
      woken = true;
    }
  }
  if (!woken || agenda.is_closed) return found;
  const Slab& held = or_empty(stage.held);
  if (stage.open != nullptr) {
    agenda.is_safe = !assign(losses, [&](int k) { return at(*stage.open, k) & ~at(held, k); });
  } else {
    const Slab& won = side.won(slab);
    const Slab& lost = side.lost(slab);
    const Slab& forced = side.forced(slab);
    agenda.is_closed = !assign(losses, [&](int k) { return ~(at(won, k) | at(lost, k) | at(forced, k)); });
    agenda.is_safe = !remove(losses, held);
  }
  if (agenda.is_safe || !moves.keep_without_escape(losses, slab)) return found;
  prefetch(side.lost(slab));
  side.settle_losses(slab, losses, sweep.ply);
  if (!follows_early_captures(sweep)) add(side.lost(slab), losses);
  return true;
}

// For dtz, the wins of ply 2 are found from the whole lost planes, so the losses of ply 2 must not be in them yet. This
// adds those losses at the start of ply 3.
inline void add_losses_held_back(const Sweep& sweep, const SideSweep& side) {
  if (sweep.ply != 3 || sweep.context.metric != probe::Metric::kDtz) return;
  for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
    if (const FrontierLosses& frontier = side.frontier(slab, sweep.ply); frontier.for_ply == sweep.ply)
      add_recorded(side.lost(slab), *frontier.first);
  }
}

ANTIBASE_INLINE void prefetch_for_losses(const Sweep& sweep, const SideSweep& side, const SideSweep& other, SlabId slab,
                                         bool woken) {
  const SlabStage& stage = side.stage(slab);
  prefetch_line(&side.frontier(slab, sweep.ply + 1));
  if (side.agenda(slab).next_loss == sweep.ply) prefetch(stage.scheduled_losses);
  if (!woken) return;
  prefetch(other.won(slab));
  if (stage.held != nullptr) prefetch(*stage.held);
  if (stage.open != nullptr) {
    prefetch(*stage.open);
  } else {
    for (const Slab* const set : {&side.won(slab), &side.lost(slab), &side.forced(slab)}) prefetch(*set);
  }
}

inline SweepResult settle_losses(const Sweep& sweep) {
  SweepResult result;
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    add_losses_held_back(sweep, side);
    WorkList work_list;
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabAgenda& agenda = side.agenda(slab);
      const bool woken = (take_flag(agenda.may_lose) || follows_early_captures(sweep)) && !agenda.is_safe;
      work_list.add_if(woken || agenda.next_loss == sweep.ply, slab, woken);
    }
    if (work_list.empty()) continue;
    const SideSweep other(sweep, opponent(turn));
    const QuietMoves moves(sweep, turn);
    const QuietMoves replies(sweep, opponent(turn));
    work_list.for_each([&](SlabId slab, bool woken) { prefetch_for_losses(sweep, side, other, slab, woken); },
                       [&](SlabId slab, bool woken) {
                         if (!find_losses(sweep, side, moves, slab, woken)) return;
                         result.settled_any = true;
                         replies.wake_predecessors_of_losses(slab);
                       });
  }
  return result;
}

inline bool find_wins(const Sweep& sweep, const SideSweep& side, const QuietMoves& moves, SlabId slab, bool woken) {
  SlabStage& stage = side.stage(slab);
  SlabAgenda& agenda = side.agenda(slab);
  Slab wins;
  if (woken) {
    moves.find_moves_to_losses(wins, slab);
    const bool found = stage.open != nullptr ? keep(wins, *stage.open) : remove(wins, side.forced(slab));
    if (!found && agenda.next_win != sweep.ply) return false;
  } else {
    fill(wins, 0);
  }
  if (agenda.next_win == sweep.ply) {
    add_recorded(wins, *std::exchange(stage.scheduled_wins, stage.scheduled_wins->next));
    agenda.next_win = first_ply_of(stage.scheduled_wins);
  }
  if (!remove(wins, side.won(slab))) return false;
  side.settle_wins(slab, wins, sweep.ply);
  return true;
}

inline SweepResult settle_wins(const Sweep& sweep) {
  SweepResult result;
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    WorkList work_list;
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabAgenda& agenda = side.agenda(slab);
      const bool woken =
          (take_flag(agenda.may_win[sweep.ply % 2]) || follows_early_captures(sweep)) && !agenda.is_closed;
      const bool due = agenda.next_win == sweep.ply;
      work_list.add_if(woken || due, slab, woken);
      result.next_due_ply = std::min({result.next_due_ply, agenda.next_loss, due ? kNever : agenda.next_win});
    }
    if (work_list.empty()) continue;
    const QuietMoves moves(sweep, turn);
    const QuietMoves replies(sweep, opponent(turn));
    work_list.for_each(
        [&](SlabId slab, bool woken) {
          if (side.agenda(slab).next_win == sweep.ply) prefetch(side.stage(slab).scheduled_wins);
          prefetch(side.won(slab));
          if (side.stage(slab).open != nullptr) {
            prefetch(*side.stage(slab).open);
            return;
          }
          if (woken) prefetch(side.forced(slab));
        },
        [&](SlabId slab, bool woken) {
          if (find_wins(sweep, side, moves, slab, woken)) {
            result.settled_any = true;
            replies.wake_predecessors_of_wins(slab);
          }
          result.next_due_ply = std::min(result.next_due_ply, side.agenda(slab).next_win);
        });
  }
  return result;
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
