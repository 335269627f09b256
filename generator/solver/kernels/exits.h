// Evaluates the exits of every position in a slab: captures, pawn moves, and moves onto power-ups.
//
// Each move is played on a Placement. Routes finds the table that it leads to, `fetch` reads that table's planes in the
// layout of this slab, and BestExit keeps the best.
#pragma once

#include <optional>

#include "generator/solver/kernels/best_exit.h"
#include "generator/solver/kernels/slab_attacks.h"
#include "generator/solver/pawn_steps.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// For one thread. The context and the routes must outlive it.
class Exits {
 public:
  // With kDistancePlane as `most_planes`, it finds only the results, and no distances.
  Exits(const ExitContext& context, Routes& routes, int most_planes = kMostPlanes)
      : attacks_(context.index->numbering()),
        context_(context),
        numbering_(context.index->numbering()),
        rules_(*numbering_.table().rules),
        board_(numbering_.table().board),
        routes_(routes),
        most_planes_(most_planes) {}

  const SlabAttacks& attacks() const { return attacks_; }

  // Passes every legal capture that `mover` has in `positions` to `best`.
  void consider_captures(BestExit& best, const Placement& men, Color mover, const Slab& positions) {
    Slab movers;
    for (const int slot : men.slots_of(mover)) {
      for (const int victim : men.slots_of(opponent(mover))) {
        if (rules_.royal_king && men.pieces[victim].kind == kKing) continue;
        if (!attacks_.find_attacks(movers, positions, men, slot, men.where[victim])) continue;
        const Placement after = men.without(victim).moved(slot, men.where[victim]);
        if (!attacks_.remove_checks(movers, after, mover)) continue;
        if (men.pieces[slot].kind == kPawn && !consider_promoting_captures(best, after, slot, movers)) continue;
        consider(best, after, opponent(mover), movers);
      }
    }
  }

  // Passes the other exits to `best`. `men` must be a slab of the table itself, and `positions` must have no capture.
  void consider_quiet_exits(BestExit& best, const Placement& men, Color mover, const Slab& positions) {
    Slab movers;
    for (const int slot : men.slots_of(mover)) {
      const Where where = men.where[slot];
      if (men.pieces[slot].kind == kPawn) {
        for (const Square from : Squares(is_square(where) ? bit(square_of(where)) : squares_used(positions, where))) {
          assign_man_on(movers, positions, where, bit(from));
          consider_pawn_steps(best, men, slot, from, movers);
        }
        continue;
      }
      for (const Square to : Squares(board_.all_power_ups())) {
        if (attacks_.find_attacks(movers, positions, men, slot, on(to))) consider_step({best, men, slot, to}, movers);
      }
    }
  }

 private:
  // A move that captures nothing, from a slab of the table itself.
  struct Step {
    BestExit& best;
    const Placement& before;
    int slot;
    Square to;
    Square crossed = kNoSquare;  // by a pawn's double step
    std::optional<Kind> promotion{};

    Color mover() const { return before.pieces[slot].color; }
  };

  void consider(BestExit& best, const Placement& after, Color turn, const Slab& movers) {
    Planes values;
    fetch(values, routes_.find(after, turn), after, movers, most_planes_);
    best.consider(movers, values);
  }

  // Evaluates the captures that promote, removes them from `movers`, and returns whether any positions are left.
  bool consider_promoting_captures(BestExit& best, const Placement& after, int slot, Slab& movers) {
    const Color mover = after.pieces[slot].color;
    Slab promoting;
    if (!assign_man_on(promoting, movers, after.where[slot], board_.promotion_squares(mover))) return true;
    const std::span<const Kind> kinds = rules_.promotions();
    const auto& folded = context_.promotions_by_capture;
    const bool is_folded = !folded.empty() && folded.contains(after.changed(slot, kinds.back()).material());
    for (const Kind kind : is_folded ? kinds.last(1) : kinds)
      consider(best, after.changed(slot, kind), opponent(mover), promoting);
    return remove(movers, promoting);
  }

  void consider_pawn_steps(BestExit& best, const Placement& men, int slot, Square from, const Slab& positions) {
    Slab movers;
    for (const PawnStep step : PawnSteps(men.pieces[slot].color, from, men.fixed_men | board_.holes)) {
      if (assign_clear_of(movers, positions, men, step.path()))
        consider_step({best, men, slot, step.to, step.crossed}, movers);
    }
  }

  // This and the functions below may change `movers`.
  void consider_step(Step step, Slab& movers) {
    const Placement after = step.before.moved(step.slot, on(step.to));
    if (!attacks_.remove_checks(movers, after, step.mover())) return;
    const bool promotes =
        after.pieces[step.slot].kind == kPawn && contains(board_.promotion_squares(step.mover()), step.to);
    if (context_.has_power_ups_alone && !board_.power_up_at(step.to)) {
      if (!promotes && rules_.en_passant && step.crossed != kNoSquare && board_.power_up_at(step.crossed))
        consider_en_passant_replies(step, after, movers);
    } else if (promotes) {
      Slab promoting;
      for (const Kind kind : context_.promotions[step.mover()] ? rules_.promotions().last(1) : rules_.promotions()) {
        step.promotion = kind;
        copy(promoting, movers);
        consider_landing(step, after.changed(step.slot, kind), promoting);
      }
    } else if (step.crossed == kNoSquare || !rules_.en_passant || consider_en_passant_replies(step, after, movers)) {
      consider_landing(step, after, movers);
    }
  }

