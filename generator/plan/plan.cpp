#include "generator/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "generator/plan/allotment.h"
#include "generator/solver/slab_index.h"
#include "generator/stream/checkpoint.h"
#include "probe/format/table_file.h"
#include "system/machine.h"

namespace antibase::generator {
namespace {

std::vector<Job> jobs_for(const BuildRequest& request) {
  probe::SpawnLimits limits;
  if (request.spawn_limits) {
    limits = [&](const probe::TableId& table) {
      return std::max(request.spawn_limits(table), request.stored_spawn_limit(table));
    };
  }
  probe::DependencyMap needs;
  for (const probe::TableId& root : request.tables) probe::add_dependencies(root, needs, limits);
  std::vector<decltype(probe::build_order({}))> order;
  order.reserve(needs.size());
  for (const auto& [table, below] : needs) order.push_back(probe::build_order(table));
  std::ranges::sort(order);
  std::vector<Job> jobs;
  std::map<probe::TableId, std::size_t> places;
  for (const auto& key : order) {
    const auto& table = std::get<probe::TableId>(key);
    const probe::Dependencies& own = needs[table];
    places[table] = jobs.size();
    Job& job = jobs.emplace_back(Job{table, own.spawn_limit});
    for (const probe::TableId& below : own.tables) job.dependencies.push_back(places.at(below));
  }
  return jobs;
}

bool is_in(const std::filesystem::path& folder, const probe::FileId& file) {
  std::error_code unreachable;
  return std::filesystem::exists(folder / file.path(), unreachable);
}

// Whether a reader can use a dtz file of this table only through the build's wdl file, and that wdl file is about to be
// written or does not suit it. The dtz is then built even if it was not asked for, so that no answer is lost.
bool must_replace_dtz(const BuildRequest& request, const Job& job) {
  const probe::FileId wdl{job.table, probe::Metric::kWdl};
  const probe::FileId dtz{job.table, probe::Metric::kDtz};
  const auto is_at_risk_in = [&](const std::filesystem::path& folder) {
    if (!is_in(folder, dtz)) return false;
    const bool is_first = &folder == &request.folder;
    if (!is_first && (is_in(folder, wdl) || !is_in(request.folder, wdl))) return false;
    if (job.needs(probe::Metric::kWdl)) return true;
    const std::optional<probe::TableHeader> header = probe::header_if_sound(folder / dtz.path());
    // Replacing a partial file would mean solving the whole table again, which is for the request to ask.
    if (!header || header->is_partial()) return false;
    return header->is_tied_to_its_wdl() && !header->can_be_read_with(probe::read_header(request.folder / wdl.path()));
  };
  return is_at_risk_in(request.folder) || std::ranges::any_of(request.later_folders, is_at_risk_in);
}

void find_missing(Job& job, const BuildRequest& request, probe::MetricSet wanted) {
  const auto is_left_out = [&](probe::Metric metric) {
    return metric == probe::Metric::kDtw && request.without_dtw.contains(job.table);
  };
  for (const probe::Metric metric : probe::kMetrics) {
    if (is_left_out(metric)) continue;
    const bool is_wanted = wanted.contains(metric) ||
                           (request.rewrites && is_in(request.folder, {job.table, metric})) ||
                           (metric == probe::Metric::kDtz && must_replace_dtz(request, job));
    if (is_wanted && !request.has({job.table, metric}, job.spawn_limit)) job.missing.add(metric);
  }
  // A partial table's dependencies may decide more than when it was built, and its files must agree with each other. So
  // if one file is built, its other partial files are built again too.
  const bool starts_afresh = job.is_partial() && !job.is_done();
  const bool has_new_results = starts_afresh || (job.needs(probe::Metric::kWdl) && job.table.may_spawn());
  for (const probe::Metric metric : probe::kMetrics) {
    if (is_left_out(metric)) continue;
    const bool is_outdated =
        has_new_results &&
        probe::stored_spawn_limit(request.folder / job.table.file(metric)).value_or(probe::kNoSpawnLimit) !=
            probe::kNoSpawnLimit;
    if (is_outdated || (starts_afresh && wanted.contains(metric))) job.missing.add(metric);
    if (job.needs(metric)) job.disk_bytes += estimated_file_bytes({job.table, metric});
  }
}

void add_solves(Plan& plan) {
  // For each job, and for dtz and dtw: the solves that must finish before that table and all its dependencies are in
  // the folder. The dependencies count because loading a table reads them too.
  std::vector<std::array<std::vector<std::size_t>, 2>> completed_by(plan.jobs.size());
  for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
    Job& job = plan.jobs[number];
    // A table is solved for dtw after it is solved for dtz, so this list carries over from the first metric to the
    // second.
    std::vector<std::size_t> awaited;
    for (const probe::Metric metric : {probe::Metric::kDtz, probe::Metric::kDtw}) {
      const int place = metric == probe::Metric::kDtw ? 1 : 0;
      for (const std::size_t below : job.dependencies)
        std::ranges::copy(completed_by[below][place], std::back_inserter(awaited));
      std::ranges::sort(awaited);
      awaited.erase(std::ranges::unique(awaited).begin(), awaited.end());
      if (job.needs(metric) || (metric == probe::Metric::kDtz && job.needs(probe::Metric::kWdl))) {
        plan.solves.push_back({number,
                               metric,
                               awaited,
                               {},
                               seconds_to_solve(job.table, metric) +
                                   (plan.request.is_export() ? plan.request.export_costs->seconds(job.table) : 0),
                               plan.request.streams({job.table, metric})});
        job.seconds += plan.solves.back().seconds;
        awaited = {plan.solves.size() - 1};
      }
      completed_by[number][place] = awaited;
    }
  }
}

// The slab solver numbers every slab of the table and of those below, and the stream solver those that a power-up
// leads to.
bool has_too_many_slabs(const Plan& plan, const Solve& solve) {
  const Job& job = plan.jobs[solve.job];
  const auto is_too_large = [](const Job& other) { return estimated_slabs(other.table) >= SlabLink::kMostSlabs; };
  if (solve.streams && job.table.board.all_power_ups() == 0) return false;
  return (!solve.streams && is_too_large(job)) ||
         std::ranges::any_of(job.dependencies, [&](std::size_t below) { return is_too_large(plan.jobs[below]); });
}

}  // namespace

