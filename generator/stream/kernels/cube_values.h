// Computes the values of a cube's positions: from the subtables for those with a capture, and from records for the
// others. The values use the planes of outcomes.h.
#pragma once

#include "generator/stream/kernels/cube_captures.h"
#include "generator/stream/kernels/packed_slabs.h"
#include "generator/stream/kernels/quiet_positions.h"
#include "generator/stream/kernels/slab_records.h"
#include "generator/stream/stream_kernels.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class CubeValues {
 public:
  // For wdl it gives no distances. For dtz it gives only the bit that marks a cursed or blessed result.
  CubeValues(const SliceValues& of, probe::Metric metric)
      : captures_(of.index.numbering(), of.routes, metric),
        quiet_(of.index.numbering(), of.turn),
        of_(of),
        order_(of.index.numbering()),
        metric_(metric) {
    if (of.results != nullptr) results_.emplace(*of.results);
  }

  // The squares need not be canonical. `crossed` is the square that a double step has just passed over. If there are
  // results, it returns false when the cube is not in their index.
  bool set_cube(const probe::AxisSquares& squares, Square crossed = kNoSquare) {
    if (results_) {
      link_ = of_.index.link(of_.index.key(squares));
      if (!link_.exists()) return false;
    }
    crossed_ = order_.table().rules->en_passant ? crossed : kNoSquare;
    quiet_.set_cube(squares);
    captures_.set_cube(squares, crossed_);
    return true;
  }

  Bitboard free_squares() const { return quiet_.free_squares(); }

  // The positions with a capture, and those without, in the slab of the last call of assign_values.
  const Slab& forced() const { return forced_; }
  const Slab& quiet() const { return quiet_positions_; }

  // It is quickest if `middle` rises from call to call. If there are no results, a position with no capture is in no
  // plane. With `skips_wins`, the records that have only wins are not read.
  void assign_values(Planes& values, Square middle, bool skips_wins = false) {
    quiet_.assign_legal(forced_, middle);
    bool has_quiet = quiet_.assign_quiet(quiet_positions_, middle);
    if (has_quiet && crossed_ != kNoSquare) has_quiet = quiet_.remove_en_passant(quiet_positions_, middle, crossed_);
    if (!has_quiet) fill(quiet_positions_, 0);
    // A capture en passant onto a power-up is left to ExitContext::value_of_rare.
    if (crossed_ != kNoSquare && order_.table().board.power_up_at(crossed_))
      quiet_.remove_en_passant(forced_, middle, crossed_);
    remove(forced_, quiet_positions_);
    assign_captures(values, middle);
    if (has_quiet && results_) add_results(values, middle, skips_wins);
  }

 private:
  void assign_captures(Planes& values, Square middle) {
    captures_.assign_outcomes(values, middle);
    // Convert the outcomes to values. For dtw, the ply of the capture is added in the same loop.
    const RankVector adds = broadcast(metric_ == probe::Metric::kDtw ? kAllSquares : 0);
    const int used = values.used;
    Slab last;
    for (int first = 0; first < 8; first += kRanksAtOnce) {
      SomeRanks wins;
      SomeRanks decided;
      SomeRanks carry;
      for_some_ranks(first, [&](int k, int n) {
        wins[n] = at(values[kWinsPlane], k);
        decided[n] = at(forced_, k) & (wins[n] | ~at(values[kHoldsPlane], k));
        carry[n] = decided[n] & adds;
        set(values[kLostPlane], k, decided[n] & ~wins[n]);
        set(values[kUnwonPlane], k, at(forced_, k) & ~wins[n]);
      });
      for (int plane = kDistancePlane; plane < used; ++plane) {
        for_some_ranks(first, [&](int k, int n) {
          const RankVector bits = (at(values[plane], k) ^ wins[n]) & decided[n];
          set(values[plane], k, bits ^ carry[n]);
          carry[n] = carry[n] & bits;
        });
      }
      for_some_ranks(first, [&](int k, int n) { set(last, k, carry[n]); });
    }
    if (metric_ == probe::Metric::kDtw && any(last)) add_one_ply(values, last, used);
    drop_empty_planes(values);
  }

  void add_results(Planes& values, Square middle, bool skips_wins) {
    const Symmetry symmetry = link_.symmetry();
    Planes stored;
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the caller has checked
    if (!results_->read(stored, link_.cube(), image(middle, symmetry), metric_, {.skips_wins = skips_wins})) return;
    values.grow(stored.used);
    for (int plane = 0; plane < stored.used; ++plane) {
      if (symmetry != kIdentity) assign_preimage(stored[plane], stored[plane], symmetry);
      if (of_.has_one_order) add_other_order(stored[plane]);
      keep(stored[plane], quiet_positions_);
      // The distance of a draw is a don't-care in a file, so it is cleared.
      if (plane >= kDistancePlane) {
        assign(stored[plane],
               [&](int k) { return at(stored[plane], k) & (at(stored[kLostPlane], k) | ~at(stored[kUnwonPlane], k)); });
      }
      add(values[plane], stored[plane]);
    }
  }

  CubeCaptures captures_;
  QuietPositions quiet_;
  Slab forced_;
  Slab quiet_positions_;
  std::optional<RecordReader> results_;
  const SliceValues of_;
  const probe::Numbering& order_;
  probe::Metric metric_;
  CubeLink link_;
  Square crossed_ = kNoSquare;
};

// Stores one slab's values in the group, in the form that GroupCube describes.
inline void add_to_group(GroupCube& cube, Square middle, const Planes& values, Arena& arena) {
  const int bits = values.used - kDistancePlane;
  const Slab& lost = values[kLostPlane];
  const bool has_losses = any(lost);
  if (!has_losses && bits == 0) return;
  const std::size_t bytes = (bits + 1) * sizeof(Slab);
  auto* const planes = reinterpret_cast<Slab*>(arena.reserve_bytes(bytes));
  arena.commit_bytes(bytes);
  copy(planes[0], lost);
  for (int place = 0; place < bits; ++place)
    assign(planes[place + 1], [&](int k) { return at(values[kDistancePlane + place], k) ^ at(lost, k); });
  cube.planes[middle] = planes;
  cube.bits[middle] = static_cast<std::uint8_t>(bits);
  cube.used |= bit(middle);
  cube.losing |= has_losses ? bit(middle) : 0;
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
