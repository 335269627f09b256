#include "generator/stream/stream_solver.h"

#include <algorithm>

#include "generator/solver/solver.h"
#include "generator/stream/orders.h"
#include "generator/stream/passes.h"
#include "generator/stream/ply_loop.h"
#include "generator/stream/side_stream.h"
#include "probe/format/omissions.h"

namespace antibase::generator {
namespace {

// For reporting progress: the fraction of a wave's work that finding one side's open positions takes.
constexpr double kShareOfASide = 0.35;

// About half the work of the ply loop is in its first ten plies.
double share_before(Ply ply) { return 0.2 * ply / (ply + 10.0); }

// The tables that taking a power-up leads to. They are read a slab at a time, as the slab solver reads them.
struct PowerUps {
  PowerUps(const probe::Numbering& order, const StreamJob& job, Subtables& subtables, const Resources& resources)
      : no_slices(order, resources.team, {1, {}}),
        context(subtables.context_of_power_ups(no_slices, job.solved.metric, resources, job.spawn_limit)) {}

  SlabIndex no_slices;
  ExitContext context;
};

class StreamSolver {
 public:
  StreamSolver(const StreamJob& job, Subtables& subtables, const Resources& resources, SpillStore& store)
      : job_(job),
        table_(job.solved.table),
        metric_(job.solved.metric),
        resources_(resources),
        store_(store),
        subtables_(subtables),
        loader_(table_, job.spawn_limit, subtables, store, resources),
        files_(table_),
        order_(order_for_plies(table_)),
        plan_(stream_waves(table_, job.least_cubes_of_strip)) {}

  probe::Statistics solve(Checkpoint& checkpoint) {
    resume(checkpoint);
    for (StreamState::Counters& counters = state_->counters;; checkpoint.save_if_due(*state_)) {
      while (counters.step != WaveStep::kPlies) {
        const auto step = std::exchange(counters.step, static_cast<WaveStep>(static_cast<int>(counters.step) + 1));
        store_.set_budget(job_.budget.while_streaming);
        if (run_step(step)) checkpoint.save_if_due(*state_);
      }
      store_.set_budget(job_.budget.afterwards);
      run_plies(checkpoint);
      write_wave();
      if (counters.wave + 1 == plan_.size()) break;
      counters = {.wave = counters.wave + 1};
      state_->fit_to_wave();
    }
    finish_files();
    return state_->statistics;
  }

 private:
  void resume(const Checkpoint& checkpoint) {
    store_.set_budget(job_.budget.afterwards);
    const auto start = [this] {
      state_ = std::make_unique<StreamState>(order_, plan_, resources_.team, store_, job_.new_writer);
    };
    start();
    if (checkpoint.exists() && !checkpoint.load(*state_)) start();
    state_->fit_to_wave();

    const StreamState::Counters& counters = state_->counters;
    const int sides = std::max(static_cast<int>(counters.step) - static_cast<int>(WaveStep::kWhiteStream), 0);
    job_.progress(static_cast<double>(counters.wave) / static_cast<double>(plan_.size()));
    report((sides * kShareOfASide) + share_before(counters.next_ply));
  }

  void report(double share_of_wave) const { job_.progress(share_of_wave / static_cast<double>(plan_.size())); }

  WaveState& current_wave() { return state_->waves.back(); }
  bool has_pawns(Color color) const { return table_.material.count({color, kPawn}) > 0; }

  // The wave of this strip whose pawns are `ranks` further advanced than the current wave's, or null if there is none.
  // `ranks` may be negative.
  const StreamWave* wave_ahead(int ranks) {
    const auto found = std::ranges::find_if(plan_, [&](const StreamWave& wave) {
      return wave.strip == current_wave().wave.strip && wave.advance == current_wave().wave.advance + ranks;
    });
    return found != plan_.end() ? &*found : nullptr;
  }

  // Whether a pawn's step may lead to this side's positions in the wave.
  bool is_reached_by_pawn_step(Color turn) {
    return has_pawns(opponent(turn)) && (wave_ahead(-1) != nullptr || wave_ahead(-2) != nullptr);
  }

  bool has_double_steps(const StreamWave* wave, Color mover) const {
    return wave != nullptr && std::ranges::any_of(wave->slices.placements, [&](const probe::AxisSquares& squares) {
             return has_pawn_on(order_, squares, mover, rank_squares(relative_rank(mover, 1)));
           });
  }

