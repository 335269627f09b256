#include "generator/builder.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>

#include "generator/storage/subtables.h"
#include "generator/storage/table_writer.h"
#include "system/parallel.h"

namespace antibase {
namespace {

// Ends a job because another has failed. The first failure is the one reported.
struct Abandoned {};

// The solution for dtz gives the wdl file too.
Metric solved_for(Metric file) { return file == Metric::kDtw ? Metric::kDtw : Metric::kDtz; }

class Builder {
 public:
  Builder(const Plan& plan, const Kernels& kernels, const ProgressObserver& observer)
      : plan_(plan),
        kernels_(kernels),
        observer_(observer),
        memory_(plan.pool_limit_bytes),
        subtables_(plan.request.folder, plan.kept_subtable_bytes),
        over_(plan.jobs.size()),
        work_done_(plan.jobs.size()) {
    for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
      all_work_ += plan.jobs[job].work;
      over_[job] = plan.jobs[job].is_done();
    }
  }

  void run() {
    std::vector<std::size_t> small_jobs;
    for (std::size_t job = 0; job < plan_.jobs.size(); ++job) {
      if (plan_.jobs[job].is_done()) continue;
      if (plan_.jobs[job].large) {
        run_side_by_side(std::exchange(small_jobs, {}));
        run_job(job, plan_.request.threads);
      } else {
        small_jobs.push_back(job);
      }
    }
    run_side_by_side(small_jobs);
  }

 private:
  // Jobs start in order, so the ones that a job waits for are already under way.
  void run_side_by_side(const std::vector<std::size_t>& jobs) {
    const int threads_each = jobs.size() == 1 || plan_.side_by_side == 1 ? plan_.request.threads : 1;
    parallel_for(jobs.size(), plan_.side_by_side, [&](std::size_t place, int /*thread*/) {
      try {
        for (const std::size_t dependency : plan_.jobs[jobs[place]].dependencies) await_end(dependency);
        run_job(jobs[place], threads_each);
      } catch (const Abandoned&) {
        announce_end(jobs[place]);
      } catch (...) {
        failed_ = true;
        announce_end(jobs[place]);
        throw;
      }
    });
  }

  void announce_end(std::size_t job) {
    const std::scoped_lock lock(ending_);
    over_[job] = true;
    ended_.notify_all();
  }

  // Not by std::atomic::wait, which can miss its notice in libstdc++ 12 on Windows.
  void await_end(std::size_t job) {
    std::unique_lock lock(ending_);
    ended_.wait(lock, [&]() -> bool { return over_[job]; });
  }

  void run_job(std::size_t number, int threads) {
    report(number, 0);
    claim_and_build(number, threads);
    ++tables_done_;
    announce_end(number);
    report(number, plan_.jobs[number].work);
  }

  // Its claims are gone when it returns, and so before any job that waits for it starts.
  void claim_and_build(std::size_t number, int threads) {
    const Job& job = plan_.jobs[number];
    const std::filesystem::path& folder = plan_.request.folder;
    std::array<std::optional<FileClaim>, kMetrics.size()> claims;
    MetricSet missing;
    for (const Metric metric : kMetrics) {
      if (!job.needs(metric)) continue;
      claims[static_cast<int>(metric)].emplace(folder / job.table.file(metric), [&] { report_waiting(number); });
      // Another process may have built it since the plan was made.
      if (!plan_.request.has({job.table, metric})) missing.add(metric);
    }
    TableOutput files;
    try {
      solve_and_write(number, missing, files, {kernels_, memory_, threads});
    } catch (const OutOfMemory& error) {
      throw OutOfMemory("not enough memory for " + job.table.description() + ": " + error.what());
    }
    // A file is of no use without the wdl file, so that comes first; but one of format 1 may have a dtz file resting on
    // it.
    if (std::error_code absent; std::filesystem::exists(folder / job.table.file(Metric::kWdl), absent))
      std::ranges::reverse(files);
    for (const std::unique_ptr<AtomicFile>& file : files) {
      if (file) file->commit();
    }
  }

  void solve_and_write(std::size_t number, MetricSet missing, TableOutput& files, const Resources& resources) {
    const TableId& table = plan_.jobs[number].table;
    const SlabIndex index(table, resources.threads);
    double earlier_work = 0;
    for (const Metric metric : {Metric::kDtz, Metric::kDtw}) {
      const auto is_written = [&](Metric file) { return missing.contains(file) && solved_for(file) == metric; };
      if (std::ranges::none_of(kMetrics, is_written)) continue;
      constexpr double kShareOfSolving = 0.75;
      const double work = work_to_solve(table, metric);
      const auto report_share = [&](double share) { report(number, earlier_work + (share * work)); };

      const Solution solution = solve(subtables_.context_for(index, metric, resources), resources,
                                      [&](double share) { report_share(share * kShareOfSolving); });
      for (const Metric file : kMetrics) {
        if (!is_written(file)) continue;
        files[static_cast<int>(file)] =
            std::make_unique<AtomicFile>(plan_.request.folder / table.file(file), *plan_.request.disk);
      }
      write_solution(index, solution, metric, files, resources, encoders_,
                     [&](double share) { report_share(kShareOfSolving + (share * (1 - kShareOfSolving))); });
      earlier_work += work;
    }
  }

  void report_waiting(std::size_t job) { report(job, 0, /*waiting=*/true); }

  void report(std::size_t job, double work_done, bool waiting = false) {
    if (failed_) throw Abandoned();
    if (!observer_) return;
    const std::scoped_lock lock(reporting_);
    const double more = std::max(work_done - work_done_[job], 0.0);
    work_done_[job] += more;
    all_work_done_ += more;
    observer_({plan_.jobs[job].table, tables_done_, std::min(all_work_done_ / all_work_, 1.0), waiting});
  }

  const Plan& plan_;
  const Kernels& kernels_;
  const ProgressObserver& observer_;
  MemoryPool memory_;
  Subtables subtables_;
  ScratchPool<BlockEncoder> encoders_;

  std::mutex ending_;
  std::condition_variable ended_;
  std::vector<bool> over_;  // by job: built, or never to be
  std::atomic<bool> failed_ = false;
  std::atomic<std::size_t> tables_done_ = 0;

  std::mutex reporting_;
  std::vector<double> work_done_;
  double all_work_done_ = 0;
  double all_work_ = 0;
};

}  // namespace

void build(const Plan& plan, const Kernels& kernels, const ProgressObserver& observer) {
  std::set<std::filesystem::path> folders;
  for (const Job& job : plan.jobs) folders.insert(plan.request.folder / job.table.folder());
  for (const std::filesystem::path& folder : folders) {
    make_folder(folder);
    remove_abandoned_files(folder);
  }
  if (plan.tables_to_build() == 0) return;
  Builder(plan, kernels, observer).run();
  for (const std::filesystem::path& folder : folders) plan.request.disk->sync_names(folder);
}

}  // namespace antibase
