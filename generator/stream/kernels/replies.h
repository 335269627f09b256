// The first pass over a group, for dtz. For each position of the mover's opponent, it finds whether the best capture
// wins, draws or loses, or whether there is none. See Replies for the encoding.
#pragma once

#include "generator/stream/kernels/cube_captures.h"
#include "generator/stream/kernels/quiet_positions.h"
#include "generator/stream/kernels/slab_records.h"
#include "generator/stream/kernels/terminal_positions.h"
#include "generator/stream/stream_kernels.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

ANTIBASE_INLINE void count_results(Tally& tally, Color turn, Result result, Ply ply, SlabId slab, const Slab& positions,
                                   std::uint32_t weight) {
  if (const std::uint64_t found = count_positions(positions); found > 0)
    tally.add(turn, result, ply, slab, positions, found * weight);
}

class ReplyFinder {
 public:
  ReplyFinder(const StreamWork& work, Tally& tally)
      : captures_(work.order.numbering(), work.replies, probe::Metric::kDtz),
        quiet_(work.order.numbering(), opponent(work.mover)),
        exits_(work.sides[opponent(work.mover)].exits),
        work_(work),
        tally_(tally),
        turn_(opponent(work.mover)) {
    const probe::TableId& table = work.order.numbering().table();
    has_exits_ = has_quiet_exits(table);
    loses_by_mate_ = table.rules->checkmated == Result::kLoss;
    loses_by_stalemate_ = may_be_stuck(table) && table.rules->stalemate != Stalemate::kPasses &&
                          result_of_stalemate(table, turn_) == Result::kLoss;
  }

  void find(CubeId cube, CubeReplies& replies, Arena& arena, Arena& for_group) {
    const probe::AxisSquares& squares = work_.order.squares(cube);
    const std::uint32_t weight = work_.order.weight(cube);
    quiet_.set_cube(squares);
    captures_.set_cube(squares);
    const Bitboard with_exits = has_exits_ ? exits_.slabs(cube) : 0;
    for (Replies*& chunk : replies.chunks) {
      if (chunk == nullptr) chunk = reinterpret_cast<Replies*>(arena.new_chunk());
    }
    replies.losing_slabs = replies.drawing_slabs = replies.rare_slabs = 0;
    for (const Square middle : Squares(quiet_.free_squares())) {
      const SlabId slab = (cube * kSquares) + middle;
      Slab forced;
      Slab quiet;
      Planes outcomes;
      quiet_.assign_legal(forced, middle);
      tally_.add_legal(turn_, count_positions(forced) * weight);
      const bool some_quiet = quiet_.assign_quiet(quiet, middle);
      if (!some_quiet) fill(quiet, 0);
      remove(forced, quiet);
      captures_.assign_outcomes(outcomes, middle);
      keep(outcomes[kWinsPlane], forced);
      Slab losses;
      assign(losses, [&](int k) { return at(forced, k) & ~at(outcomes[kHoldsPlane], k); });

      Replies& bits = replies.of(middle);
      assign(bits.first, [&](int k) { return at(forced, k) & ~at(outcomes[kWinsPlane], k); });
      Slab rare;
      bool some_rare = outcomes.used > kDistancePlane && take_out_cursed(rare, outcomes, losses, slab, weight);
      if (Slab won; contains(with_exits, middle) && exits_.read_quick_wins(won, cube, middle)) remove(quiet, won);
      assign(bits.second, [&](int k) { return at(losses, k) | at(quiet, k); });
      if (any(losses)) replies.losing_slabs |= bit(middle);
      if (any_where([&](int k) { return at(bits.first, k) & ~at(losses, k); })) replies.drawing_slabs |= bit(middle);
      count_results(tally_, turn_, Result::kWin, 1, slab, outcomes[kWinsPlane], weight);
      count_results(tally_, turn_, Result::kLoss, 1, slab, losses, weight);

      if (some_quiet && (loses_by_mate_ || loses_by_stalemate_) && keep_lost_already(quiet, middle)) {
        assign(rare, [&](int k) { return at(quiet, k) | at(some_rare ? rare : kEmptySlab, k); });
        some_rare = true;
      }
      if (!some_rare) continue;
      replies.third_planes[middle] = for_group.new_slab();
      replies.rare_slabs |= bit(middle);
      copy(replies.rare(middle), rare);
    }
  }

 private:
  // Counts the cursed wins and the blessed losses, and moves both into `cursed`. Returns whether there are any.
  bool take_out_cursed(Slab& cursed, Planes& outcomes, Slab& losses, SlabId slab, std::uint32_t weight) {
    Slab& wins = outcomes[kWinsPlane];
    Slab blessed;
    assign(cursed, [&](int k) { return at(wins, k) & ~at(outcomes[kDistancePlane], k); });
    assign(blessed, [&](int k) { return at(losses, k) & at(outcomes[kDistancePlane], k); });
    count_results(tally_, turn_, Result::kWin, kFiftyMovePlies + 1, slab, cursed, weight);
    count_results(tally_, turn_, Result::kLoss, kFiftyMovePlies + 1, slab, blessed, weight);
    remove(wins, cursed);
    remove(losses, blessed);
    return assign(cursed, [&](int k) { return at(cursed, k) | at(blessed, k); });
  }

  // Keeps the positions in which the game is over and lost, and returns whether there are any. It relies on no rule set
  // having both a mate and a stalemate that lose.
  bool keep_lost_already(Slab& positions, Square middle) const {
    const Placement men = quiet_.placement(middle);
    if (loses_by_mate_) {
      Slab unchecked;
      copy(unchecked, positions);
      quiet_.attacks().remove_checks(unchecked, men, turn_);
      if (!remove(positions, unchecked)) return false;
    }
    return keep_stuck(positions, quiet_.attacks(), men, turn_) &&
           remove_quiet_exits(positions, quiet_.attacks(), men, turn_);
  }

  CubeCaptures captures_;
  QuietPositions quiet_;
  RecordReader exits_;
  const StreamWork& work_;
  Tally& tally_;
  Color turn_;
  bool has_exits_ = false;
  bool loses_by_mate_ = false;
  bool loses_by_stalemate_ = false;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
