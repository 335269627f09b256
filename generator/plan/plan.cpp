#include "generator/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/dead_position.h"
#include "core/legal_moves.h"
#include "generator/solver/slab_index.h"
#include "probe/format/table_file.h"
#include "system/machine.h"

namespace antibase {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

// The program, its libraries and tables of lines; and for each thread, its stack and its buffers for zstd.
constexpr std::uint64_t kProcessBytes = 7 * kMebibyte;
constexpr std::uint64_t kThreadBytes = kMebibyte;
constexpr std::uint64_t kJobBytes = 512;

// For one thread of a processor with AVX2.
constexpr double kSecondsForAUnitOfWork = 15e-6;

constexpr std::uint64_t kMostKeptSubtableBytes = 128 * kMebibyte;
constexpr double kMostSlabsOfSmallTable = 8192;

// A table comes after all that it depends on.
auto build_order(const TableId& table) {
  return std::tuple(table.material.men() + count(table.board.power_ups[kSpawn]), count(table.board.all_power_ups()),
                    table.material.pawns(), table);
}

std::vector<Job> jobs_for(std::span<const TableId> wanted) {
  DependencyMap needs;
  for (const TableId& root : wanted) add_dependencies(root, needs);
  std::vector<decltype(build_order({}))> order;
  order.reserve(needs.size());
  for (const auto& [table, below] : needs) order.push_back(build_order(table));
  std::ranges::sort(order);
  std::vector<Job> jobs;
  std::map<TableId, std::size_t> places;
  for (const auto& key : order) {
    Job& job = jobs.emplace_back(Job{std::get<TableId>(key)});
    places[job.table] = jobs.size() - 1;
    for (const TableId& below : needs[job.table]) job.dependencies.push_back(places.at(below));
  }
  return jobs;
}

bool is_in(const std::filesystem::path& folder, const FileId& file) {
  std::error_code unreachable;
  return std::filesystem::exists(folder / file.path(), unreachable);
}

// Whether the table has a dtz file that may be of format 1, and so be lost when its wdl file is written anew.
bool may_lose_dtz(const BuildRequest& request, const TableId& table) {
  const FileId wdl{table, Metric::kWdl};
  const FileId dtz{table, Metric::kDtz};
  const auto rests_on_ours = [&](const std::filesystem::path& later) {
    return is_in(later, dtz) && !is_in(later, wdl);
  };
  return is_in(request.folder, dtz) ||
         (is_in(request.folder, wdl) && std::ranges::any_of(request.later_folders, rests_on_ours));
}

void find_missing(Job& job, const BuildRequest& request, MetricSet wanted) {
  for (const Metric metric : kMetrics) {
    const bool is_kept = (request.rewrites && is_in(request.folder, {job.table, metric})) ||
                         (metric == Metric::kDtz && job.needs(Metric::kWdl) && may_lose_dtz(request, job.table));
    if ((!wanted.contains(metric) && !is_kept) || request.has({job.table, metric})) continue;
    job.missing.add(metric);
    job.disk_bytes += estimated_file_bytes({job.table, metric});
  }
  if (job.is_done()) return;
  job.memory = memory_to_solve(job.table, job.needs(Metric::kDtw) ? Metric::kDtw : Metric::kDtz);
  if (job.needs(Metric::kWdl) || job.needs(Metric::kDtz)) job.work += work_to_solve(job.table, Metric::kDtz);
  if (job.needs(Metric::kDtw)) job.work += work_to_solve(job.table, Metric::kDtw);
  job.large = estimated_slabs(job.table) > kMostSlabsOfSmallTable;
}

// What the subtables would take if all were kept.
std::uint64_t keepable_bytes(const Plan& plan) {
  std::set<std::pair<TableSide, Metric>> seen;
  std::uint64_t bytes = 0;
  for (const Job& job : plan.jobs) {
    if (job.is_done()) continue;
    for (const TableSide& target : exit_targets(job.table)) {
      for (const Metric metric : {Metric::kDtz, Metric::kDtw}) {
        const bool solved = metric == Metric::kDtw ? job.needs(metric) : job.needs(metric) || job.needs(Metric::kWdl);
        const std::uint64_t size =
            solved && seen.emplace(target, metric).second ? memory_to_load(target.table, metric).total() : 0;
        if (size <= kMostKeptSubtableBytes / 8) bytes += size;
      }
    }
    if (bytes >= kMostKeptSubtableBytes) return kMostKeptSubtableBytes;
  }
  return bytes;
}

std::uint64_t fixed_bytes(const Plan& plan) {
  return kProcessBytes + (plan.request.threads * kThreadBytes) + (plan.jobs.size() * kJobBytes);
}

// Spends the memory that the largest table leaves on more tables at once, and on keeping subtables.
void share_out_memory(Plan& plan) {
  std::array<MemoryNeed, 2> greatest{};  // of a small table, and of a large one
  int small_tables = 0;
  for (const Job& job : plan.jobs) {
    MemoryNeed& need = greatest[job.large ? 1 : 0];
    need = {std::max(need.slab_bytes, job.memory.slab_bytes), std::max(need.other_bytes, job.memory.other_bytes),
            std::max(need.subtable_bytes, job.memory.subtable_bytes)};
    if (!job.large && !job.is_done()) ++small_tables;
  }
  const std::uint64_t room = plan.request.memory_bytes - std::min(plan.request.memory_bytes, fixed_bytes(plan));
  // An estimate may be a quarter short.
  const auto with_margin = [](std::uint64_t bytes) { return bytes + (bytes / 3); };
  const std::uint64_t small_ones_fitting = room / (with_margin(greatest[0].total()) + 1);
  const std::uint64_t useful = std::min(plan.request.threads, small_tables);
  plan.side_by_side = std::max(static_cast<int>(std::min(small_ones_fitting, useful)), 1);
  const std::uint64_t solving = std::max(plan.side_by_side * greatest[0].total(), greatest[1].total());
  const std::uint64_t other = std::max(plan.side_by_side * greatest[0].other_bytes, greatest[1].other_bytes);
  plan.kept_subtable_bytes =
      std::min(kMostKeptSubtableBytes, std::max(room - std::min(room, with_margin(solving)), room / 64));
  plan.pool_limit_bytes = room - std::min(room, other + (plan.kept_subtable_bytes / 16));
  // The subtables of a small table are among those kept, and a large one's are too large to keep.
  const std::uint64_t kept = std::min(keepable_bytes(plan), plan.kept_subtable_bytes);
  const std::uint64_t counted_twice = std::min(kept, plan.side_by_side * greatest[0].subtable_bytes);
  const std::uint64_t small_peak = (plan.side_by_side * greatest[0].total()) + kept - counted_twice;
  plan.peak_memory_bytes =
      fixed_bytes(plan) + std::max(small_peak, greatest[1].total() + (small_tables > 0 ? kept : 0));
}

// By their number of men, which is below `men`.
std::vector<std::set<Material>> white_materials(int men, const Rules& rules) {
  std::vector<std::set<Material>> sides(men);
  sides[0].insert(Material());
  for (int size = 1; size < men; ++size) {
    for (const Material smaller : sides[size - 1]) {
      for (const Kind kind : kKinds) {
        if (!rules.royal_king || (kind == kKing) == (size == 1)) sides[size].insert(smaller.with({kWhite, kind}));
      }
    }
  }
  return sides;
}

}  // namespace

