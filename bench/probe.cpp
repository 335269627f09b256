// Times probes of random positions through the C API, beside Syzygy's own code and beside another build of the library.
//
//   bench_probe TABLES [--syzygy LIBRARY] [--other LIBRARY TABLES] [--benchmark_...]
//
// TABLES holds all tables to four men, and any of five. docs/performance.md says what Syzygy's library is.
#include <antibase.h>
#include <benchmark/benchmark.h>

#include <atomic>
#include <iostream>
#include <stdexcept>
#include <vector>

#include "bench/probe_samples.h"
#include "generator/plan/choice.h"
#include "generator/plan/plan.h"
#include "probe/format/numbering.h"
#include "system/bytes.h"
#include "system/process.h"

namespace antibase {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

antibase_position position_of(const Sample& sample) {
  constexpr std::array kSides{&antibase_position::white, &antibase_position::black};
  constexpr std::array kMenOfKind{&antibase_position::kings,   &antibase_position::queens,  &antibase_position::rooks,
                                  &antibase_position::bishops, &antibase_position::knights, &antibase_position::pawns};
  antibase_position position{};
  position.black_to_move = sample.turn;
  for (int man = 0; man < sample.men; ++man) {
    position.*kSides[sample.pieces[man].color] |= bit(sample.squares[man]);
    position.*kMenOfKind[sample.pieces[man].kind] |= bit(sample.squares[man]);
  }
  return position;
}

// One build of the library, and its folder.
struct Build {
  std::string name;
  std::string folder;
  decltype(&antibase_open) open = antibase_open;
  decltype(&antibase_close) close = antibase_close;
  decltype(&antibase_probe_wdl) probe_wdl = antibase_probe_wdl;
  decltype(&antibase_rank_moves) rank_moves = antibase_rank_moves;

  static Build loaded(const std::string& library, const std::string& folder) {
    return {"other",
            folder,
            symbol_in<decltype(antibase_open)>(library, "antibase_open"),
            symbol_in<decltype(antibase_close)>(library, "antibase_close"),
            symbol_in<decltype(antibase_probe_wdl)>(library, "antibase_probe_wdl"),
            symbol_in<decltype(antibase_rank_moves)>(library, "antibase_rank_moves")};
  }
};

class OpenTables {
 public:
  // A cache of 0 is the default.
  OpenTables(const Build& build, std::size_t cache_mebibytes) : build_(build), tables_(nullptr, build.close) {
    antibase_tables* tables = nullptr;
    require(build.open(build.folder.c_str(), cache_mebibytes * kMebibyte, &tables, nullptr));
    tables_.reset(tables);
  }

  int wdl(const Sample& sample) const {
    const antibase_position position = position_of(sample);
    antibase_wdl wdl{};
    require(build_.probe_wdl(tables_.get(), &position, &wdl, nullptr));
    return wdl;
  }

  // A digest of every move's wdl, dtz and dtw.
  std::uint64_t all_moves(const Sample& sample) const {
    const antibase_position position = position_of(sample);
    std::array<antibase_move, ANTIBASE_MAX_MOVES> moves;
    std::size_t size = 0;
    require(build_.rank_moves(tables_.get(), &position, nullptr, 0, moves.data(), &size, nullptr));
    std::uint64_t digest = 0;
    for (const antibase_move& move : std::span(moves).first(size))
      digest += system::checksum(std::bit_cast<std::array<std::uint8_t, sizeof(move)>>(move));
    return digest;
  }

 private:
  void require(antibase_status status) const {
    if (status != ANTIBASE_OK) throw std::runtime_error(build_.folder + " lacks a table, or has a damaged one");
  }

