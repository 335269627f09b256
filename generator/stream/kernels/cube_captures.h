// The best capture in every position of a cube, from whole slabs of the tables below.
#pragma once

#include <span>
#include <vector>

#include "generator/solver/kernels/cube_turning.h"
#include "generator/solver/kernels/slab_moves.h"
#include "generator/solver/line_tables.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/cube_index.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

// The positions with a capture that wins, and those with one that does not lose. An illegal capture leads to a position
// that its table has as won, so it is in neither. Outside the legal positions the bits mean nothing.
struct Outcomes {
  Slab wins;
  Slab holds;
};

class CubeCaptures {
 public:
  // Whether a result that is beyond the fifty-move rule counts as that result, or as a draw.
  enum class Cursed : std::uint8_t { kCounts, kDraws };

  CubeCaptures(const Numbering& order, std::span<const CaptureRoute> routes, Cursed cursed)
      : order_(order), routes_(routes), lines_(line_tables()), middle_axis_(order.men() - 3), cursed_(cursed) {}

  // Returns whether any slab that it has read has a cursed result.
  bool set_cube(const AxisSquares& squares) {
    blockers_ = blockers_in_cube(order_, squares);
    reads_.clear();
    for (const CaptureRoute& route : routes_) list_reads(route, squares);
    // Each of these steps misses the cache, so each is done for all the reads before the next.
    for (Read& read : reads_) read.link = read.route->subtable->index->link(read.key);
    bool has_cursed = false;
    for (Read& read : reads_) {
      std::copy_n(read.route->subtable->values.planes(read.link.slab()), read.planes.size(), read.planes.begin());
      has_cursed |= read.planes[kDistancePlane] != nullptr;
    }
    used_ = {};
    constexpr std::size_t kReadsAhead = 4;
    for (std::size_t place = 0; place < reads_.size() + kReadsAhead; ++place) {
      if (place < reads_.size()) {
        prefetch(*reads_[place].planes[kWonPlane]);
        prefetch(*reads_[place].planes[kLostPlane]);
      }
      if (place >= kReadsAhead) add_read(reads_[place - kReadsAhead], squares);
    }
    turned_rank_ = -1;
    return has_cursed;
  }

  // It is quickest with the squares in rising order.
  ANTIBASE_INLINE void assign_outcomes(Outcomes& outcomes, Square middle) {
    if (rank_of(middle) != turned_rank_) turn_rank(rank_of(middle));
    const int file = file_of(middle);
    for (int plane = 0; plane < 2; ++plane) {
      const Slab& own = contains(used_[0], middle) ? plane_of(sums_[0][middle], plane) : kEmptySlab;
      const Slab& rows = used_[1] != 0 ? turned_[0][plane][file] : kEmptySlab;
      if (used_[2] != 0) transpose(turned_[1][plane][file]);
      const Slab& lanes = used_[2] != 0 ? turned_[1][plane][file] : kEmptySlab;
      assign(plane_of(outcomes, plane), [&](int k) { return at(own, k) | at(rows, k) | at(lanes, k); });
    }
  }

 private:
  struct Read {
    const CaptureRoute* route;
    std::uint32_t key;
    Square step;  // of the stepping man, unless he is the taker
    SlabLink link{};
    Bitboard crossed;
    std::array<const Slab*, kDistancePlane + 1> planes{};
  };

  static Slab& plane_of(Outcomes& outcomes, int plane) { return plane == 0 ? outcomes.wins : outcomes.holds; }

  void list_reads(const CaptureRoute& route, const AxisSquares& squares) {
    const Capture& capture = route.capture;
    const Piece taker = order_.piece(capture.taker);
    const bool takes_leading_man = capture.victim < middle_axis_;
    const Square from = squares[capture.taker];
    const Square to = squares[capture.victim];
    const Bitboard reach = capture.taker < middle_axis_ ? antibase::attacks(taker, from, blockers_) : kAllSquares;
    if (takes_leading_man && !contains(reach, to)) return;
    std::uint32_t key = takes_leading_man ? route.key_term(capture.taker, to) : 0;
    for (int axis = 0; axis < middle_axis_; ++axis) {
      if (axis != capture.taker && axis != capture.victim) key += route.key_term(axis, squares[axis]);
    }
    if (capture.taker >= middle_axis_) {
      reads_.push_back({.route = &route, .key = key, .step = kNoSquare, .crossed = 0});
    } else if (takes_leading_man) {
      const Bitboard crossed = between(from, to);
      for (const Square step : Squares(~(blockers_ | crossed)))
        reads_.push_back(
            {.route = &route, .key = key + route.key_term(middle_axis_, step), .step = step, .crossed = crossed});
    } else {
      for (const Square step : Squares(reach & ~blockers_)) {
        reads_.push_back({.route = &route,
                          .key = key + route.key_term(capture.taker, step),
                          .step = step,
                          .crossed = between(from, step)});
      }
    }
  }

