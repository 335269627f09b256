#include "generator/schedule/trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace antibase::generator {
namespace {

double microseconds(system::WorkMeasure::Duration duration) {
  return std::chrono::duration<double, std::micro>(duration).count();
}

// What a replay needs to know of a solve besides its tasks.
std::string needs_of(const Plan& plan, const Solve& solve) {
  const SolveMemory& memory = solve.memory;
  return fmt::format(R"(,"after":[{}],"loading_bytes":{},"table_bytes":{},"strip_bytes":{},"waiting_bytes":{},)"
                     R"("moved_bytes":{:.0f})",
                     fmt::join(solve.after, ","), memory.loading.total(), memory.table.total(), memory.strip.total(),
                     memory.waiting_bytes, bytes_moved({plan.jobs[solve.job].table, solve.metric}));
}

}  // namespace

void Trace::end(const system::Team& team, std::uint64_t peak_slab_bytes) {
  for (int thread = 0; thread < team.threads(); ++thread) help_periods_.push_back(team.help_periods(thread));
  peak_slab_bytes_ = peak_slab_bytes;
}

// The names are made of a table's description, which has nothing that JSON would have to escape.
std::string Trace::json(const Plan& plan) const {
  std::vector<std::string> events;
  const auto add_event = [&](std::string_view name, std::string_view kind, std::size_t thread, Time start, Time end,
                             std::string_view details) {
    events.push_back(
        fmt::format(R"({{"name":"{}","cat":"{}","ph":"X","pid":1,"tid":{},"ts":{:.1f},"dur":{:.1f},"args":{{{}}}}})",
                    name, kind, thread, microseconds(start - start_), microseconds(end - start), details));
  };
  for (const Task& task : tasks_) {
    const Solve& solve = plan.solves[task.solve];
    add_event(
        fmt::format("{} {} {}", task.kind, plan.jobs[solve.job].table.description(), probe::metric_name(solve.metric)),
        task.kind, task.thread, task.start, task.end,
        fmt::format(R"("solve":{},"work":{:.1f},"span":{:.1f},"loops":{}{})", task.solve,
                    microseconds(task.measure.work), microseconds(task.measure.span), task.measure.loops,
                    task.kind == "load" ? needs_of(plan, solve) : ""));
  }
  for (std::size_t thread = 0; thread < help_periods_.size(); ++thread) {
    for (const system::Team::HelpPeriod& period : help_periods_[thread])
      add_event("help", "help", thread, period.start, period.end, "");
  }
  return fmt::format("{{\"otherData\":{{\"threads\":{},\"peak_slab_bytes\":{}}},\n\"traceEvents\":[\n{}\n]}}\n",
                     plan.request.threads, peak_slab_bytes_, fmt::join(events, ",\n"));
}

}  // namespace antibase::generator