  Build build_;
  std::unique_ptr<antibase_tables, decltype(&antibase_close)> tables_;
};

// Each run goes on through the samples from where the one before stopped, so that a short one finds nothing ready.
template <class Probe>
auto* add_timing(const std::string& name, const Samples& samples, const Probe& probe) {
  const auto run = [&samples, probe, done = std::make_shared<std::atomic<std::size_t>>()](benchmark::State& state) {
    std::size_t next = done->fetch_add(state.max_iterations);
    for ([[maybe_unused]] const auto step : state) benchmark::DoNotOptimize(probe(samples[next++ % kPositions]));
    state.SetItemsProcessed(state.iterations());
  };
  return benchmark::RegisterBenchmark(name.c_str(), run)->MinTime(2)->MinWarmUpTime(2)->UseRealTime();
}

template <class First, class Second>
void require_agreement(std::span<const Sample> samples, const First& first, const Second& second) {
  if (!std::ranges::all_of(samples, [&](const Sample& sample) { return first(sample) == second(sample); }))
    throw std::runtime_error("two probers disagree");
}

std::map<std::string, Samples> sample_sets(const std::string& folder, probe::Metric metric) {
  std::map<std::string, Samples> sets{
      {"KRvBN", random_samples({probe::table_of(kAntichess, {}, Material::parse("KRvBN"))})},
      {"to_4_men", random_samples(generator::tables_up_to(4, kAntichess, {}))}};
  std::vector<probe::TableId> large = generator::tables_up_to(kMostSampleMen, kAntichess, {});
  std::erase_if(large, [&](const probe::TableId& table) {
    return table.material.men() < kMostSampleMen || !std::filesystem::exists(folder / table.file(metric));
  });
  if (!large.empty()) sets["5_men"] = random_samples(large);
  return sets;
}

// Syzygy needs half an hour for all the tables to four men, so the two are compared on those that it has.
Samples samples_of_syzygys_tables() {
  const std::filesystem::path folder = system::environment_variable("GTBPATH");
  std::vector<probe::TableId> tables = generator::tables_up_to(4, kAntichess, {});
  std::erase_if(tables, [&](const probe::TableId& table) {
    return !std::filesystem::exists(folder / (table.material.name() + ".gtbw"));
  });
  if (tables.empty()) throw std::runtime_error("GTBPATH names no folder with Syzygy's tables");
  benchmark::AddCustomContext("tables beside Syzygy", std::to_string(tables.size()));
  return random_samples(tables);
}

void add_wdl_timings(const std::string& set, const Samples& samples, const Build& build, const OpenTables& reference) {
  const std::string name = set + "/" + build.name;
  for (const std::size_t mebibytes : {0, 32, 1}) {
    const auto wdl = [tables = std::make_shared<OpenTables>(build, mebibytes)](const Sample& sample) {
      return tables->wdl(sample);
    };
    auto* const timing = add_timing(
        "wdl/" + name + "/cache_MiB:" + (mebibytes > 0 ? std::to_string(mebibytes) : "default"), samples, wdl);
    if (mebibytes > 0) continue;
    // This also fills the cache.
    require_agreement(std::span(samples).last(kPositions / 2), wdl,
                      [&reference](const Sample& sample) { return reference.wdl(sample); });
    timing->Threads(1)->Threads(2);
  }
  add_timing("open_and_probe/" + name, samples, [&build](const Sample& sample) {
    return OpenTables(build, 0).wdl(sample);
  })->Unit(benchmark::kMicrosecond);
}

void run(std::span<const std::string> arguments) {
  const auto take = [&arguments] {
    if (arguments.empty())
      throw std::runtime_error("usage: bench_probe TABLES [--syzygy LIBRARY] [--other LIBRARY TABLES]");
    return std::exchange(arguments, arguments.subspan(1)).front();
  };
  std::vector<Build> builds{{"antibase", take()}};
  std::optional<Syzygy> syzygy;
  while (!arguments.empty()) {
    const std::string option = take();
    const std::string library = take();
    if (option == "--syzygy") {
      syzygy.emplace(library);
    } else if (option == "--other") {
      builds.push_back(Build::loaded(library, take()));
    } else {
      throw std::runtime_error("unknown option " + option);
    }
  }

  std::map<std::string, Samples> sets = sample_sets(builds[0].folder, probe::Metric::kWdl);
  if (syzygy) sets["syzygys"] = samples_of_syzygys_tables();
  const std::map<std::string, Samples> sets_with_dtw = sample_sets(builds[0].folder, probe::Metric::kDtw);
  const OpenTables reference(builds[0], 0);
  for (const auto& [name, samples] : sets) {
    for (const Build& build : builds) add_wdl_timings(name, samples, build, reference);
    if (!syzygy || name != "syzygys") continue;
    const auto peer_wdl = [&syzygy](const Sample& sample) { return syzygy->wdl(sample); };
    require_agreement(samples, peer_wdl, [&reference](const Sample& sample) { return reference.wdl(sample); });
    add_timing("wdl/" + name + "/syzygy", samples, peer_wdl);
  }
  for (const auto& [name, samples] : sets_with_dtw) {
    for (const Build& build : builds) {
      const auto all_moves = [tables = std::make_shared<OpenTables>(build, 0)](const Sample& sample) {
        return tables->all_moves(sample);
      };
      require_agreement(std::span(samples).last(1000), all_moves,
                        [&reference](const Sample& sample) { return reference.all_moves(sample); });
      add_timing("all_moves/" + name + "/" + build.name, samples, all_moves)->Unit(benchmark::kMicrosecond);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace antibase

int main(int argument_count, char** arguments) {
  benchmark::Initialize(&argument_count, arguments);
  try {
    antibase::run(std::vector<std::string>(arguments + 1, arguments + argument_count));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