std::size_t Plan::tables_to_build() const { return jobs.size() - std::ranges::count_if(jobs, &Job::is_done); }

std::uint64_t Plan::memory_for(const Job& job) const {
  return job.is_done() ? 0 : fixed_bytes(*this) + job.memory.total();
}

double Plan::seconds() const {
  double work = 0;
  for (const Job& job : jobs) work += job.work;
  return work * kSecondsForAUnitOfWork / request.threads;
}

bool BuildRequest::has(const FileId& file) const {
  if (damaged.contains(file) || !is_in(folder, file)) return false;
  try {
    const TableHeader header = read_header(folder / file.path(), file);
    if (rewrites && header.format < kFormatVersion) return false;
    const FileId wdl{file.table, Metric::kWdl};
    return !header.needs_partner() || (has(wdl) && header.has_partner(read_header(folder / wdl.path())));
  } catch (const FileError& error) {
    if (error.fault() != Fault::kDamagedFile && error.fault() != Fault::kMissingTable) throw;
    return false;
  }
}

Plan make_plan(BuildRequest request) {
  Plan plan{.request = std::move(request), .jobs = {}};
  plan.jobs = jobs_for(plan.request.tables);
  MetricSet of_all = plan.request.metrics;
  of_all.add(Metric::kWdl);
  std::vector<MetricSet> wanted(plan.jobs.size(), of_all);
  for (std::size_t number = plan.jobs.size(); number-- > 0;) {
    Job& job = plan.jobs[number];
    // A power-up can leave a royal king attacked. No table stores that, and its result can turn on the next one's dtz.
    if (job.table.rules->royal_king && job.table.board.all_power_ups() != 0) wanted[number].add(Metric::kDtz);
    find_missing(job, plan.request, wanted[number]);
    plan.disk_bytes += job.disk_bytes;
    if (job.needs(Metric::kDtw)) wanted[number].add(Metric::kDtw);
    for (const std::size_t dependency : job.dependencies) wanted[dependency].add(wanted[number]);
  }
  share_out_memory(plan);
  return plan;
}

