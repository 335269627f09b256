// The second pass over a group, for dtz. A position with no capture is won on ply 2 if it has an offer, that is, a move
// that leaves the other side with only losing captures. The others are open, and each is classified by what its moves
// to positions that are not open give it.
#pragma once

#include "generator/stream/kernels/cube_moves.h"
#include "generator/stream/kernels/replies.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// What is known of an open position from its moves to positions that are not open. Each position has exactly one kind.
enum class OpenKind : std::uint8_t {
  kHeld,        // it has a draw at least
  kLosable,     // it is lost once its moves to open positions all lose
  kLostAtOnce,  // the game is over, in this kind and the next
  kWonAtOnce,
  kOfferAndMate,  // an offer wins it, but it is open because a mate is quicker
  kPasses,        // it is losable, and its one move is a pass to a position with no capture
  kLostInTwo,     // all its moves lead to captures that win
  kWonInTwo,      // by a pass

  // A move forces a capture whose result is beyond the fifty-move rule. The position is won by ply 102, or is losable
  // from then on.
  kCursedWin,
  kLosableBlessed,

  // The position is won, lost or losable by an exit that is a pawn's move or a move onto a power-up.
  kWonByExit,  // it is open only because the files cannot omit it
  kLostByExit,
  kCursedWinByExit,
  kLosableBlessedByExit,
};

inline constexpr int kOpenKinds = 14;

// The open positions of one slab, by OpenKind.
class OpenSlab {
 public:
  std::uint64_t open_kinds() const { return open_kinds_; }
  const Slab& of(int open_kind) const { return sets_[open_kind]; }

  void clear() { open_kinds_ = 0; }

  // Moves the positions of `from` that satisfy the formula into the set of this kind. Returns whether any are left in
  // `from`.
  template <class Formula>
  ANTIBASE_INLINE bool take(OpenKind open_kind, Slab& from, const Formula& formula) {
    Slab& positions = sets_[static_cast<int>(open_kind)];
    const Slab& before = has_bit(open_kinds_, static_cast<int>(open_kind)) ? positions : kEmptySlab;
    if (assign(positions, [&](int k) { return at(before, k) | (at(from, k) & formula(k)); }))
      open_kinds_ |= bit_at(static_cast<int>(open_kind));
    return remove(from, positions);
  }
  bool take_all(OpenKind open_kind, Slab& from) {
    return take(open_kind, from, [](int /*k*/) { return broadcast(kAllSquares); });
  }

 private:
  std::array<Slab, kOpenKinds> sets_;
  std::uint64_t open_kinds_ = 0;
};

class OfferFinder {
 public:
  OfferFinder(const StreamWork& work, Tally& tally)
      : quiet_(work.order.numbering(), work.mover),
        moves_(work.order, work.mover),
        exits_(work.open().exits),
        order_(work.order),
        table_(work.order.numbering().table()),
        tally_(tally),
        turn_(work.mover),
        counts_steps_(!work.is_for_listing) {}

  // The number of positions with no capture so far, counting each order of like men. It leaves out those that have an
  // offer but are won sooner by an exit. So those among them that are not open are won by an offer.
  std::uint64_t quiet_positions() const { return quiet_positions_; }