std::size_t Plan::tables_to_build() const { return jobs.size() - std::ranges::count_if(jobs, &Job::is_done); }

double Plan::core_seconds() const {
  double seconds = 0;
  for (const Job& job : jobs) seconds += job.seconds;
  return seconds;
}

bool BuildRequest::has(const probe::FileId& file, int spawn_limit) const {
  if (damaged.contains(file) || !is_in(folder, file)) return false;
  try {
    const probe::TableHeader header = probe::read_header(folder / file.path(), file);
    if ((rewrites && !header.is_in_current_format()) || header.spawn_limit < spawn_limit) return false;
    if (!header.is_tied_to_its_wdl()) return true;
    const probe::FileId wdl{file.table, probe::Metric::kWdl};
    return has(wdl, spawn_limit) && header.can_be_read_with(probe::read_header(folder / wdl.path()));
  } catch (const probe::FileError& error) {
    if (error.fault() != probe::Fault::kDamagedFile && error.fault() != probe::Fault::kMissingTable) throw;
    return false;
  }
}

Checkpoint BuildRequest::checkpoint_of(const probe::FileId& solved, probe::MetricSet files, int spawn_limit) const {
  return {scratch_for(solved.table), solved, {files, spawn_limit, is_export()}, *disk, checkpoint_pause};
}

int BuildRequest::stored_spawn_limit(const probe::TableId& table) const {
  int limit = 0;
  for (const probe::Metric metric : probe::kMetrics)
    limit = std::max(limit, probe::stored_spawn_limit(folder / table.file(metric)).value_or(0));
  return limit;
}

int spawn_limit_for(std::span<const probe::TableId> tables) {
  int men = 0;
  for (const probe::TableId& table : tables) men = std::max(men, table.material.men());
  return men;
}

Plan make_plan(BuildRequest request) {
  Plan plan{.request = std::move(request), .jobs = {}};
  plan.jobs = jobs_for(plan.request);
  probe::MetricSet of_all = plan.request.metrics;
  of_all.add(probe::Metric::kWdl);
  std::vector<probe::MetricSet> wanted(plan.jobs.size(), of_all);
  for (std::size_t number = plan.jobs.size(); number-- > 0;) {
    Job& job = plan.jobs[number];
    if (probe::results_need_dtz(job.table)) wanted[number].add(probe::Metric::kDtz);
    find_missing(job, plan.request, wanted[number]);
    plan.disk_bytes += job.disk_bytes;
    if (job.needs(probe::Metric::kDtw)) wanted[number].add(probe::Metric::kDtw);
    for (const std::size_t dependency : job.dependencies) wanted[dependency].add(wanted[number]);
  }
  add_solves(plan);
  allot_memory(plan);
  return plan;
}