  ANTIBASE_INLINE void add_read(const Read& read, const AxisSquares& squares) {
    const Capture& capture = read.route->capture;
    const Slab* won = read.planes[kWonPlane];
    const Slab* lost = read.planes[kLostPlane];
    Slab own_won;
    Slab own_lost;
    if (const Slab* const beyond = read.planes[kDistancePlane]; beyond != nullptr && cursed_ == Cursed::kDraws) {
      assign(own_won, [&](int k) { return at(*won, k) & ~at(*beyond, k); });
      assign(own_lost, [&](int k) { return at(*lost, k) & ~at(*beyond, k); });
      won = &own_won;
      lost = &own_lost;
    }
    // The flip has no swap of axes and comes first, so it joins a link's symmetry by exclusive or.
    if (const Symmetry symmetry = read.link.symmetry() ^ capture.below.flip; symmetry != kIdentity) {
      assign_preimage(own_won, *won, symmetry);
      assign_preimage(own_lost, *lost, symmetry);
      won = &own_won;
      lost = &own_lost;
    }
    if (capture.taker < middle_axis_) {
      add_outcomes(capture, read.step, *won, *lost, [&](int k) { return ~blocked(read.crossed, k); });
    } else if (capture.victim < middle_axis_) {
      const Square to = squares[capture.victim];
      for (const Square from : Squares(antibase::attacks(order_.piece(capture.taker), to, blockers_) & ~blockers_))
        add_outcomes(capture, from, *won, *lost, [&](int k) { return ~blocked(between(from, to), k); });
    } else {
      add_captures_within_cube(capture, *won, *lost);
    }
  }

  void add_captures_within_cube(const Capture& capture, const Slab& won, const Slab& lost) {
    const int bystander = (3 * (middle_axis_ + 1)) - capture.taker - capture.victim;
    for (const Square from : Squares(~blockers_)) {
      const Bitboard reach = antibase::attacks(order_.piece(capture.taker), from, blockers_);
      if (capture.victim < bystander) {
        add_outcomes(capture, from, won, lost, [&](int k) { return rows_on(reach, k) & ~at(lines_.between[from], k); });
      } else {
        add_outcomes(capture, from, won, lost, [&](int k) { return repeated(reach) & ~at(lines_.behind[from], k); });
      }
    }
  }

  template <class Takers>
  ANTIBASE_INLINE void add_outcomes(const Capture& capture, Square step, const Slab& won, const Slab& lost,
                                    const Takers& takers_at) {
    const int direction = capture.stepping_axis - middle_axis_;
    Outcomes& sum = sums_[direction][step];
    const Outcomes& before = contains(used_[direction], step) ? sum : kNoOutcomes;
    used_[direction] |= bit(step);
    ANTIBASE_UNROLL
    for (int k = 0; k < 8; ++k) {
      const RankVector takers = takers_at(k);
      set(sum.wins, k, at(before.wins, k) | (takers & at(lost, k)));
      set(sum.holds, k, at(before.holds, k) | (takers & ~at(won, k)));
    }
  }

  void turn_rank(int rank) {
    turned_rank_ = rank;
    for (int direction = 1; direction < 3; ++direction) {
      for (int plane = 0; plane < 2 && used_[direction] != 0; ++plane) {
        gather_rows(turned_[direction - 1][plane], rank, used_[direction],
                    [&](int square) -> const Slab& { return plane_of(sums_[direction][square], plane); });
      }
    }
  }

  static constexpr Outcomes kNoOutcomes{};

  // By the stepping man, who is the middle man, the row man or the lane man; and then by his square.
  std::array<std::array<Outcomes, kSquares>, 3> sums_;

  // The last two of those, by plane, for one rank of the middle man. The lane man is still on the rows.
  std::array<std::array<RankOfSlabs, 2>, 2> turned_;

  std::array<Bitboard, 3> used_{};
  int turned_rank_ = -1;
  const Numbering& order_;
  std::span<const CaptureRoute> routes_;
  const LineTables& lines_;
  int middle_axis_;
  Cursed cursed_;
  Bitboard blockers_ = 0;
  std::vector<Read> reads_;
};

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