  // Calls take(middle, open slab) for each of the cube's slabs that has open positions, in rising order. It looks only
  // at the positions that keep_wanted(positions, middle) leaves; that function returns whether there are any. The tally
  // gets an example of a win by an offer, but the caller counts those wins.
  template <class Wanted, class Take>
  void find(CubeId cube, GroupReplies group, const Wanted& keep_wanted, const Take& take) {
    quiet_.set_cube(order_.squares(cube));
    if (quiet_.middles() == 0) return;
    moves_.set_cube(cube);
    group_ = group;
    const bool meets_rare = may_reach_rare(cube);
    Targets<Reply::kLoses> losing{group};
    for (const Square middle : Squares(quiet_.middles())) {
      Slab offers;
      Slab open;
      if (!quiet_.assign_quiet(offers, middle)) continue;
      quiet_positions_ += count_positions(offers) * order_.weight(cube);
      if (!keep_wanted(offers, middle)) continue;
      Slab stepping_offers;
      has_exits_ = has_quiet_exits(table_) &&
                   exits_.read(after_exits_, cube, middle, probe::Metric::kDtz, {.offers = &stepping_offers});
      open_.clear();
      bool some_open = has_exits_ && counts_steps_
                           ? assign(open, [&](int k) { return at(offers, k) & ~at(stepping_offers, k); })
                           : copy(open, offers);
      some_open = some_open && moves_.remove_predecessors(open, middle, losing);
      if (some_open) remove(offers, open);
      if (has_exits_) some_open = take_wins_by_exits(offers, open, cube, middle);
      if (meets_rare) take_movers<Reply::kLostAlready>(OpenKind::kOfferAndMate, offers, middle);
      if (any(offers)) tally_.add(turn_, Result::kWin, 2, (cube * kSquares) + middle, offers, 0);
      if (some_open) classify_open(open, cube, middle, meets_rare);
      if (open_.open_kinds() != 0) take(middle, open_);
    }
  }

 private:
  enum class Reply : std::uint8_t { kLoses, kDraws, kIsQuiet, kWinsCursed, kLosesBlessed, kLostAlready };

  // The other side's positions with one kind of reply, as a target set for CubeMoves::remove_predecessors.
  template <Reply Wanted>
  struct Targets {
    GroupReplies group;

    static constexpr bool kIsDense = true;
    static constexpr bool kIsRare = Wanted >= Reply::kWinsCursed;

    ANTIBASE_INLINE Bitboard slabs(CubeId cube) const {
      if (Wanted == Reply::kIsQuiet) return kAllSquares;
      if (kIsRare) return group.of(cube).rare_slabs;
      return Wanted == Reply::kLoses ? group.of(cube).losing_slabs : group.of(cube).drawing_slabs;
    }

    struct Source {
      const Replies* bits;
      const Slab* rare;

      ANTIBASE_INLINE RankVector at(int k) const {
        constexpr bool kFirst = Wanted == Reply::kLoses || Wanted == Reply::kDraws || Wanted == Reply::kLosesBlessed;
        constexpr bool kSecond = Wanted == Reply::kLoses || Wanted == Reply::kIsQuiet || Wanted == Reply::kLostAlready;
        const RankVector first = ANTIBASE_TARGET::at(bits->first, k);
        const RankVector second = ANTIBASE_TARGET::at(bits->second, k);
        const RankVector kind = (kFirst ? first : ~first) & (kSecond ? second : ~second);
        return kIsRare ? kind & ANTIBASE_TARGET::at(*rare, k) : kind;
      }
    };

    ANTIBASE_INLINE Source source(CubeId cube, Square middle) const {
      return {&group.of(cube).of(middle), kIsRare ? &group.of(cube).rare(middle) : nullptr};
    }

    ANTIBASE_INLINE void assign(Slab& positions, CubeId cube, Square middle, bool /*both_orders*/) const {
      const Source slab = source(cube, middle);
      ANTIBASE_TARGET::assign(positions, [&](int k) { return slab.at(k); });
    }
  };

  bool may_reach_rare(CubeId cube) {
    if (!*group_.has_rare) return false;
    Bitboard slabs = group_.of(cube).rare_slabs;
    for (const CubeMoves::Neighbour& move : moves_.neighbours()) slabs |= group_.of(move.link.cube()).rare_slabs;
    return slabs != 0;
  }

  // Moves the positions that have a move to such a reply into the set of this kind. Returns whether any are left.
  template <Reply Wanted>
  bool take_movers(OpenKind open_kind, Slab& positions, Square middle) {
    Slab others;
    copy(others, positions);
    Targets<Wanted> targets{group_};
    moves_.remove_predecessors(others, middle, targets);
    return open_.take(open_kind, positions, [&](int k) { return ~at(others, k); });
  }

