#include "generator/schedule/builder.h"

#include <atomic>
#include <exception>
#include <mutex>
#include <set>

#include "generator/schedule/scheduler.h"
#include "generator/schedule/table_build.h"
#include "generator/storage/table_folders.h"
#include "generator/stream/checkpoint.h"
#include "system/machine.h"
#include "system/thread_pool.h"

namespace antibase::generator {
namespace {

// Ends a task because another has failed. The first failure is the one reported.
struct Abandoned {};

constexpr int kSolversPerCommitter = 4;

std::vector<std::filesystem::path> folders_of_subtables(const BuildRequest& request) {
  std::vector folders{request.folder};
  if (request.is_export()) std::ranges::copy(request.later_folders, std::back_inserter(folders));
  return folders;
}

class Builder {
 public:
  Builder(const Plan& plan, const NewBuild& new_build, const Kernels& kernels, const ProgressObserver& observer,
          Trace* trace)
      : plan_(plan),
        new_build_(new_build),
        kernels_(kernels),
        trace_(trace),
        progress_(plan, observer),
        team_(plan.request.threads, trace != nullptr ? system::Team::Metering::kOn : system::Team::Metering::kOff),
        memory_(plan.pool_limit_bytes),
        spare_(plan.spare_bytes),
        subtables_(folders_of_subtables(plan.request), plan.kept_subtable_bytes),
        scheduler_(plan),
        builds_(plan.solves.size()),
        committers_(std::min(1 + (plan.request.threads / kSolversPerCommitter), system::most_threads())) {}

