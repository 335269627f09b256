// The ply loop's two passes, over the open positions alone.
#pragma once

#include <atomic>

#include "generator/stream/kernels/candidates.h"
#include "generator/stream/kernels/escapes.h"
#include "generator/stream/kernels/replies.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

class OpenPlyWorker final : public PlyWorker {
 public:
  OpenPlyWorker(const CubeIndex& index, BothSides& sides)
      : candidates_(index.numbering()),
        index_(index),
        sides_(sides),
        moves_{CubeMoves(index, kWhite), CubeMoves(index, kBlack)} {}

  bool settle_losses(const PlyStep& step, PageId page) override {
    OpenPositions& own = sides_[step.turn];
    const OpenPositions& other = sides_[opponent(step.turn)];
    if (step.ply == 0) start_page(own, page);
    // The positions that are not open are all won by ply 2, and wake nothing.
    const bool checks_all = step.ply == 3 || (step.ply == 2 && step.other_wins_early);
    const bool is_certain = step.ply == 0 || (step.ply == 2 && !step.other_wins_early);
    Pass pass(*this, step, page, own.new_losses[step.ply % 2], Result::kLoss);
    const auto flag_of = [&](CubeId cube) -> std::uint8_t& { return own.wake[cube].may_lose; };
    if (!pass.start({Opening::kLostAtOnce, Opening::kLostInTwo, Opening::kLosableLate}, checks_all, flag_of))
      return false;
    PageReader news(other.new_wins);
    Escapes escapes(index_, other, opponent(step.turn), step.ply);
    CubeMoves& moves = moves_[step.turn];
    for (CubeId cube = pass.cubes.begin; cube < pass.cubes.end; ++cube) {
      const bool is_woken = std::exchange(flag_of(cube), 0) != 0;
      const Records due = due_.of(cube - pass.cubes.begin);
      if (due.empty() && (own.live[cube].losable == 0 || !(is_woken || checks_all))) continue;
      const CubeView states = pass.states(cube);
      make_losable(own.live[cube], states, due);
      moves.set_cube(cube);
      if (checks_all) {
        candidates_.add_all(own.live[cube].losable);
      } else if (is_woken) {
        candidates_.add_movers(cube, moves, news, pass.passing, own.live[cube].losable);
      }
      candidates_.add_records(due);
      candidates_.meet(states);
      candidates_.take_each([&](Square middle, Slab& losses) {
        SlabState state(states, middle);
        if (!assign(losses, [&](int k) { return at(losses, k) & at(state.unwon, k) & at(state.second, k); })) return;
        if (!is_certain && !keep_cornered(losses, cube, middle, pass, escapes)) return;
        remove(state.second, losses);
        state.store_second();
        if (!state.has_losable()) own.live[cube].losable &= ~bit(middle);
        pass.settle(cube, middle, losses);
      });
      pass.end_cube(cube, [&](WakeFlags& flags) -> std::uint8_t& { return flags.may_win[(step.ply + 1) % 2]; });
    }
    return pass.finish();
  }

  bool settle_wins(const PlyStep& step, PageId page) override {
    OpenPositions& own = sides_[step.turn];
    Pass pass(*this, step, page, own.new_wins, Result::kWin);
    const auto flag_of = [&](CubeId cube) -> std::uint8_t& { return own.wake[cube].may_win[step.ply % 2]; };
    if (!pass.start({Opening::kWonAtOnce, Opening::kWonInTwo, Opening::kWonLate}, /*checks_all=*/false, flag_of))
      return false;
    PageReader news(sides_[opponent(step.turn)].new_losses[(step.ply + 1) % 2]);
    CubeMoves& moves = moves_[step.turn];
    for (CubeId cube = pass.cubes.begin; cube < pass.cubes.end; ++cube) {
      const bool is_woken = std::exchange(flag_of(cube), 0) != 0;
      const Records due = due_.of(cube - pass.cubes.begin);
      LiveSlabs& live = own.live[cube];
      if (live.unwon == 0 || (due.empty() && !is_woken)) continue;
      const CubeView states = pass.states(cube);
      moves.set_cube(cube);
      if (is_woken) candidates_.add_movers(cube, moves, news, pass.passing, live.unwon);
      candidates_.add_records(due);
      candidates_.meet(states);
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
          writer_(results, page),
          step_(step),
          page_(page),
          result_(result) {}

    // Takes what is listed for this ply: the openings are those of ply 0, ply 2 and the cursed ply. Returns whether the
    // page has any work.
    template <class Flag>
    bool start(const std::array<Opening, 3>& openings, bool checks_all, const Flag& flag_of) {
      results_.clear(page_);
      SlabList none;
      SlabList* due = &none;
      for (std::size_t place = 0; const Ply ply : {Ply{0}, Ply{2}, kCursedPly}) {
        if (step_.ply == ply) due = &own_.lists[page_].of(openings[place]);
        ++place;
      }
      bool has_work = checks_all || !due->empty();
      for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) has_work |= flag_of(cube) != 0;
      if (has_work) worker_.due_.take(*due, cubes.size());
      worker_.history_.clear();
      return has_work;
    }

    Color turn() const { return step_.turn; }

    CubeView states(CubeId cube) {
      if (!states_) states_.emplace(*own_.states.pages[page_]);
      // The cursed ply may change a state and settle nothing.
      if (step_.ply == kCursedPly) states_->note_change();
      return {*states_, own_.states.cubes[cube]};
    }

    void settle(CubeId cube, Square middle, const Slab& positions) {
      count_results(worker_.tally, step_.turn, result_, step_.ply, (cube * kSquares) + middle, positions,
                    worker_.index_.weight(cube) * (worker_.index_.numbering().inner_pair() ? 2 : 1));
      add_to_page(writer_, middle, positions);
      if (result_ == Result::kWin && step_.ply <= kFiftyMovePlies) return;
      add_record(worker_.history_, cube - cubes.begin, middle, step_.ply, positions);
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

  // Gives two of the lists the forms that they keep.
  void start_page(OpenPositions& own, PageId page) {
    PageLists& lists = own.lists[page];
    lists.history = std::exchange(lists.of(Opening::kOffersAndMates), {});
    if (lists.of(Opening::kPasses).empty()) return;
    const CubeRange cubes = own.passing.grid.cubes_of(page);
    due_.take(lists.of(Opening::kPasses), cubes.size());
    PageWriter writer(own.passing, page);
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      candidates_.add_records(due_.of(cube - cubes.begin));
      candidates_.take_each([&](Square middle, const Slab& passers) { add_to_page(writer, middle, passers); });
      writer.end_cube(cube);
    }
    writer.finish();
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

  // Keeps the positions that have no move to an escape, and returns whether there are any.
  bool keep_cornered(Slab& positions, CubeId cube, Square middle, Pass& pass, Escapes& escapes) {
    if (!moves_[pass.turn()].remove_movers(positions, middle, escapes)) return false;
    if (!contains(pass.passing.set().cubes[cube].slabs & escapes.slabs(cube), middle)) return true;
    Slab passers;
    Slab reached;
    assign_packed(passers, pass.passing.view(cube), middle);
    escapes.assign(reached, cube, middle, /*is_whole=*/false);
    return assign(positions, [&](int k) { return at(positions, k) & ~(at(passers, k) & at(reached, k)); });
  }

  Candidates candidates_;
  const CubeIndex& index_;
  BothSides& sides_;
  std::array<CubeMoves, 2> moves_;
  RecordsBySlab due_;
  Bytes history_;
};

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
