// Finds the best capture in every position of a cube. Each capture reads whole slabs of a subtable, one for each square
// of its stepping man (see Capture). The results are gathered separately for each of the cube's three men, and are
// transposed into the cube's own slabs only at the end.
#pragma once

#include <span>
#include <vector>

#include "generator/solver/kernels/cube_reordering.h"
#include "generator/solver/kernels/slab_moves.h"
#include "generator/solver/line_tables.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/cube_index.h"
#include "generator/stream/kernels/outcomes.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class CubeCaptures {
 public:
  // The metric says how many planes of distance to read. For wdl it reads none.
  CubeCaptures(const probe::Numbering& order, std::span<const CaptureRoute> routes, probe::Metric metric)
      : order_(order),
        routes_(routes),
        lines_(line_tables()),
        middle_axis_(order.men() - 3),
        most_planes_(metric == probe::Metric::kWdl ? kDistancePlane : most_planes(metric)) {}

  // Reads all the cube's captures. `crossed` is the square on which a pawn may be captured en passant.
  void set_cube(const probe::AxisSquares& squares, Square crossed = kNoSquare) {
    blockers_ = blockers_in_cube(order_, squares);
    free_ = order_.table().board.floor() & ~blockers_;
    reads_.clear();
    for (const CaptureRoute& route : routes_) list_reads(route, squares, crossed);

    // Each of these steps misses the cache, so each is done for all the reads before the next.
    for (Read& read : reads_) read.link = read.route->subtable->index->link(read.key);
    planes_ = kDistancePlane;
    for (Read& read : reads_) {
      const SlabValues& values = read.route->subtable->values;
      read.planes = values.planes(read.link.slab());
      if (read.planes[kDistancePlane] != nullptr)
        read.used = std::min(values.used_planes(read.link.slab()), most_planes_);
      planes_ = std::max(planes_, read.used);
    }
    used_ = {};
    const std::size_t reads_ahead = planes_ > 3 ? 1 : 4;
    for (std::size_t place = 0; place < reads_.size() + reads_ahead; ++place) {
      for (int plane = 0; place < reads_.size() && plane < reads_[place].used; ++plane)
        prefetch(*reads_[place].planes[plane]);
      if (place >= reads_ahead) add_read(reads_[place - reads_ahead], squares);
    }
    gathered_rank_ = -1;
  }

  // Sets `outcomes` to those of the best captures in one slab. An illegal capture leads to a position that its table
  // stores as won, so it counts as no capture. The bits of illegal positions mean nothing. It is quickest if `middle`
  // rises from call to call.
  ANTIBASE_INLINE void assign_outcomes(Planes& outcomes, Square middle) {
    if (rank_of(middle) != gathered_rank_) gather_rank(rank_of(middle));
    const int file = file_of(middle);
    outcomes.used = planes_;
    for (int plane = 0; plane < planes_ && used_[2] != 0; ++plane) transpose(gathered_[1][plane][file]);
    if (planes_ > kDistancePlane) {
      assign_with_distances(outcomes, middle);
      return;
    }
    for (int plane = 0; plane < kDistancePlane; ++plane) {
      const Slab& own = contains(used_[0], middle) ? sum_of(0, middle)[plane] : kEmptySlab;
      const Slab& rows = used_[1] != 0 ? gathered_[0][plane][file] : kEmptySlab;
      const Slab& lanes = used_[2] != 0 ? gathered_[1][plane][file] : kEmptySlab;
      assign(outcomes[plane], [&](int k) { return at(own, k) | at(rows, k) | at(lanes, k); });
    }
  }

 private:
  struct Read {
    const CaptureRoute* route;
    std::uint32_t key;
    Square step;  // the stepping man's square, if the taker is a leading man
    SlabLink link{};
    Bitboard crossed;
    const Slab* const* planes = nullptr;
    int used = kDistancePlane;
  };

  Slab* sum_of(int direction, int step) {
    return &sums_[static_cast<std::size_t>((direction * kSquares) + step) * planes_];
  }

  void assign_with_distances(Planes& outcomes, Square middle) {
    const Slab* const own = contains(used_[0], middle) ? sum_of(0, middle) : nullptr;
    for (int plane = 0; plane < planes_; ++plane) copy(outcomes[plane], own != nullptr ? own[plane] : kEmptySlab);
    Slab all;
    fill(all, kAllSquares);
    for (int direction = 1; direction < 3; ++direction) {
      const std::array<RankOfSlabs, kMostPlanes>& gathered = gathered_[direction - 1];
      const int file = file_of(middle);
      if (used_[direction] != 0)
        keep_best(outcomes, {gathered[kHoldsPlane][file], &gathered[kWinsPlane][file], planes_ - kDistancePlane, 8},
                  all);
    }
  }

  void list_reads(const CaptureRoute& route, const probe::AxisSquares& squares, Square crossed_by_pawn) {
    const Capture& capture = route.capture;
    const Piece taker = order_.piece(capture.taker);
    const bool takes_leading_man = capture.victim < middle_axis_;
    const Square from = squares[capture.taker];
    const Square to =
        capture.is_en_passant ? square_behind(opponent(taker.color), squares[capture.victim]) : squares[capture.victim];
    if (capture.is_en_passant && to != crossed_by_pawn) return;
    const Bitboard reach =
        capture.taker < middle_axis_ ? core::attacks(taker, from, blockers_) & capture.destinations : kAllSquares;
    if (takes_leading_man && !contains(reach, to)) return;

    std::uint32_t key = takes_leading_man ? route.key_term(capture.taker, to) : 0;
    for (int axis = 0; axis < middle_axis_; ++axis) {
      if (axis != capture.taker && axis != capture.victim) key += route.key_term(axis, squares[axis]);
    }
    if (capture.taker >= middle_axis_) {
      reads_.push_back({.route = &route, .key = key, .step = kNoSquare, .crossed = 0});
    } else if (takes_leading_man) {
      const Bitboard crossed = between(from, to);
      for (const Square step : Squares(free_ & ~(crossed | bit(to))))
        reads_.push_back(
            {.route = &route, .key = key + route.key_term(middle_axis_, step), .step = step, .crossed = crossed});
    } else {
      for (const Square step : Squares(reach & free_)) {
        reads_.push_back({.route = &route,
                          .key = key + route.key_term(capture.taker, step),
                          .step = step,
                          .crossed = between(from, step)});
      }
    }
  }

  ANTIBASE_INLINE void add_read(const Read& read, const probe::AxisSquares& squares) {
    const Capture& capture = read.route->capture;
    // The flip never swaps the axes and is applied first, so it composes with a link's symmetry by XOR.
    const Symmetry symmetry = read.link.symmetry() ^ capture.below.flip;
    const Slab* won = read.planes[kWonPlane];
    const Slab* lost = read.planes[kLostPlane];
    if (symmetry != kIdentity || planes_ > kDistancePlane) {
      for (read_.used = 0; read_.used < read.used; ++read_.used)
        assign_preimage(read_[read_.used], *read.planes[read_.used], symmetry);
      won = &read_[kWonPlane];
      lost = &read_[kLostPlane];
    }
    if (planes_ > kDistancePlane) {
      assign(read_[kHoldsPlane], [&](int k) { return ~at(read_[kWonPlane], k); });
      complement_win_distances(read_);
    }

    if (capture.taker < middle_axis_) {
      add_outcomes(capture, read.step, *won, *lost, [&](int k) { return ~blocked(read.crossed, k); });
    } else if (capture.victim < middle_axis_) {
      const Square to = squares[capture.victim];
      for (const Square from : Squares(core::attacks(order_.piece(capture.taker), to, blockers_) & free_))
        add_outcomes(capture, from, *won, *lost, [&](int k) { return ~blocked(between(from, to), k); });
    } else {
      add_captures_within_cube(capture, *won, *lost);
    }
  }

  void add_captures_within_cube(const Capture& capture, const Slab& won, const Slab& lost) {
    const int bystander = (3 * (middle_axis_ + 1)) - capture.taker - capture.victim;
    for (const Square from : Squares(free_)) {
      const Bitboard reach = core::attacks(order_.piece(capture.taker), from, blockers_);
      if (capture.victim < bystander) {
        add_outcomes(capture, from, won, lost, [&](int k) { return rows_on(reach, k) & ~at(lines_.between[from], k); });
      } else {
        add_outcomes(capture, from, won, lost, [&](int k) { return broadcast(reach) & ~at(lines_.behind[from], k); });
      }
    }
  }

  template <class Takers>
  ANTIBASE_INLINE void add_outcomes(const Capture& capture, Square step, const Slab& won, const Slab& lost,
                                    const Takers& takers_at) {
    const int direction = capture.stepping_axis - middle_axis_;
    Slab* const sum = sum_of(direction, step);
    const bool is_used = contains(used_[direction], step);
    used_[direction] |= bit(step);
    if (planes_ > kDistancePlane) {
      Slab takers;
      assign(takers, takers_at);
      if (is_used) keep_best(sum, planes_ - kDistancePlane, view_of(read_), takers);
      if (!is_used) ANTIBASE_TARGET::assign_outcomes(sum, planes_ - kDistancePlane, view_of(read_), takers);
      return;
    }
    const Slab* const before = is_used ? sum : kNoOutcomes.data();
    ANTIBASE_UNROLL
    for (int k = 0; k < 8; ++k) {
      const RankVector takers = takers_at(k);
      set(sum[kWinsPlane], k, at(before[kWinsPlane], k) | (takers & at(lost, k)));
      set(sum[kHoldsPlane], k, at(before[kHoldsPlane], k) | (takers & ~at(won, k)));
    }
  }

  void gather_rank(int rank) {
    gathered_rank_ = rank;
    for (int direction = 1; direction < 3; ++direction) {
      for (int plane = 0; plane < planes_ && used_[direction] != 0; ++plane) {
        gather_rows(gathered_[direction - 1][plane], rank, used_[direction],
                    [&](int square) -> const Slab& { return sum_of(direction, square)[plane]; });
      }
    }
  }

  static constexpr std::array<Slab, kDistancePlane> kNoOutcomes{};

  // The best outcomes so far. They are indexed by the direction, which says whether the stepping man is the middle man,
  // the row man or the lane man; then by his square; and then by plane.
  std::array<Slab, std::size_t{3} * kSquares * kMostPlanes> sums_;

  // The sums of the last two directions, rearranged for one rank of the middle man. In the second of them, the lane man
  // is still on the rows.
  std::array<std::array<RankOfSlabs, kMostPlanes>, 2> gathered_;

  // The slab that was read last, if it needed a symmetry. In a cube with distances every slab is copied here, as
  // outcomes.
  Planes read_;
  int planes_ = kDistancePlane;     // the number of planes that this cube needs
  std::array<Bitboard, 3> used_{};  // for each direction, the squares that have a sum
  int gathered_rank_ = -1;
  const probe::Numbering& order_;
  std::span<const CaptureRoute> routes_;
  const LineTables& lines_;
  int middle_axis_;
  int most_planes_;
  Bitboard blockers_ = 0;
  Bitboard free_ = 0;
  std::vector<Read> reads_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
