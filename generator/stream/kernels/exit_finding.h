// Finds the best pawn move, or move onto a power-up, in each position of a cube that has no capture. The values after a
// pawn's move are not stored whole, so they are computed again a cube at a time (see CubeValues).
#pragma once

#include "generator/solver/kernels/exits.h"
#include "generator/stream/kernels/cube_values.h"
#include "generator/stream/slices.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class ExitFinder final : public PageWorker {
 public:
  explicit ExitFinder(const ExitWork& work) : quiet_(work.index.numbering(), work.mover), work_(work) {
    const std::array sources{work.after_steps[0], work.after_steps[1], work.after_promotion};
    for (std::size_t kind = 0; kind < sources.size(); ++kind) {
      if (sources[kind] != nullptr) after_[kind] = std::make_unique<CubeValues>(*sources[kind], work.metric);
    }
    if (work.power_ups != nullptr) routes_.emplace(*work.power_ups);
    if (work.losses != nullptr) losses_.emplace(*work.losses);
  }

  void work_on(CubeRange cubes) override {
    PageWriter writer(work_.exits, cubes);
    {
      // This reader may pin the page that is being replaced, so it must be destroyed before the writer finishes.
      std::optional<RecordReader> earlier;
      if (work_.earlier.exits != nullptr) earlier.emplace(*work_.earlier.exits);
      for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
        best_.clear();
        offering_ = 0;
        if (earlier) add_earlier(*earlier, cube);
        quiet_middles_.reset();
        add_steps(cube);
        if (routes_) add_power_ups(cube, *routes_);
        for (const Square middle : Squares(best_.slabs())) write_slab(writer, middle);
        writer.end_cube(cube);
      }
    }
    writer.finish();
  }

 private:
  void add_earlier(RecordReader& earlier, CubeId cube) {
    const CubeIndex& index = *work_.earlier.index;
    const CubeLink link = index.link(index.key(work_.index.squares(cube)));
    Planes values;
    Slab all;
    fill(all, kAllSquares);
    for (const Square middle : Squares(link.exists() ? earlier.slabs(link.cube()) : 0)) {
      earlier.read(values, link.cube(), middle, work_.metric, {});
      best_.consider(middle, values, all);
    }
  }

  void add_steps(CubeId cube) {
    const probe::Numbering& order = work_.index.numbering();
    const probe::AxisSquares& squares = work_.index.squares(cube);
    for_each_pawn_step(order, squares, blockers_in_cube(order, squares), work_.mover, [&](int axis, PawnStep step) {
      const bool is_promotion = promotes(order, work_.mover, step);
      CubeValues* const after = after_[is_promotion ? 2 : static_cast<int>(step.is_double())].get();
      if (after == nullptr) return;
      probe::AxisSquares moved = squares;
      moved[axis] = step.to;
      const Bitboard wanted = find_quiet(squares) & ~step.path();
      if (wanted == 0) return;
      if (is_promotion ? after->set_cube(squares_after_promotion(squares, axis, step.to))
                       : after->set_cube(moved, step.crossed)) {
        const bool may_offer = work_.metric == probe::Metric::kDtz && !is_promotion && !step.is_double();
        for (const Square middle : Squares(wanted)) add_step(*after, cube, middle, step.path(), may_offer);
      }
    });
  }

  // Fills `quiet_slabs_` with the cube's positions that have no capture, if that is not done yet. Returns the slabs
  // that have any.
  Bitboard find_quiet(const probe::AxisSquares& squares) {
    if (quiet_middles_) return *quiet_middles_;
    quiet_.set_cube(squares);
    Bitboard middles = 0;
    for (const Square middle : Squares(quiet_.middles()))
      middles |= quiet_.assign_quiet(quiet_slabs_[middle], middle) ? bit(middle) : 0;
    return quiet_middles_.emplace(middles);
  }

  void add_step(CubeValues& after, CubeId cube, Square middle, Bitboard path, bool may_offer) {
    Slab movers;
    if (!assign(movers, [&](int k) { return at(quiet_slabs_[middle], k) & ~blocked(path, k); })) return;
    Planes values;
    after.assign_values(values, middle,
                        /*skips_wins=*/work_.metric == probe::Metric::kDtw && !has_losses(cube, middle));
    const Slab& lost = values[kLostPlane];
    if (may_offer) {
      const Slab& cursed = values.used > kDistancePlane ? values[kDistancePlane] : kEmptySlab;
      const Slab& before = contains(offering_, middle) ? offers_[middle] : kEmptySlab;
      assign(offers_[middle], [&](int k) {
        return at(before, k) | (at(movers, k) & at(lost, k) & at(after.forced(), k) & ~at(cursed, k));
      });
      offering_ |= bit(middle);
    }
    consider(cube, middle, values, movers);
  }

  void add_power_ups(CubeId cube, Routes& routes) {
    Exits exits(*work_.power_ups, routes);
    for (const Square middle : Squares(find_quiet(work_.index.squares(cube)))) {
      BestExit best;
      exits.consider_quiet_exits(best, quiet_.placement(middle), work_.mover, quiet_slabs_[middle]);
      Slab movers;
      if (!copy(movers, best.found())) continue;

      // Finishing for dtz adds no ply. It gives the results from the mover's point of view, so wins and losses are
      // swapped back.
      Planes& values = best.finish(probe::Metric::kDtz);
      std::swap(values[kWonPlane], values[kLostPlane]);
      assign(values[kUnwonPlane], [&](int k) { return ~at(values[kWonPlane], k); });
      consider(cube, middle, values, movers);
    }
  }

  bool has_losses(CubeId cube, Square middle) const {
    return losses_ && contains(losses_->set().cubes[cube].slabs, middle);
  }

  // It overwrites both `values` and `movers`.
  void consider(CubeId cube, Square middle, Planes& values, Slab& movers) {
    if (work_.metric == probe::Metric::kDtw) {
      Slab matter;
      fill(matter, 0);
      if (losses_ && has_losses(cube, middle)) assign_packed(matter, losses_->view(cube), middle);
      add(matter, values[kLostPlane]);
      if (!keep(movers, matter)) return;
      copy(values[kUnwonPlane], values[kLostPlane]);
    }
    best_.consider(middle, values, movers);
  }

  void write_slab(PageWriter& writer, Square middle) {
    Planes& best = best_.of(middle);
    complement_win_distances(best);
    records_.clear();
    add_value_records(records_, best, work_.metric, contains(offering_, middle) ? offers_[middle] : kEmptySlab);
    writer.add_records(middle, records_);
  }

  CubeOutcomes best_;
  std::array<Slab, kSquares> quiet_slabs_;
  std::array<Slab, kSquares> offers_;
  Bitboard offering_ = 0;  // the slabs for which `offers_` is filled
  QuietPositions quiet_;
  const ExitWork& work_;
  std::array<std::unique_ptr<CubeValues>, 3> after_;  // a single step, a double one, and a promotion
  std::optional<Bitboard> quiet_middles_;             // the cached result of find_quiet for this cube
  std::optional<Routes> routes_;
  std::optional<PageReader> losses_;
  system::Bytes records_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
