#include "generator/schedule/solving.h"

#include <utility>

#include "generator/solver/solver.h"
#include "generator/stream/stream_solver.h"

namespace antibase {
namespace {

SolutionWriter writer_for(const SolvingWork& work) {
  return {{work.job.table, work.solve.metric}, work.job.spawn_limit, work.results, work.distances, work.means.encoders};
}

// Its packing keeps nothing from one block to the next, so threads share it.
class SlabSolving final : public Solving, private BlockPacker {
 public:
  explicit SlabSolving(SolvingWork work)
      : work_(std::move(work)),
        index_(Numbering(work_.job.table), work_.resources.team),
        solver_(work_.means.subtables.context_for(index_, work_.solve.metric, work_.resources, work_.job.spawn_limit),
                work_.resources,
                [this](double slabs) { work_.progress((1 - kShareOfLoading) * slabs / index_.size()); }),
        writer_(writer_for(work_)) {
    work_.progress(kShareOfLoading);
  }

  std::size_t strips() const override { return solver_.strips().size(); }

  void solve_strip(std::size_t strip) override {
    solver_.solve_strip(solver_.strips()[strip], [this](const Wave& wave) {
      writer_.write(wave.runs, wave.earlier_runs, work_.resources, [this]() -> BlockPacker& { return *this; });
    });
  }

  void finish() override {
    std::vector<std::uint64_t> runs;
    for (const Strip& strip : solver_.strips()) {
      for (const Wave& wave : strip) runs.insert(runs.end(), wave.runs.begin(), wave.runs.end());
    }
    writer_.finish(solver_.statistics(), runs);
  }

 private:
  static constexpr double kShareOfLoading = 0.25;

  void pack(Color turn, BlockSpan block, PackedResults& results, PackedDistances& distances) override {
    const PackWork packing{index_, solver_.sides(), work_.solve.metric, solver_.spawn_limit(), turn, block};
    if (work_.results != nullptr) work_.resources.kernels.pack_results(packing, results);
    if (work_.distances != nullptr) work_.resources.kernels.pack_distances(packing, distances);
  }

  SolvingWork work_;
  SlabIndex index_;
  Solver solver_;
  SolutionWriter writer_;
};

// A table without pawns is one strip, and one run of its files.
class StreamSolving final : public Solving {
 public:
  explicit StreamSolving(SolvingWork work) : work_(std::move(work)) {}

  std::size_t strips() const override { return 1; }

  void solve_strip(std::size_t /*strip*/) override {
    const BuildRequest& request = work_.means.request;
    Checkpoint checkpoint = request.checkpoint_of(work_.job.table);
    SpillStore store(work_.resources.memory, work_.means.spare, request.scratch_for(work_.job.table) / "scratch",
                     *request.disk);
    StreamSolver solver(work_.job.table, work_.resources, store, work_.progress);
    solver.solve(work_.means.subtables, work_.solve.memory.pages, checkpoint);

    constexpr std::array<std::uint64_t, 1> kRuns{0};
    SolutionWriter writer = writer_for(work_);
    std::vector<std::unique_ptr<BlockPacker>> packers(work_.resources.team.threads());
    writer.write(kRuns, 0, work_.resources, [&]() -> BlockPacker& {
      std::unique_ptr<BlockPacker>& packer = packers[work_.resources.team.thread()];
      if (!packer) packer = solver.new_packer();
      return *packer;
    });
    writer.finish(solver.statistics(), kRuns);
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

}  // namespace antibase
