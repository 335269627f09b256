// The two passes of a ply in the stream solver. They work as those in solver/kernels/plies.h do, but on the open
// positions alone, a page at a time. Each ply's new wins and losses go into a packed set, and wake the cubes that have
// a move into them.
#pragma once

#include <atomic>

#include "generator/stream/kernels/candidates.h"
#include "generator/stream/kernels/escapes.h"
#include "generator/stream/kernels/replies.h"
#include "generator/stream/slices.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class OpenPlyWorker final : public PlyWorker {
 public:
  explicit OpenPlyWorker(const PlyWork& work)
      : candidates_(work.index.numbering()),
        work_(work),
        index_(work.index),
        sides_(work.sides),
        moves_{CubeMoves(index_, kWhite), CubeMoves(index_, kBlack)} {}

  bool settle_losses(const PlyStep& step, PageId page) override {
    OpenPositions& own = sides_[step.turn];
    const OpenPositions& other = sides_[opponent(step.turn)];
    if (step.ply == 0) start_page(own, page);

    // For dtz, the positions that are not open are all won by ply 2, but they wake no cube. So ply 3 checks every
    // losable position.
    const bool is_dtz = work_.metric == probe::Metric::kDtz;
    const bool is_early = is_dtz && step.ply <= 2;
    const bool checks_all = is_dtz && step.ply == 3;
    const auto flag_of = [&](CubeId cube) -> std::uint8_t& { return own.wake[cube].may_lose; };
    PackedSet& losses_of_ply = own.new_losses[step.ply % 2];
    if (!start_pass(step, page, losses_of_ply, Result::kLoss, checks_all, flag_of)) return false;

    Pass pass(*this, step, page, losses_of_ply, Result::kLoss);
    PageReader frontier(step.ply == 1 ? other.first_wins : other.new_wins);
    std::optional<PageReader> first_wins;
    if (is_early && step.ply == 2) first_wins.emplace(other.first_wins);
    Escapes escapes(index_, other, opponent(step.turn), work_.metric, step.ply);
    CubeMoves& moves = moves_[step.turn];
    for (CubeId cube = pass.cubes.begin; cube < pass.cubes.end; ++cube) {
      // A position that is woken by a win of ply 0 may not be lost until the captures of ply 1 are won. So its cube
      // stays awake until ply 2.
      const bool is_woken = flag_of(cube) != 0;
      if (!is_early || step.ply == 2) flag_of(cube) = 0;
      const Records due = due_.of(cube - pass.cubes.begin);
      if (due.empty() && (own.live[cube].losable == 0 || !(is_woken || checks_all))) continue;
      const CubeView states = pass.states(cube);
      make_losable(own.live[cube], states, due);
      moves.set_cube(cube);
      if (checks_all) {
        candidates_.add_all(own.live[cube].losable);
      } else if (is_woken) {
        candidates_.add_predecessors(cube, moves, frontier, pass.passing, own.live[cube].losable);
        if (first_wins) candidates_.add_predecessors(cube, moves, *first_wins, pass.passing, own.live[cube].losable);
      }
      candidates_.add_records(due);
      candidates_.drop_closed_slabs(states);
      candidates_.take_each([&](Square middle, Slab& losses) {
        try_losses(losses, states, cube, middle, step.ply == 0 || is_early, pass, escapes);
      });
      pass.end_cube(cube, [&](WakeFlags& flags) -> std::uint8_t& { return flags.may_win[(step.ply + 1) % 2]; });
    }
    return pass.finish();
  }

  bool settle_wins(const PlyStep& step, PageId page) override {
    OpenPositions& own = sides_[step.turn];
    const auto flag_of = [&](CubeId cube) -> std::uint8_t& { return own.wake[cube].may_win[step.ply % 2]; };
    PackedSet& wins_of_ply = step.ply == 0 ? own.first_wins : own.new_wins;
    if (!start_pass(step, page, wins_of_ply, Result::kWin, /*checks_all=*/false, flag_of)) return false;

    Pass pass(*this, step, page, wins_of_ply, Result::kWin);
    PageReader frontier(sides_[opponent(step.turn)].new_losses[(step.ply + 1) % 2]);
    CubeMoves& moves = moves_[step.turn];
    for (CubeId cube = pass.cubes.begin; cube < pass.cubes.end; ++cube) {
      const bool is_woken = std::exchange(flag_of(cube), 0) != 0;
      const Records due = due_.of(cube - pass.cubes.begin);
      LiveSlabs& live = own.live[cube];
      if (live.unwon == 0 || (due.empty() && !is_woken)) continue;
      const CubeView states = pass.states(cube);
      moves.set_cube(cube);
      if (is_woken) candidates_.add_predecessors(cube, moves, frontier, pass.passing, live.unwon);
      candidates_.add_records(due);
      candidates_.drop_closed_slabs(states);
      candidates_.take_each([&](Square middle, Slab& wins) {
        Slab unwon;
        assign_packed(unwon, states, middle);
        if (!keep(wins, unwon)) return;
        SlabState state(states, middle);
        if (!remove(state.unwon, wins)) live.unwon &= ~bit(middle);
        add(state.second, wins);
        state.store_unwon();
        state.store_second();
        if (!state.has_losable()) live.losable &= ~bit(middle);
        pass.settle(cube, middle, wins);
      });
      pass.end_cube(cube, [](WakeFlags& flags) -> std::uint8_t& { return flags.may_lose; });
    }
    return pass.finish();
  }

 private:
  // What the two passes share, for one page.
  class Pass {
   public:
    Pass(OpenPlyWorker& worker, const PlyStep& step, PageId page, PackedSet& results, Result result)
        : cubes(results.grid.cubes_of(page)),
          passing(worker.sides_[step.turn].passing),
          worker_(worker),
          own_(worker.sides_[step.turn]),
          results_(results),
          writer_(results, cubes),
          step_(step),
          page_(page),
          result_(result) {}

    Color turn() const { return step_.turn; }

    CubeView states(CubeId cube) {
      if (!states_) states_.emplace(*own_.states.pages[page_]);
      // A scheduled record may change a state even if no position is settled.
      if (!worker_.due_.of(cube - cubes.begin).empty()) states_->note_change();
      return {*states_, own_.states.cubes[cube]};
    }

    void settle(CubeId cube, Square middle, const Slab& positions) {
      count_results(worker_.tally, step_.turn, result_, step_.ply, (cube * kSquares) + middle, positions,
                    worker_.index_.weight(cube) * (worker_.index_.numbering().inner_pair() ? 2 : 1));
      add_to_page(writer_, middle, positions);
      if (result_ == Result::kWin && !worker_.keeps_wins(step_, cube)) return;
      add_record(worker_.history_,
                 {slab_in_page(cube - cubes.begin, middle), step_.ply, result_ == Result::kWin ? kWinMark : kLostMarks},
                 positions);
    }

    // Wakes the other side's cubes that have a move into this one, if it has new results.
    template <class Flag>
    void end_cube(CubeId cube, const Flag& flag_of) {
      writer_.end_cube(cube);
      if (results_.cubes[cube].slabs == 0) return;
      const Color other = opponent(step_.turn);
      const auto wake = [&](CubeId origin) {
        // Most flags are up already, and a store would take the cache line from the other cores.
        const std::atomic_ref raised(flag_of(worker_.sides_[other].wake[origin]));
        if (raised.load(std::memory_order_relaxed) == 0) raised.store(1, std::memory_order_relaxed);
      };
      wake(cube);
      worker_.moves_[other].set_cube(cube);
      for (const CubeMoves::Neighbour& move : worker_.moves_[other].neighbours()) wake(move.link.cube());
    }

    // Returns whether it has settled any position.
    bool finish() {
      writer_.finish();
      if (!results_.pages[page_]) return false;
      if (states_) states_->note_change();
      own_.lists[page_].history.append(own_.states.store, worker_.history_);
      return true;
    }

    const CubeRange cubes;
    PageReader passing;

   private:
    OpenPlyWorker& worker_;
    OpenPositions& own_;
    PackedSet& results_;
    PageWriter writer_;
    std::optional<Pin> states_;
    const PlyStep& step_;
    PageId page_;
    Result result_;
  };

  bool keeps_wins(const PlyStep& step, CubeId cube) const {
    if (work_.keeps_all_wins[step.turn]) return true;
    if (work_.metric == probe::Metric::kDtz) return step.ply > kFiftyMovePlies;
    return has_promoter(index_.numbering(), index_.squares(cube), step.turn);
  }

  // Clears this page of `results`, and moves the records that are due into `due_`. Returns whether the page has any
  // work.
  template <class Flag>
  bool start_pass(const PlyStep& step, PageId page, PackedSet& results, Result result, bool checks_all,
                  const Flag& flag_of) {
    results.clear(page);
    const CubeRange cubes = results.grid.cubes_of(page);
    Agenda& agenda = sides_[step.turn].lists[page].agenda;
    history_.clear();
    due_.clear();
    if (agenda.is_due(step.ply, result)) {
      due_.take(agenda, cubes.size());
      return true;
    }
    bool has_work = checks_all;
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) has_work |= flag_of(cube) != 0;
    return has_work;
  }

  // Before the first ply, sorts the page's scheduled records into its agenda, and packs its list of passes as a set.
  void start_page(OpenPositions& own, PageId page) {
    PageLists& lists = own.lists[page];
    lists.agenda.take(lists.scheduled, own.states.store);
    if (lists.passes.empty()) return;
    const CubeRange cubes = own.passing.grid.cubes_of(page);
    due_.take(lists.passes, cubes.size());
    PageWriter writer(own.passing, cubes);
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      candidates_.add_records(due_.of(cube - cubes.begin));
      candidates_.take_each([&](Square middle, const Slab& passers) { add_to_page(writer, middle, passers); });
      writer.end_cube(cube);
    }
    writer.finish();
  }

  static void assign_recorded(Slab& all, Records records) {
    Slab positions;
    fill(all, 0);
    for (const std::uint8_t* const record : records) {
      read_record(positions, record);
      add(all, positions);
    }
  }

  static void make_losable(LiveSlabs& live, const CubeView& states, Records records) {
    Slab positions;
    for (const std::uint8_t* const record : records) {
      const Square middle = read_record(positions, record).middle();
      SlabState state(states, middle);
      add(state.second, positions);
      state.store_second();
      live.losable |= bit(middle);
    }
  }

  // Settles those of the candidates `losses` that are losable and have no escape. If `is_early` is set, a position that
  // is due on this ply is lost for certain, and its moves are not checked.
  ANTIBASE_INLINE void try_losses(Slab& losses, const CubeView& states, CubeId cube, Square middle, bool is_early,
                                  Pass& pass, Escapes& escapes) {
    SlabState state(states, middle);
    if (!assign(losses, [&](int k) { return at(losses, k) & at(state.unwon, k) & at(state.second, k); })) return;
    if (is_early) {
      Slab certain;
      assign_recorded(certain, due_.of_slab(slab_in_page(cube - pass.cubes.begin, middle)));
      if (remove(losses, certain)) keep_without_escape(losses, cube, middle, pass, escapes);
      if (!assign(losses, [&](int k) { return at(losses, k) | at(certain, k); })) return;
    } else if (!keep_without_escape(losses, cube, middle, pass, escapes)) {
      return;
    }
    remove(state.second, losses);
    state.store_second();
    if (!state.has_losable()) sides_[pass.turn()].live[cube].losable &= ~bit(middle);
    pass.settle(cube, middle, losses);
  }

  // Keeps the positions that have no move to an escape, and returns whether there are any.
  bool keep_without_escape(Slab& positions, CubeId cube, Square middle, Pass& pass, Escapes& escapes) {
    if (!moves_[pass.turn()].remove_predecessors(positions, middle, escapes)) return false;
    if (!contains(pass.passing.set().cubes[cube].slabs & escapes.slabs(cube), middle)) return true;
    Slab passers;
    Slab reached;
    assign_packed(passers, pass.passing.view(cube), middle);
    escapes.assign(reached, cube, middle, /*both_orders=*/false);
    return assign(positions, [&](int k) { return at(positions, k) & ~(at(passers, k) & at(reached, k)); });
  }

  Candidates candidates_;
  const PlyWork& work_;
  const CubeIndex& index_;
  BothSides& sides_;
  std::array<CubeMoves, 2> moves_;
  RecordsBySlab due_;
  system::Bytes history_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