void check_fit(const Plan& plan) {
  if (plan.tables_to_build() == 0) return;
  const Job& largest = *std::ranges::max_element(plan.jobs, {}, [](const Job& job) { return job.memory.total(); });
  const bool spawned = std::ranges::all_of(
      plan.request.tables, [&](const TableId& wanted) { return wanted.material.men() < largest.table.material.men(); });
  const std::string name = largest.table.description() + (spawned ? ", which the spawns lead to," : "");
  if (estimated_slabs(largest.table) >= SlabLink::kMostSlabs) {
    throw OutOfReach(
        fmt::format("{} has too many positions for one table on a board with no symmetry; use fewer men", name));
  }
  if (plan.memory_for(largest) > plan.request.memory_bytes) {
    const std::uint64_t without_dtw = fixed_bytes(plan) + memory_to_solve(largest.table, Metric::kDtz).total();
    throw ShortOfMemory(fmt::format("{} needs about {} of memory, and the limit is {}", name,
                                    size_text(plan.memory_for(largest)), size_text(plan.request.memory_bytes)),
                        without_dtw <= plan.request.memory_bytes ? std::optional(without_dtw) : std::nullopt);
  }
  const std::optional<std::uint64_t> free_bytes = free_disk_bytes(plan.request.folder);
  // The estimate is rough, and a full disk loses nothing, so only a clear shortage is refused.
  if (free_bytes && plan.disk_bytes / 2 > *free_bytes) {
    throw ShortOfDisk(fmt::format("{} tables need about {} of disk, and {} has {} free", plan.tables_to_build(),
                                  size_text(plan.disk_bytes), path_text(plan.request.folder), size_text(*free_bytes)));
  }
}

std::vector<TableId> tables_for(const Position& position) {
  if (game_end(position) || is_dead(position)) return {};
  const int men = count(position.men());
  if (men > kMostMen) {
    throw OutOfReach(fmt::format("a table holds at most {} men, and this position has {}", kMostMen, men));
  }
  if (position.castling_rooks() != 0) throw OutOfReach("tables hold no castling rights");
  std::set<TableId> tables;
  const MoveList captures = legal_captures(position);
  if (captures.empty()) tables.insert(table_of(position));
  for (const Move capture : captures) {
    for (const TableId& table : tables_for(position.after(capture))) tables.insert(table);
  }
  return {tables.begin(), tables.end()};
}

std::vector<TableId> tables_up_to(int men, const Rules& rules, const Board& board) {
  const std::vector<std::set<Material>> sides = white_materials(men, rules);
  std::set<TableId> tables;
  check_table_count(board, 0);
  const Bitboard power_ups = board.all_power_ups();
  Bitboard taken = 0;
  do {
    const Board rest = board.without_power_ups(taken);
    const int most = men - count(rest.power_ups[kSpawn]);
    for (int white = 1; white < most; ++white) {
      for (int black = 1; white + black <= most; ++black) {
        for (const Material whites : sides[white]) {
          for (const Material blacks : sides[black])
            tables.insert(table_of(rules, rest, whites.with(blacks.colors_swapped())));
        }
        check_table_count(board, tables.size());
      }
    }
    taken = (taken - power_ups) & power_ups;
  } while (taken != 0);
  return {tables.begin(), tables.end()};
}

}  // namespace antibase
