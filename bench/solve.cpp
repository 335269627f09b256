// Times the solver alone, for dtz on one thread, with the tables below already in memory.
//
//   bench_solve FOLDER [MATERIAL] [--benchmark_...]
//
// With no material it compares rule sets and boards. It builds what it lacks in FOLDER. Each run takes fresh memory
// from the system, as a new process would.
#include <benchmark/benchmark.h>

#include <iostream>

#include "core/fen.h"
#include "generator/schedule/builder.h"
#include "generator/solver/solver.h"
#include "generator/storage/subtables.h"
#include "generator/stream/stream_solver.h"
#include "system/machine.h"

namespace antibase {
namespace {

struct Case {
  const char* name;
  const char* rules;
  const char* board;
  const char* material;
};

constexpr const char* kPlain = "8/8/8/8/8/8/8/8";
constexpr const char* kHoled = "*6*/8/8/2*2*2/2*2*2/8/8/*6*";
constexpr const char* kPoweredUp = "8/8/2U5/7D/D7/5U2/8/8";

constexpr std::array kCases{
    Case{"plain/KRvKN", "antichess", kPlain, "KRvKN"},
    Case{"royal/KRvKN", "mit2007", kPlain, "KRvKN"},
    Case{"holed/KRvKN", "antichess", kHoled, "KRvKN"},
    Case{"powered/KRvKN", "antichess", kPoweredUp, "KRvKN"},
    Case{"royal_holed/KRvKN", "mit2002", kHoled, "KRvKN"},
    Case{"royal_powered/KRvKN", "mit2007", kPoweredUp, "KRvKN"},
    Case{"plain/KRBvKN", "antichess", kPlain, "KRBvKN"},
    Case{"royal/KRBvKN", "mit2007", kPlain, "KRBvKN"},
    Case{"royal_holed/KRBvKN", "mit2002", kHoled, "KRBvKN"},
};

void time_slabs(benchmark::State& state, const probe::TableId& table, generator::Subtables& subtables,
                const generator::Resources& loading) {
  const generator::SlabIndex first_index(probe::Numbering{table}, loading.team);
  generator::ExitContext context = subtables.context_for(first_index, probe::Metric::kDtz, loading);
  for ([[maybe_unused]] const auto step : state) {
    generator::MemoryPool memory(system::usable_memory_bytes());
    const generator::SlabIndex index(probe::Numbering{table}, loading.team);
    context.index = &index;
    generator::SlabSolver solver(context, {loading.kernels, memory, loading.team});
    for (const generator::Strip& strip : solver.strips())
      solver.solve_strip(strip, [](const generator::Wave& /*wave*/) {});
    benchmark::DoNotOptimize(solver.statistics());
  }
}

void time_stream(benchmark::State& state, const generator::BuildRequest& request, const probe::TableId& table,
                 generator::Subtables& subtables, const generator::Resources& loading) {
  const probe::FileId solved{table, probe::Metric::kDtz};
  const auto solve_in = [&](generator::MemoryPool& memory) {
    generator::SpareMemory spare(request.memory_bytes);
    generator::SpillStore store(memory, spare, request.scratch_for(table) / "scratch", system::real_disk());
    generator::Checkpoint never(request.scratch_for(table), solved, {}, system::real_disk(), std::chrono::days(1));
    benchmark::DoNotOptimize(
        generator::solve_by_streaming({solved}, subtables, {loading.kernels, memory, loading.team}, store, never));
  };
  // The first run loads the tables below, and they are kept.
  solve_in(loading.memory);
  for ([[maybe_unused]] const auto step : state) {
    generator::MemoryPool memory(request.memory_bytes);
    solve_in(memory);
  }
}

void time_solving(benchmark::State& state, const std::filesystem::path& folder, const Case& chosen) {
  const probe::TableId table =
      probe::table_of(rules_named(chosen.rules), parse_board(chosen.board), Material::parse(chosen.material));
  const generator::Kernels& kernels = *generator::supported_kernels().front();
  const std::uint64_t memory_bytes = system::usable_memory_bytes();
  const generator::BuildRequest request{folder,
                                        probe::dependencies(table),
                                        {probe::Metric::kWdl, probe::Metric::kDtz},
                                        system::usable_cores(),
                                        memory_bytes};
  generator::build(generator::make_plan(request), kernels);

  generator::MemoryPool subtable_memory(memory_bytes);
  generator::Subtables subtables({folder}, memory_bytes);
  system::Team team;
  if (request.streams({table, probe::Metric::kDtz})) {
    time_stream(state, request, table, subtables, {kernels, subtable_memory, team});
  } else {
    time_slabs(state, table, subtables, {kernels, subtable_memory, team});
  }
  const double positions = 2.0 * probe::kSlabPositions * generator::estimated_slabs(table);
  state.counters["per_position"] = {positions,
                                    benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

}  // namespace
}  // namespace antibase

int main(int argument_count, char** arguments) {
  benchmark::Initialize(&argument_count, arguments);
  if (argument_count != 2 && argument_count != 3) {
    std::cerr << "usage: bench_solve FOLDER [MATERIAL]\n";
    return 2;
  }
  std::vector<antibase::Case> cases(antibase::kCases.begin(), antibase::kCases.end());
  if (argument_count == 3) cases = {{arguments[2], "antichess", antibase::kPlain, arguments[2]}};
  for (const antibase::Case& chosen : cases) {
    benchmark::RegisterBenchmark(chosen.name, antibase::time_solving, arguments[1], chosen)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime();
  }
  benchmark::RunSpecifiedBenchmarks();
}
