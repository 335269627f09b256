// The two passes of a ply. The first reads only wins and writes only losses, and the second does the reverse, so a slab
// is written by one thread while others read what they need.
#pragma once

#include "generator/solver/kernels/quiet_moves.h"
#include "generator/solver/kernels/side_sweep.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// Lowers the flag and tells whether it was raised. On ply 2 every slab has the captures of ply 1 to look at.
ANTIBASE_INLINE bool take_flag(std::uint8_t& flag, Ply ply) {
  if (flag == 0) return ply == 2;
  flag = 0;
  return true;
}

inline void release_held_losses(const SideSweep& side, const QuietMoves& replies, SlabId slab) {
  const LossRecord& record = *side.sets(slab).losses;
  Slab losses;
  assign_recorded(losses, record);
  add(side.values().lost(slab), losses);
  side.agenda(slab).holds_losses = false;
  side.agenda(slab).last_loss = static_cast<Ply>(record.ply);
  replies.wake_origins(slab, &SlabAgenda::may_win);
}

inline bool find_losses(const SideSweep& side, const QuietMoves& moves, SlabId slab, Ply ply, bool woken) {
  SlabSets& sets = side.sets(slab);
  Slab due;
  const bool some_due =
      side.agenda(slab).next_stamp == ply &&
      assign(due, [&](int k) { return at(or_empty(sets.stamped), k) & ~at(or_empty(sets.safe), k); }) &&
      side.keep_due(due, slab, ply);
  if (!some_due && (!woken || sets.open == nullptr)) return false;

  // An open position may lose once its last losing exit has fallen due.
  Slab losses;
  bool found = assign(losses, [&](int k) {
    const RankVector unstamped = woken ? ~(at(or_empty(sets.stamped), k) | at(or_empty(sets.safe), k)) : repeated(0);
    return at(or_empty(sets.open), k) & (some_due ? unstamped | at(due, k) : unstamped);
  });
  found = found && moves.keep_cornered(losses, slab);
  if (some_due) {
    found = assign(losses, [&](int k) { return at(losses, k) | (at(due, k) & at(*sets.forced, k)); });
    side.clear_distance(slab, due, ply);
    side.remove_from(sets.stamped, due);
  }
  if (!found) return false;
  side.remove_from(sets.open, losses);
  side.set_distance(slab, losses, ply);
  side.count(slab, losses, Result::kLoss, ply);
  side.record_losses(slab, losses, ply);
  side.agenda(slab).holds_losses = true;
  return true;
}

inline SweepResult settle_losses(const Sweep& sweep) {
  SweepResult result;
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    const QuietMoves moves(sweep, turn);
    const QuietMoves replies(sweep, opponent(turn));
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabAgenda& agenda = side.agenda(slab);
      if (agenda.holds_losses) release_held_losses(side, replies, slab);
      const bool woken = take_flag(agenda.may_lose, sweep.ply);
      if (woken || agenda.next_stamp == sweep.ply)
        result.settled_any |= find_losses(side, moves, slab, sweep.ply, woken);
    }
  }
  return result;
}

inline bool find_wins(const SideSweep& side, const QuietMoves& moves, SlabId slab, Ply ply, bool woken) {
  SlabSets& sets = side.sets(slab);
  Slab wins;
  bool found = false;
  if (woken && sets.open != nullptr) {
    moves.find_moves_to_losses(wins, slab);
    found = keep(wins, *sets.open);
  }
  // Those that are due have their distance already.
  if (found) side.set_distance(slab, wins, ply);
  Slab due;
  if (side.agenda(slab).next_stamp == ply &&
      assign(due, [&](int k) { return at(or_empty(sets.stamped), k) & at(or_empty(sets.safe), k); }) &&
      side.keep_due(due, slab, ply)) {
    found = assign(wins, [&](int k) { return found ? at(wins, k) | at(due, k) : at(due, k); });
  }
  if (!found) return false;
  add(side.values().won(slab), wins);
  side.count(slab, wins, Result::kWin, ply);
  side.remove_from(sets.open, wins);
  side.remove_from(sets.stamped, wins);
  return true;
}

inline SweepResult settle_wins(const Sweep& sweep) {
  SweepResult result;
  for (const Color turn : kColors) {
    const SideSweep side(sweep, turn);
    const QuietMoves moves(sweep, turn);
    const QuietMoves replies(sweep, opponent(turn));
    for (SlabId slab = sweep.slabs.begin; slab < sweep.slabs.end; ++slab) {
      SlabAgenda& agenda = side.agenda(slab);
      const bool woken = take_flag(agenda.may_win, sweep.ply);
      const bool due = agenda.next_stamp == sweep.ply;
      if ((woken || due) && find_wins(side, moves, slab, sweep.ply, woken)) {
        result.settled_any = true;
        replies.wake_origins(slab, &SlabAgenda::may_lose);
      }
      if (due) side.schedule_next_stamp(slab);
      result.next_stamp = std::min(result.next_stamp, agenda.next_stamp);
    }
  }
  return result;
}

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
