// Finds one side's open positions for dtw.
//
// The wdl file is built first, so the losses with no capture are already known. Only they, and the wins that are one
// quiet move from the other side's such losses, are open. Any other win is quickest by a move whose distance is known
// from the subtables or the exits. It is computed here and counted for the histogram. Then it is discarded, unless the
// file stores it or a pawn may step to it.
#pragma once

#include "generator/stream/kernels/best_moves.h"
#include "generator/stream/kernels/candidates.h"
#include "generator/stream/kernels/open_pages.h"
#include "generator/stream/slices.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class DistanceStreamer final : public GroupWorker {
 public:
  explicit DistanceStreamer(const StreamWork& work)
      : replies_({work.order, opponent(work.mover), work.replies}, probe::Metric::kDtw),
        best_(work.order, work.mover, work.open().exits, {work.order, opponent(work.mover), work.replies}),
        candidates_(work.order.numbering()),
        moves_{CubeMoves(work.order, kWhite), CubeMoves(work.order, kBlack)},
        own_losses_(work.open().stored_losses),
        other_losses_(work.sides[opponent(work.mover)].stored_losses),
        no_passes_(work.open().passing),
        work_(work),
        order_(work.order.numbering()),
        passes_(order_.table().rules->stalemate == Stalemate::kPasses) {}

  void prepare(CubeRange cubes, Group group, Arena& for_group) override {
    Planes values;
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      replies_.set_cube(work_.order.squares(cube));
      for (const Square middle : Squares(replies_.free_squares())) {
        replies_.assign_values(values, middle);
        add_to_group(group.of(cube), middle, values, for_group);
        count_replies(values, cube, middle);
      }
    }
  }

  void work_on(CubeRange cubes, Group group) override {
    OpenPageWriter writer(work_.order, work_.open(), cubes);
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      if (!best_.set_cube(cube, group)) continue;
      find_near_losses(cube);
      keeps_wins_ = work_.keeps_all_wins || has_promoter(order_, work_.order.squares(cube), work_.mover);
      for (const Square middle : Squares(best_.quiet().middles())) {
        Slab quiet;
        if (best_.quiet().assign_quiet(quiet, middle) && keep_one_order(quiet, order_))
          add_slab(writer, quiet, cube, middle);
      }
      writer.end_cube(cube);
    }
    writer.finish();
  }

 private:
  void count_replies(const Planes& values, CubeId cube, Square middle) {
    const Color turn = opponent(work_.mover);
    const std::uint32_t weight = work_.order.weight(cube);
    tally.add_legal(turn, (count_positions(replies_.forced()) + count_positions(replies_.quiet())) * weight);
    for (const Result result : {Result::kWin, Result::kLoss}) {
      Slab decided;
      if (result == Result::kLoss) copy(decided, values[kLostPlane]);
      if (result == Result::kWin)
        assign(decided, [&](int k) { return at(replies_.forced(), k) & ~at(values[kUnwonPlane], k); });
      split_by_distance(decided, values, [&](const Slab& part, unsigned ply) {
        count_results(tally, turn, result, static_cast<Ply>(ply), (cube * kSquares) + middle, part, weight);
      });
    }
  }

  // Finds the positions that are one quiet move, by either side, from one of the other side's losses. A quiet move can
  // be taken back, so the positions after such a loss are found in the same way as those before it.
  void find_near_losses(CubeId cube) {
    for (CubeMoves& moves : moves_) {
      moves.set_cube(cube);
      candidates_.add_predecessors(cube, moves, other_losses_, no_passes_, best_.quiet().middles());
    }
    Slab losses;
    for (const Square middle : Squares(passes_ ? other_losses_.set().cubes[cube].slabs : 0)) {
      assign_packed(losses, other_losses_.view(cube), middle);
      add(candidates_.slab(middle), losses);
    }
    near_slabs_ = 0;
    candidates_.take_each([this](Square middle, const Slab& positions) {
      near_slabs_ |= copy(near_[middle], positions) ? bit(middle) : 0;
    });
  }

  void add_slab(OpenPageWriter& writer, Slab& quiet, CubeId cube, Square middle) {
    Slab losing;
    bool has_losing = contains(own_losses_.set().cubes[cube].slabs, middle);
    if (has_losing) assign_packed(losing, own_losses_.view(cube), middle);
    has_losing = has_losing && keep(losing, quiet);
    Planes best;
    const TerminalPositions* const terminals = best_.assign_best(best, quiet, has_losing ? &losing : nullptr, middle);

    writer.begin_slab(cube, middle);
    if (terminals != nullptr) add_terminals(writer, *terminals, quiet, cube, middle);
    Slab& wins = best[kWinsPlane];
    has_losing = has_losing && assign(losing, [&](int k) { return at(losing, k) & at(quiet, k) & ~at(wins, k); });
    Slab decided;
    assign(decided, [&](int k) { return at(wins, k) | at(has_losing ? losing : kEmptySlab, k); });
    if (contains(near_slabs_, middle) && keep(near_[middle], quiet)) writer.add(InitialState::kHeld, 0, near_[middle]);
    add_one_ply(best, decided);
    drop_empty_planes(best);
    split_by_distance(wins, best, [&](Slab& part, unsigned ply) { add_wins(writer, part, ply, cube, middle); });
    if (has_losing) {
      split_by_distance(losing, best, [&](const Slab& part, unsigned ply) {
        writer.add(InitialState::kLosableOn, static_cast<Ply>(ply), part);
      });
    }
    writer.end_slab();
  }

  // Handles the positions with no move. Those in which the game is over are removed from `quiet`.
  void add_terminals(OpenPageWriter& writer, const TerminalPositions& terminals, Slab& quiet, CubeId cube,
                     Square middle) {
    const auto add_finished = [&](const Slab& positions, Result result) {
      Slab part;
      if (!copy(part, positions)) return;
      remove(quiet, part);
      if (result == Result::kWin) add_wins(writer, part, 0, cube, middle);
      if (result == Result::kLoss) writer.add(InitialState::kLosableOn, 0, part);
    };
    add_finished(terminals.mated, order_.table().rules->checkmated);
    if (passes_) {
      writer.add_passes(terminals.stalemated);
    } else {
      add_finished(terminals.stalemated, result_of_stalemate(order_.table(), work_.mover));
    }
  }

  void add_wins(OpenPageWriter& writer, Slab& wins, unsigned plies, CubeId cube, Square middle) {
    const auto ply = static_cast<Ply>(plies);
    if (Slab open;
        contains(near_slabs_, middle) && assign(open, [&](int k) { return at(wins, k) & at(near_[middle], k); })) {
      writer.add(InitialState::kWonOn, ply, open);
      if (!remove(wins, open)) return;
    }
    count_results(tally, work_.mover, Result::kWin, ply, (cube * kSquares) + middle, wins,
                  work_.order.weight(cube) * (order_.inner_pair() ? 2 : 1));
    if (keeps_wins_) writer.add_to_history(ply, kWinMark, wins);
  }

  CubeValues replies_;
  BestMoves best_;
  Candidates candidates_;
  std::array<Slab, kSquares> near_;
  Bitboard near_slabs_ = 0;
  std::array<CubeMoves, 2> moves_;
  PageReader own_losses_;
  PageReader other_losses_;
  PageReader no_passes_;
  const StreamWork& work_;
  const probe::Numbering& order_;
  bool passes_;
  bool keeps_wins_ = false;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