  std::array<bool, 2> keeps_all_wins() {
    const auto keeps = [this](Color turn) {
      const bool is_written = turn == kWhite || !table_.one_sided();
      if (job_.is_for_listing) return is_written;
      const bool is_stored = is_written && !probe::omits_win_distances(table_);
      return metric_ == probe::Metric::kDtw && (is_stored || is_reached_by_pawn_step(turn));
    };
    return {keeps(kWhite), keeps(kBlack)};
  }

  const std::vector<CaptureRoute>& routes_of(WaveState& wave, const CubeIndex& order, Color taker) {
    std::optional<std::vector<CaptureRoute>>& routes = wave.routes[taker];
    return routes ? *routes : routes.emplace(loader_.routes_to_solve(order, taker, metric_));
  }

  // Runs one of the steps before the plies, and returns whether it had anything to do.
  bool run_step(WaveStep step) {
    switch (step) {
      case WaveStep::kWhitePromotions: return find_promotions(kWhite);
      case WaveStep::kBlackPromotions: return find_promotions(kBlack);
      case WaveStep::kExits: return find_exits();
      default: find_open(step == WaveStep::kWhiteStream ? kWhite : kBlack); return true;
    }
  }

  void run(const ExitWork& work) const {
    run_on_pages(work.exits.grid, resources_, [&] { return resources_.kernels.stream->new_exit_finder(work); });
  }

  // Evaluates the promotions of `mover` for the whole strip. The table of each kind is loaded in turn, and only the
  // best value is kept.
  bool find_promotions(Color mover) {
    const std::size_t wave = state_->counters.wave;
    if (!state_->promoters || (wave > 0 && plan_[wave - 1].strip == plan_[wave].strip)) return false;
    WaveState& promoters = *state_->promoters;
    const Slices after = after_promotion(order_, promoters.index.slices(), mover);
    if (after.placements.empty()) return false;

    OpenPositions& side = promoters.sides[mover];
    if (metric_ == probe::Metric::kDtw) loader_.read_losses(promoters.index, mover, side.stored_losses);
    const Promoters losing{promoters.index, side.stored_losses};
    const WantedValues wanted{
        .draws = metric_ == probe::Metric::kDtz, .wins = !side.stored_losses.empty(), .promoters = &losing};
    const std::size_t at_once = promoted_slices_at_once(order_, job_.least_cubes_of_strip);
    for (const Kind kind : table_.rules->promotions()) {
      const probe::Numbering order = order_after_promotion(order_, {mover, kind});
      const std::vector<probe::AxisSquares> all = canonical(order, after).placements;
      for (std::span rest = all; !rest.empty();) {
        const std::span some = rest.first(std::min(rest.size(), at_once));
        rest = rest.subspan(some.size());
        const LoadedSlices loaded =
            loader_.load(order, {after.men, {some.begin(), some.end()}}, opponent(mover), metric_, wanted);
        const SliceValues slice_values = loaded.slice_values();
        run({.index = promoters.index,
             .mover = mover,
             .metric = metric_,
             .exits = side.exits,
             .after_promotion = &slice_values,
             .earlier = {&promoters.index, &side.exits},
             .losses = &side.stored_losses});
      }
    }
    side.stored_losses.clear();
    return true;
  }

  const ExitContext* power_ups() {
    if (table_.board.all_power_ups() == 0) return nullptr;
    if (!power_ups_) power_ups_ = std::make_unique<PowerUps>(order_, job_, subtables_, resources_);
    return &power_ups_->context;
  }

  bool find_exits() {
    for (const Color mover : kColors) {
      OpenPositions& side = current_wave().sides[mover];
      if (metric_ == probe::Metric::kDtw) loader_.read_losses(current_wave().index, mover, side.stored_losses);
      if (!has_pawns(mover) && table_.board.all_power_ups() == 0) continue;

      const Color other = opponent(mover);
      std::array<std::optional<SliceValues>, 2> ahead;
      ExitWork work{.index = current_wave().index,
                    .mover = mover,
                    .metric = metric_,
                    .exits = side.exits,
                    .power_ups = power_ups(),
                    .losses = &side.stored_losses};
      if (state_->promoters) work.earlier = {&state_->promoters->index, &state_->promoters->sides[mover].exits};
      for (WaveState& later : state_->waves) {
        const int ranks = later.wave.advance - current_wave().wave.advance;
        if (ranks == 0 || !has_pawns(mover) || (ranks == 2 && !has_double_steps(&current_wave().wave, mover))) continue;
        work.after_steps[ranks - 1] =
            &ahead[ranks - 1].emplace(SliceValues{later.index, other, routes_of(later, later.index, other),
                                                  &later.sides[other].results, order_.inner_pair()});
      }
      run(work);
      for (WaveState& later : state_->waves) {
        if (&later.wave != wave_ahead(1) || !has_double_steps(wave_ahead(-1), mover)) later.routes[other].reset();
      }
    }
    if (table_.material.pawns() == 0) power_ups_.reset();
    return metric_ == probe::Metric::kDtw || has_quiet_exits(table_);
  }