Plan make_plan(BuildRequest request,
               const std::function<probe::MetricSet(const probe::TableId&, double share_done)>& files_to_make) {
  Plan plan{.request = std::move(request), .jobs = {}};
  plan.jobs = jobs_for(plan.request);
  for (double done = 0; Job& job : plan.jobs)
    job.missing = files_to_make(job.table, done++ / static_cast<double>(plan.jobs.size()));
  add_solves(plan);
  allot_memory(plan);
  return plan;
}

void check_memory(const Plan& plan) {
  if (plan.tables_to_build() == 0) return;
  const Job& largest = *std::ranges::max_element(plan.jobs, {}, [](const Job& job) { return job.memory.total(); });
  const bool spawned = std::ranges::all_of(plan.request.tables, [&](const probe::TableId& wanted) {
    return wanted.material.men() < largest.table.material.men();
  });
  const std::string name = largest.table.description() + (spawned ? ", which the spawns lead to," : "");
  const auto check_slabs = [&](probe::Metric metric) {
    const auto is_too_large = [&](const Solve& solve) {
      return solve.metric == metric && has_too_many_slabs(plan, solve);
    };
    if (std::ranges::none_of(plan.solves, is_too_large)) return;
    throw probe::OutOfReach(fmt::format("{} has too many positions for one table on this board; use fewer men", name));
  };
  check_slabs(probe::Metric::kDtz);
  if (const std::uint64_t needed = plan.least_memory_bytes(); needed > plan.request.memory_bytes) {
    MemoryNeed for_dtz;
    for (const Solve& solve : plan.solves) {
      if (solve.metric == probe::Metric::kDtz) for_dtz = greater_of(for_dtz, solve.memory.with_strips(1));
    }
    const std::uint64_t without_dtw = plan.fixed_bytes() + for_dtz.total();
    throw ShortOfMemory(fmt::format("{} needs about {} of memory, and the limit is {}", name, size_text(needed),
                                    size_text(plan.request.memory_bytes)),
                        without_dtw <= plan.request.memory_bytes ? std::optional(without_dtw) : std::nullopt);
  }
  check_slabs(probe::Metric::kDtw);
}

void check_fit(const Plan& plan) {
  check_memory(plan);
  const std::optional<std::uint64_t> free_bytes = system::free_disk_bytes(plan.request.folder);
  // The estimate is rough, and a full disk loses nothing, so only a clear shortage is refused.
  if (free_bytes && plan.disk_bytes / 2 > *free_bytes) {
    throw ShortOfDisk(fmt::format("{} tables need about {} of disk, and {} has {} free", plan.tables_to_build(),
                                  size_text(plan.disk_bytes), system::path_text(plan.request.folder),
                                  size_text(*free_bytes)));
  }
  const std::filesystem::path& scratch = plan.request.scratch.empty() ? plan.request.folder : plan.request.scratch;
  const std::optional<std::uint64_t> free_scratch = system::free_disk_bytes(scratch);
  if (free_scratch && plan.spilled_bytes / 4 > *free_scratch) {
    throw ShortOfScratch(fmt::format("the build needs about {} of scratch space, and {} has {} free",
                                     size_text(plan.spilled_bytes), system::path_text(scratch),
                                     size_text(*free_scratch)));
  }
}

BuildRequest what_fits(const Plan& plan) {
  // The solves for dtz come first, so that no dtw crowds one out.
  std::set<std::tuple<probe::Metric, std::uint64_t, std::size_t>> in_turn;
  for (const Solve& solve : plan.solves)
    in_turn.emplace(solve.metric, solve.memory.with_strips(1).total(), in_turn.size());
  std::vector<probe::MetricSet> too_large(plan.jobs.size());
  MemoryNeed greatest;
  for (const auto& [metric, bytes, number] : in_turn) {
    const Solve& solve = plan.solves[number];
    const MemoryNeed need = greater_of(greatest, solve.memory.with_strips(1));
    if (plan.fixed_bytes() + need.total() <= plan.request.memory_bytes && !has_too_many_slabs(plan, solve)) {
      greatest = need;
    } else {
      too_large[solve.job].add(metric);
    }
  }
  const std::set<probe::TableId> asked(plan.request.tables.begin(), plan.request.tables.end());
  BuildRequest request = plan.request;
  request.tables.clear();
  for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
    const Job& job = plan.jobs[number];
    for (const std::size_t below : job.dependencies) too_large[number].add(too_large[below]);
    if (too_large[number].contains(probe::Metric::kDtz)) continue;
    if (too_large[number].contains(probe::Metric::kDtw)) request.without_dtw.insert(job.table);
    if (asked.contains(job.table)) request.tables.push_back(job.table);
  }
  return request;
}

}  // namespace antibase::generator