  void run() {
    team_.run([this]() -> system::Team::Task {
      const std::optional<Scheduler::Assignment> next = with_scheduler([](Scheduler& tasks) { return tasks.assign(); });
      if (!next) return {};
      return [this, assignment = *next] { guarded(assignment.solve, [&] { work_on(assignment); }); };
    });
    committers_.finish();
    if (trace_ != nullptr) trace_->end(team_, memory_.peak_bytes());
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  template <class Step>
  std::invoke_result_t<Step, Scheduler&> with_scheduler(const Step& step) {
    const std::scoped_lock lock(mutex_);
    return step(scheduler_);
  }

  void work_on(Scheduler::Assignment assignment) {
    const std::size_t solve = assignment.solve;
    const auto next_strip = [&] {
      return with_scheduler([solve](Scheduler& tasks) { return tasks.next_strip(solve); });
    };
    std::optional<std::size_t> strip = assignment.strip;
    if (!strip) {
      const std::size_t strips = load(solve);
      strip = with_scheduler([&](Scheduler& tasks) {
        tasks.set_loaded(solve, strips);
        return tasks.next_strip(solve);
      });
      if (strips > 1) team_.announce_tasks();
    }
    for (; strip; strip = next_strip()) traced("solve", solve, [&] { builds_[solve]->solve_strip(*strip); });
    if (with_scheduler([solve](Scheduler& tasks) { return tasks.leave(solve); })) {
      traced("finish", solve, [&] { builds_[solve]->finish(); });
      with_scheduler([solve](Scheduler& tasks) { tasks.set_finished(solve); });
      committers_.post([this, solve] { guarded(solve, [&] { commit(solve); }); });
    }
    team_.announce_tasks();
  }

  std::size_t load(std::size_t solve) {
    const Solve& planned = plan_.solves[solve];
    report(solve, Progress::Event::kWorking);
    std::size_t strips = 0;
    traced("load", solve, [&] {
      builds_[solve] = new_build_({plan_.request, subtables_, encoders_, spare_}, plan_.jobs[planned.job], planned,
                                  [&] { report(solve, Progress::Event::kWaiting); });
      strips = builds_[solve]->load({kernels_, memory_, team_, [this, solve] { advance(solve, 0); }},
                                    [this, solve](double share) { advance(solve, share); });
    });
    return strips;
  }

  // Destroying the Build releases its file claims, which must happen before a solve that needs this one starts.
  void commit(std::size_t solve) {
    const Trace::Time start = std::chrono::steady_clock::now();
    system::WorkMeter meter;
    builds_[solve]->commit();
    builds_[solve].reset();
    if (trace_ != nullptr) {
      const int thread = team_.threads() + committers_.thread();
      trace_->add({"commit", solve, thread, start, std::chrono::steady_clock::now(), meter.stop()});
    }
    report(solve, Progress::Event::kCommitted);
    const bool is_done = with_scheduler([solve](Scheduler& tasks) {
      tasks.set_committed(solve);
      return tasks.is_done();
    });
    if (is_done) {
      team_.end();
    } else {
      team_.announce_tasks();
    }
  }

  void traced(std::string_view kind, std::size_t solve, const system::Team::Task& work) {
    if (trace_ == nullptr) {
      work();
      return;
    }
    const Trace::Time start = std::chrono::steady_clock::now();
    const system::WorkMeasure measure = team_.measure(work);
    trace_->add({kind, solve, team_.thread(), start, std::chrono::steady_clock::now(), measure});
  }

  template <class Work>
  void guarded(std::size_t solve, const Work& work) noexcept {
    try {
      work();
    } catch (const OutOfMemory& error) {
      const probe::TableId& table = plan_.jobs[plan_.solves[solve].job].table;
      fail(std::make_exception_ptr(OutOfMemory("not enough memory for " + table.description() + ": " + error.what())));
    } catch (...) {
      fail(std::current_exception());
    }
  }

  void fail(const std::exception_ptr& failure) {
    if (has_failed_.exchange(true)) return;
    failure_ = failure;
    team_.end();
  }

  void advance(std::size_t solve, double share) {
    if (has_failed_) throw Abandoned();
    progress_.add(solve, share);
  }

  void report(std::size_t solve, Progress::Event event) {
    if (has_failed_) throw Abandoned();
    progress_.report(solve, event);
  }

  const Plan& plan_;
  const NewBuild& new_build_;
  const Kernels& kernels_;
  Trace* trace_;
  Progress progress_;
  system::Team team_;
  MemoryPool memory_;
  SpareMemory spare_;
  Subtables subtables_;
  system::ScratchPool<BlockEncoder> encoders_;

  std::mutex mutex_;
  Scheduler scheduler_;
  std::vector<std::unique_ptr<Build>> builds_;  // by solve, while it is under way

  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;

  // A commit mostly waits for the disk, so it has a thread outside the team, whose cores go on solving.
  system::ThreadPool committers_;
};

// A kill may have come between a table's last file and the removal of its checkpoint.
void remove_spent_checkpoints(const Plan& plan) {
  const BuildRequest& request = plan.request;
  for (const Job& job : plan.jobs) {
    for (const probe::Metric metric : {probe::Metric::kDtz, probe::Metric::kDtw}) {
      if (!request.streams({job.table, metric})) continue;
      const Checkpoint checkpoint = request.checkpoint_of({job.table, metric});
      if (checkpoint.exists() && !job.needs(probe::Metric::kWdl) && request.has({job.table, metric}, job.spawn_limit))
        checkpoint.remove();
    }
  }
}

}  // namespace

void run_builds(const Plan& plan, const NewBuild& new_build, const Kernels& kernels, const ProgressObserver& observer,
                Trace* trace) {
  Builder(plan, new_build, kernels, observer, trace).run();
}

void build(const Plan& plan, const Kernels& kernels, const ProgressObserver& observer, Trace* trace) {
  std::set<std::filesystem::path> folders;
  for (const Job& job : plan.jobs) folders.insert(plan.request.folder / job.table.folder());
  if (!plan.request.scratch.empty()) folders.insert(plan.request.scratch);
  prepare_folders(folders);
  remove_spent_checkpoints(plan);
  if (plan.tables_to_build() == 0) return;
  const auto new_build = [](const auto&... arguments) { return std::make_unique<TableBuild>(arguments...); };
  run_builds(plan, new_build, kernels, observer, trace);
  // A process that was killed just before this build may still have been alive at the first call, so its files stayed.
  prepare_folders(folders);
  for (const std::filesystem::path& folder : folders) plan.request.disk->sync_names(folder);
}

}  // namespace antibase::generator