  void consider_landing(const Step& step, Placement after, Slab& movers) {
    const Color turn = opponent(step.mover());
    const std::optional<PowerUp> power_up = board_.power_up_at(step.to);
    if (power_up) {
      after.power_up_taken = step.to;
      after.taker_slot = static_cast<std::int8_t>(step.slot);
    }
    if (!power_up || after.pieces[step.slot].kind == kKing) {
      consider(step.best, after, turn, movers);
    } else if (power_up == kUpgrade) {
      consider(step.best, after.changed(step.slot, kQueen), turn, movers);
    } else if (power_up == kSpawn) {
      const SpawnSites sites = board_.spawn_sites(after.pieces[step.slot], step.to);
      consider_spawn(step, after, {sites.begin(), sites.end()}, movers);
    } else {
      consider_destruction(step, after.without(step.slot), movers);
    }
  }

  // The spawned man appears on the first free site. Where an inner man may be standing on that site, the slab is split:
  // the positions in which he does are handled with him fixed there, so that the next site is tried.
  void consider_spawn(const Step& step, Placement after, std::span<const SpawnSite> sites, Slab& movers) {
    while (!sites.empty() && contains(after.fixed_men, sites.front().square)) sites = sites.subspan(1);
    if (!sites.empty()) {
      const SpawnSite site = sites.front();
      Slab blocked;
      for (const Where direction : {kOnRows, kOnLanes}) {
        if (!after.has_man_on(direction) || !assign_man_on(blocked, movers, direction, bit(site.square))) continue;
        const bool others_left = remove(movers, blocked);
        consider_spawn(step, after.moved(after.slot_on(direction), on(site.square)), sites, blocked);
        if (!others_left) return;
      }
      after.put(Placement::kSpawnSlot, {step.mover(), site.kind}, on(site.square));
    }
    consider(step.best, after, opponent(step.mover()), movers);
  }

  // Destroying a blocker leaves its king attacked, and no table stores such a position. So those are evaluated one by
  // one.
  void consider_destruction(const Step& step, const Placement& after, Slab& movers) {
    Slab stored;
    copy(stored, movers);
    if (attacks_.remove_checks(stored, after, step.mover())) consider(step.best, after, opponent(step.mover()), stored);
    if (remove(movers, stored)) consider_one_by_one(step, movers);
  }

  // Evaluates the double steps that can be captured en passant, removes them from `movers`, and returns whether any
  // positions are left.
  bool consider_en_passant_replies(const Step& step, const Placement& after, Slab& movers) {
    const std::optional<PowerUp> power_up = board_.power_up_at(step.to);
    if (power_up == kUpgrade || power_up == kDestroy) return true;
    const bool rare = power_up || board_.power_up_at(step.crossed);
    const Piece taker{opponent(step.mover()), kPawn};
    BestExit replies;
    Slab open_to_capture;
    Slab takers;
    fill(open_to_capture, 0);
    for (const int slot : after.slots_of(taker.color)) {
      if (after.pieces[slot] != taker) continue;
      if (!assign_man_on(takers, movers, after.where[slot], attack_origins(taker, step.crossed, 0))) continue;
      const Placement taken = after.without(step.slot).moved(slot, on(step.crossed));
      // A spawned man may change which captures are legal, so with a power-up the test is left to value_of_rare.
      if (!power_up && !attacks_.remove_checks(takers, taken, taker.color)) continue;
      add(open_to_capture, takers);
      if (!rare) consider(replies, taken, step.mover(), takers);
    }
    if (!any(open_to_capture)) return true;
    if (rare) {
      consider_one_by_one(step, open_to_capture);
    } else {
      consider_captures(replies, after, taker.color, open_to_capture);
      step.best.consider(open_to_capture, replies.finish(context_.metric));
    }
    return remove(movers, open_to_capture);
  }

  void consider_one_by_one(const Step& step, const Slab& movers) {
    Planes values;
    values.grow(kDistancePlane);
    probe::AxisSquares squares{};
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) squares[axis] = square_of(step.before.where[axis]);
    for (const Square row : Squares(squares_used(movers, kOnRows))) {
      for (const Square lane : Squares(movers.rows[row])) {
        squares[numbering_.row_axis()] = row;
        squares[numbering_.lane_axis()] = lane;
        const Square from = squares[step.slot];
        const Move move = step.promotion ? Move::promoting(from, step.to, *step.promotion) : Move(from, step.to);
        const ExitValue value = context_.value_of_rare(numbering_.position(squares, step.mover()).after(move));
        if (value.result == Result::kDraw) continue;
        values[value.result == Result::kWin ? kWonPlane : kLostPlane].rows[row] |= bit(lane);
        for (const int distance_bit : Bits(value.distance)) {
          values.grow(kDistancePlane + distance_bit + 1);
          values[kDistancePlane + distance_bit].rows[row] |= bit(lane);
        }
      }
    }
    step.best.consider(movers, values);
  }

  SlabAttacks attacks_;
  const ExitContext& context_;
  const probe::Numbering& numbering_;
  const Rules& rules_;
  const Board& board_;
  Routes& routes_;
  int most_planes_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