  void find_open(Color mover) {
    constexpr double kShareOfLoading = 0.3;
    const Color other = opponent(mover);
    std::optional<CubeIndex> own_order;
    if (!streams_in_place(job_.solved)) own_order.emplace(order_for_stream(job_.solved, mover), resources_.team);
    const CubeIndex& order = own_order ? *own_order : current_wave().index;
    const StreamWork work{order,
                          current_wave().index,
                          mover,
                          routes_of(current_wave(), order, other),
                          current_wave().sides,
                          keeps_all_wins()[mover],
                          job_.is_for_listing};
    report(kShareOfASide * kShareOfLoading);

    const auto progress = [this](double share) { report(share * kShareOfASide * (1 - kShareOfLoading)); };
    add_counts(metric_ == probe::Metric::kDtw ? stream_distances(work, resources_, progress)
                                              : stream_side(work, resources_, progress),
               order);
    if (!is_reached_by_pawn_step(other)) current_wave().routes[other].reset();
    if (mover == kWhite) return;
    for (OpenPositions& side : current_wave().sides) side.stored_losses.clear();
  }

  void add_counts(const Tally& tally, const CubeIndex& order) {
    add_statistics(state_->statistics, statistics_of_cubes(tally, order, files_));
  }

  void run_plies(Checkpoint& checkpoint) {
    StreamState::Counters& counters = state_->counters;
    for (PlyLoop loop({current_wave().index, current_wave().sides, metric_, keeps_all_wins()}, resources_);
         counters.next_ply != kNever;) {
      const Ply ply = counters.next_ply;
      add_counts(loop.run_ply(counters.next_ply), current_wave().index);
      report(share_before(counters.next_ply) - share_before(ply));
      checkpoint.save_if_due(*state_);
    }
  }

  void write_wave() {
    WaveState& wave = current_wave();
    for (const Color turn : kColors) {
      const bool keeps_draws = metric_ == probe::Metric::kDtz && is_reached_by_pawn_step(turn);
      for_each_page_of({0, wave.grid.cubes()}, wave.grid, resources_, [&](CubeRange cubes) {
        close_page(wave.sides[turn], wave.grid.page_of(cubes.begin), keeps_draws);
      });
    }
    if (job_.new_writer) {
      const PackingWork work{wave.index, wave.sides, files_, metric_, job_.spawn_limit, job_.is_for_listing};
      PerThread<BlockPacker> packers(resources_.team);
      state_->own_writer().write(wave.wave.runs, wave.wave.earlier_runs, resources_, [&]() -> BlockPacker& {
        return packers.own_from([&] { return resources_.kernels.stream->new_block_packer(work); });
      });
    }
    for (const Color turn : kColors) {
      wave.sides[turn].states.clear();
      if (!is_reached_by_pawn_step(turn)) wave.sides[turn].results.clear();
    }
    report(1 - (2 * kShareOfASide) - share_before(kNever));
  }

  void finish_files() {
    if (!job_.new_writer) return;
    std::vector<std::uint64_t> runs;
    for (const StreamWave& wave : plan_) runs.insert(runs.end(), wave.runs.begin(), wave.runs.end());
    state_->own_writer().finish(state_->statistics, runs);
  }

  const StreamJob& job_;
  const probe::TableId& table_;
  probe::Metric metric_;
  const Resources& resources_;
  SpillStore& store_;
  Subtables& subtables_;
  SliceLoader loader_;
  const probe::Numbering files_;
  const probe::Numbering order_;
  const std::vector<StreamWave> plan_;
  std::unique_ptr<StreamState> state_;
  std::unique_ptr<PowerUps> power_ups_;
};

}  // namespace

probe::Statistics solve_by_streaming(const StreamJob& job, Subtables& subtables, const Resources& resources,
                                     SpillStore& store, Checkpoint& checkpoint) {
  return StreamSolver(job, subtables, resources, store).solve(checkpoint);
}

}  // namespace antibase::generator
