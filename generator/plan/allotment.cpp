#include "generator/plan/allotment.h"

#include <algorithm>
#include <numeric>

#include "generator/plan/stream_memory.h"
#include "system/machine.h"

namespace antibase::generator {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

// The fixed memory of the process is the program, its libraries and its attack tables. That of a thread is its stack
// and its buffers for zstd.
constexpr std::uint64_t kProcessBytes = 16 * kMebibyte;
constexpr std::uint64_t kThreadBytes = 2 * kMebibyte;
constexpr std::uint64_t kJobBytes = 1536;
constexpr std::uint64_t kDependencyBytes = 128;

// For each thread, the unused ends of the chunks in its arenas.
constexpr std::uint64_t kThreadSlabBytes = kMebibyte;

constexpr std::uint64_t kKeptSubtableBytesForAThread = 192 * kMebibyte;

void estimate_memory(Plan& plan, int threads) {
  plan.request.threads = plan.priced_threads = threads;
  MemoryModel model(threads);
  StreamMemoryModel stream_model(model, plan.request.least_cubes_of_strip);
  for (Job& job : plan.jobs) job.memory = {};
  for (Solve& solve : plan.solves) {
    Job& job = plan.jobs[solve.job];
    solve.memory = solve.streams ? stream_model.to_solve({job.table, solve.metric}, job.spawn_limit)
                                 : model.to_solve(job.table, solve.metric, job.spawn_limit);
    if (const ExportCosts* const costs = plan.request.export_costs) {
      costs->add_memory(solve.memory, job.table, solve.streams, threads);
      plan.export_thread_bytes = std::max(plan.export_thread_bytes, costs->thread_bytes(job.table));
    }
    job.memory = greater_of(job.memory, solve.memory.with_strips(1));
  }
}

// Each thread has its own buffers, so the plan gets fewer threads if that makes it fit.
void estimate_memory(Plan& plan) {
  const int asked = std::min(plan.request.threads, system::most_threads());
  const auto fits_with = [&plan](int threads) {
    estimate_memory(plan, threads);
    return plan.least_memory_bytes() <= plan.request.memory_bytes;
  };
  if (fits_with(asked) || asked == 1) return;
  if (!fits_with(1)) {
    plan.request.threads = asked;
    return;
  }
  int threads = asked;
  do {
    threads = threads * 3 / 4;
  } while (!fits_with(threads));
}

// The pool never releases slab memory for other uses. So the greatest need for slabs and the greatest other need must
// both fit, even if they are of different jobs.
MemoryNeed greatest_need(const Plan& plan) {
  MemoryNeed greatest;
  for (const Job& job : plan.jobs) greatest = greater_of(greatest, job.memory);
  return greatest;
}

// The greatest sum of bytes_of(solve) over as many solves as can run at once.
template <class Bytes>
std::uint64_t most_at_once(const Plan& plan, const Bytes& bytes_of) {
  std::vector<std::uint64_t> all;
  std::ranges::transform(plan.solves, std::back_inserter(all), bytes_of);
  const auto end = all.begin() + std::min<std::ptrdiff_t>(plan.request.threads, std::ssize(all));
  std::ranges::nth_element(all, end, std::greater());
  return std::accumulate(all.begin(), end, std::uint64_t{0});
}

// Gives each streamed solve room for the open positions that it is likely to have, as far as the limit allows. Returns
// the greatest need of any solve, with that room.
MemoryNeed share_out_pages(Plan& plan) {
  const MemoryNeed least = greatest_need(plan);
  const std::uint64_t limit = plan.request.memory_bytes;
  const std::uint64_t needed = plan.least_memory_bytes();
  MemoryNeed greatest = least;
  for (Solve& solve : plan.solves) {
    if (!solve.streams) continue;
    Job& job = plan.jobs[solve.job];
    const std::uint64_t open = solve.memory.open_bytes;
    // Half of the open positions are found while the subtables are still in memory.
    const std::uint64_t lacking = std::max((open / 2) - std::min(open / 2, solve.memory.pages.while_streaming),
                                           open - std::min(open, solve.memory.pages.afterwards));
    const std::uint64_t room = needed <= limit ? least.slab_bytes + limit - needed - solve.memory.table.slab_bytes : 0;
    const std::uint64_t added = std::min(lacking, room);
    solve.memory.add_pages(added);
    job.page_bytes =
        std::max(job.page_bytes, solve.memory.table.total() - std::min(solve.memory.table.total(), job.memory.total()));
    greatest = greater_of(greatest, solve.memory.table);
    // A checkpoint is kept until the next one is complete, so there must be room for two. With pawns it also has the
    // output written so far.
    const bool is_saved = !job.is_partial() && std::chrono::duration<double>(2 * solve.seconds / plan.request.threads) >
                                                   plan.request.checkpoint_pause;
    const std::uint64_t saved = open + (job.table.material.pawns() > 0 ? job.disk_bytes : 0);
    job.scratch_bytes = std::max(job.scratch_bytes, lacking - added + (is_saved ? 2 * saved : 0));
    plan.spilled_bytes = std::max(plan.spilled_bytes, lacking - added);
    plan.scratch_bytes = std::max(plan.scratch_bytes, job.scratch_bytes);
  }
  return greatest;
}

// What the threads would use if memory were no limit: each has a solve, or a further strip of one.
MemoryNeed useful_memory(const Plan& plan, MemoryNeed least) {
  std::vector<MemoryNeed> needs;
  for (const Solve& solve : plan.solves) {
    for (int strips = 1; strips <= std::min(solve.memory.strips, plan.request.threads); ++strips)
      needs.push_back(solve.memory.with_strips(strips) -
                      (strips > 1 ? solve.memory.with_strips(strips - 1) : MemoryNeed{}));
  }
  const auto end = needs.begin() + std::min<std::ptrdiff_t>(plan.request.threads, std::ssize(needs));
  std::ranges::nth_element(needs, end, std::greater(), &MemoryNeed::total);
  return greater_of(std::accumulate(needs.begin(), end, MemoryNeed{}), least);
}

// Spends the memory that the largest table leaves free on solving more tables at once, and on caching subtables.
void share_out_memory(Plan& plan) {
  const MemoryNeed least = share_out_pages(plan);
  const MemoryNeed useful = useful_memory(plan, least);
  std::uint64_t spare =
      plan.request.memory_bytes - std::min(plan.request.memory_bytes, plan.fixed_bytes() + least.total());
  std::uint64_t loaded_bytes = 0;
  for (const Solve& solve : plan.solves) loaded_bytes += solve.memory.keepable_bytes;
  const std::uint64_t worth_keeping =
      std::min(loaded_bytes, std::max(plan.request.threads * kKeptSubtableBytesForAThread, least.total() / 4));
  const std::uint64_t more = (useful - least).total();
  const std::uint64_t kept = std::min(worth_keeping, std::max(spare - std::min(spare, more), spare / 4));
  spare -= kept;
  const double share = more > spare ? static_cast<double>(spare) / static_cast<double>(more) : 1;
  plan.room = least + ((useful - least) * share);
  // Up to a quarter of a small subtable's memory is not slabs, so a part is set aside for that.
  plan.kept_subtable_bytes = kept - (kept / 5);
  plan.peak_memory_bytes = plan.fixed_bytes() + plan.room.total() + kept;
  const std::uint64_t unused = plan.request.memory_bytes - std::min(plan.request.memory_bytes, plan.peak_memory_bytes);
  // The estimates of open positions are rough, so a solve may borrow several times as much.
  plan.spare_bytes = std::min(unused, most_at_once(plan, [](const Solve& solve) {
                                return std::max(4 * solve.memory.open_bytes, solve.memory.export_bytes);
                              }));
  plan.peak_memory_bytes += plan.spare_bytes;
  plan.pool_limit_bytes =
      plan.room.slab_bytes + plan.kept_subtable_bytes + (plan.request.threads * kThreadSlabBytes) + unused;
}

}  // namespace

std::uint64_t Plan::fixed_bytes() const {
  return kProcessBytes + (priced_threads * (kThreadBytes + kThreadSlabBytes + export_thread_bytes)) + own_bytes;
}

std::uint64_t Plan::memory_for(const Job& job) const {
  return job.is_done() ? 0 : fixed_bytes() + job.memory.total() + job.page_bytes;
}

std::uint64_t Plan::least_memory_bytes() const { return fixed_bytes() + greatest_need(*this).total(); }

void allot_memory(Plan& plan) {
  for (const Job& job : plan.jobs) plan.own_bytes += kJobBytes + (job.dependencies.size() * kDependencyBytes);
  estimate_memory(plan);
  share_out_memory(plan);
}

}  // namespace antibase::generator
