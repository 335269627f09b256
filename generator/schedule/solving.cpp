#include "generator/schedule/solving.h"

#include <utility>

#include "generator/solver/solver.h"
#include "generator/stream/stream_solver.h"

namespace antibase::generator {
namespace {

std::unique_ptr<SolutionWriter> writer_for(const SolvingWork& work) {
  return std::make_unique<SolutionWriter>(probe::FileId{work.job.table, work.solve.metric}, work.job.spawn_limit,
                                          work.results, work.distances, work.means.encoders);
}

// Its packing keeps no state from one block to the next, so all threads share it as their BlockPacker.
class SlabSolving final : public Solving, private BlockPacker {
 public:
  explicit SlabSolving(SolvingWork work)
      : work_(std::move(work)),
        index_(probe::Numbering(work_.job.table), work_.resources.team),
        solver_(load_context(), work_.resources,
                [this](double slabs) { work_.progress((1 - kShareOfLoading) * slabs / index_.size()); }),
        writer_(writer_for(work_)) {
    work_.progress(kShareOfLoading);
  }

  std::size_t strips() const override { return solver_.strips().size(); }

  void solve_strip(std::size_t strip) override {
    solver_.solve_strip(solver_.strips()[strip], [this](const Wave& wave) {
      writer_->write(wave.runs, wave.earlier_runs, work_.resources, [this]() -> BlockPacker& { return *this; });
    });
  }

  void finish() override {
    std::vector<std::uint64_t> runs;
    for (const Strip& strip : solver_.strips()) {
      for (const Wave& wave : strip) runs.insert(runs.end(), wave.runs.begin(), wave.runs.end());
    }
    writer_->finish(solver_.statistics(), runs);
  }

 private:
  static constexpr double kShareOfLoading = 0.25;

  ExitContext load_context() const {
    ExitContext context =
        work_.means.subtables.context_for(index_, work_.solve.metric, work_.resources, work_.job.spawn_limit);
    context.is_for_listing = work_.means.request.is_export();
    return context;
  }

  void pack(Color turn, probe::BlockSpan block, PackedResults& results, PackedDistances& distances) override {
    const PackWork packing{index_, solver_.sides(), work_.solve.metric, solver_.spawn_limit(), turn, block};
    if (work_.means.request.is_export()) {
      work_.resources.kernels.pack_listing(packing, results, distances);
      return;
    }
    if (work_.results != nullptr) work_.resources.kernels.pack_results(packing, results);
    if (work_.distances != nullptr) work_.resources.kernels.pack_distances(packing, distances);
  }

  SolvingWork work_;
  SlabIndex index_;
  SlabSolver solver_;
  std::unique_ptr<SolutionWriter> writer_;
};

// It reports a single strip. The stream solver takes its own strips one after another, since each has work for many
// threads.
class StreamSolving final : public Solving {
 public:
  explicit StreamSolving(SolvingWork work) : work_(std::move(work)) {}

  std::size_t strips() const override { return 1; }

  void solve_strip(std::size_t /*strip*/) override {
    const BuildRequest& request = work_.means.request;
    const probe::FileId solved{work_.job.table, work_.solve.metric};
    probe::MetricSet files;
    if (work_.results != nullptr) files.add(probe::Metric::kWdl);
    if (work_.distances != nullptr) files.add(solved.metric);
    Checkpoint checkpoint = request.checkpoint_of(solved, files, work_.job.spawn_limit);
    SpillStore store(work_.resources.memory, work_.means.spare, request.scratch_for(solved.table) / "scratch",
                     *request.disk);
    const StreamJob job{.solved = solved,
                        .spawn_limit = work_.job.spawn_limit,
                        .budget = work_.solve.memory.pages,
                        .least_cubes_of_strip = request.least_cubes_of_strip,
                        .progress = work_.progress,
                        .new_writer = [this] { return writer_for(work_); },
                        .is_for_listing = request.is_export()};
    solve_by_streaming(job, work_.means.subtables, work_.resources, store, checkpoint);
  }

  void finish() override {}

 private:
  SolvingWork work_;
};

}  // namespace

std::unique_ptr<Solving> start_solving(SolvingWork work) {
  if (work.solve.streams) return std::make_unique<StreamSolving>(std::move(work));
  return std::make_unique<SlabSolving>(std::move(work));
}

}  // namespace antibase::generator