  // Counts the positions that an exit wins on ply 1, and removes them from both sets. Returns whether any are left in
  // `open`.
  bool take_wins_by_exits(Slab& offers, Slab& open, CubeId cube, Square middle) {
    Slab wins;
    assign_quick_wins(wins, after_exits_);
    count_results(tally_, turn_, Result::kWin, 1, (cube * kSquares) + middle, wins, order_.weight(cube));
    const bool some_open = open_.take(OpenKind::kWonByExit, open, [&](int k) { return at(wins, k); });
    if (keep(wins, offers)) {
      quiet_positions_ -= count_positions(wins) * order_.weight(cube);
      remove(offers, wins);
    }
    return some_open;
  }

  // Moves the positions whose best exit is in that plane into the set of this kind. Returns whether any are left.
  bool take_exits(OpenKind open_kind, Slab& positions, int plane) {
    return !has_exits_ || open_.take(open_kind, positions, [&](int k) { return at(after_exits_[plane], k); });
  }

  void classify_open(Slab& open, CubeId cube, Square middle, bool meets_rare) {
    if (!take_exits(OpenKind::kCursedWinByExit, open, kWinsPlane)) return;
    if (meets_rare && !take_movers<Reply::kLosesBlessed>(OpenKind::kCursedWin, open, middle)) return;
    if (!take_exits(OpenKind::kHeld, open, kHoldsPlane)) return;
    if (!take_movers<Reply::kDraws>(OpenKind::kHeld, open, middle)) return;
    if (meets_rare && !take_movers<Reply::kWinsCursed>(OpenKind::kLosableBlessed, open, middle)) return;
    if (!take_exits(OpenKind::kLosableBlessedByExit, open, kDistancePlane)) return;
    if (!take_movers<Reply::kIsQuiet>(OpenKind::kLosable, open, middle)) return;
    if (may_be_stuck(table_)) take_stuck(open, cube, middle);
    open_.take_all(OpenKind::kLostInTwo, open);
  }

  void take_stuck(Slab& open, CubeId cube, Square middle) {
    const Placement men = quiet_.placement(middle);
    Slab stuck;
    copy(stuck, open);
    if (!keep_stuck(stuck, quiet_.attacks(), men, turn_)) return;
    remove(open, stuck);
    TerminalPositions terminals;
    if (!terminals.find(stuck, quiet_.attacks(), men, turn_)) {
      open_.take_all(OpenKind::kLostByExit, stuck);
      return;
    }
    open_.take(open_kind_of(table_.rules->checkmated), stuck, [&](int k) { return at(terminals.mated, k); });
    open_.take(OpenKind::kLostByExit, stuck, [&](int k) { return ~at(terminals.stalemated, k); });
    if (table_.rules->stalemate != Stalemate::kPasses) {
      open_.take_all(open_kind_of(result_of_stalemate(table_, turn_)), stuck);
      return;
    }
    const CubeReplies& replies = group_.of(cube);
    const Replies& bits = replies.of(middle);
    const Slab& rare = contains(replies.rare_slabs, middle) ? replies.rare(middle) : kEmptySlab;
    open_.take(OpenKind::kWonInTwo, stuck, [&](int k) { return at(bits.first, k) & at(bits.second, k); });
    open_.take(OpenKind::kCursedWin, stuck, [&](int k) { return at(bits.first, k) & at(rare, k); });
    open_.take(OpenKind::kHeld, stuck, [&](int k) { return at(bits.first, k); });
    open_.take(OpenKind::kPasses, stuck, [&](int k) { return at(bits.second, k); });
    open_.take(OpenKind::kLosableBlessed, stuck, [&](int k) { return at(rare, k); });
    open_.take_all(OpenKind::kLostInTwo, stuck);
  }

  static OpenKind open_kind_of(Result finished) {
    if (finished == Result::kDraw) return OpenKind::kHeld;
    return finished == Result::kWin ? OpenKind::kWonAtOnce : OpenKind::kLostAtOnce;
  }

  QuietPositions quiet_;
  OpenSlab open_;
  Planes after_exits_;  // the values after the best exit
  bool has_exits_ = false;
  CubeMoves moves_;
  RecordReader exits_;
  const CubeIndex& order_;
  const probe::TableId& table_;
  Tally& tally_;
  Color turn_;
  bool counts_steps_;  // whether a pawn's step can be an offer
  GroupReplies group_{};
  std::uint64_t quiet_positions_ = 0;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
