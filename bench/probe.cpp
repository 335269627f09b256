// Times win/draw/loss probes of random 4-man positions through the C API, and the same through Syzygy's own code.
//
//   bench_probe TABLES SMALL_TABLES [SYZYGY_LIBRARY] [--benchmark_...]
//
// TABLES holds all tables to four men, and SMALL_TABLES those of two. docs/performance.md says what the library is.
#include <antibase.h>
#include <benchmark/benchmark.h>
#include <dlfcn.h>

#include <antibase.hpp>
#include <iostream>
#include <random>
#include <stdexcept>
#include <vector>

#include "generator/plan/plan.h"
#include "probe/format/numbering.h"

namespace antibase {
namespace {

constexpr int kMen = 4;
constexpr std::size_t kPositions = std::size_t{1} << 20;
constexpr std::size_t kMebibyte = 1 << 20;

// Each prober's own form is made from this inside the timed loop, as an engine would.
struct Sample {
  std::array<Piece, kMen> pieces;
  std::array<Square, kMen> squares;
  Color turn;
};
using Samples = std::vector<Sample>;

Samples random_samples(const std::vector<TableId>& tables) {
  std::vector<Numbering> numberings(tables.begin(), tables.end());
  // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): every run probes the same positions
  std::mt19937_64 random(kPositions);
  Samples samples(kPositions);
  for (Sample& sample : samples) {
    const Numbering& numbering = numberings[random() % numberings.size()];
    Bitboard free = kAllSquares;
    for (int man = 0; man < kMen; ++man) {
      sample.pieces[man] = numbering.piece(man);
      sample.squares[man] = nth_square(free, static_cast<int>(random() % count(free)));
      free ^= bit(sample.squares[man]);
    }
    sample.turn = kColors[random() % 2];
  }
  return samples;
}

int probe_antibase(const Tablebase& tables, const Sample& sample) {
  constexpr std::array kSides{&antibase_position::white, &antibase_position::black};
  constexpr std::array kMenOfKind{&antibase_position::kings,   &antibase_position::queens,  &antibase_position::rooks,
                                  &antibase_position::bishops, &antibase_position::knights, &antibase_position::pawns};
  antibase_position position{};
  position.black_to_move = sample.turn;
  for (int man = 0; man < kMen; ++man) {
    position.*kSides[sample.pieces[man].color] |= bit(sample.squares[man]);
    position.*kMenOfKind[sample.pieces[man].kind] |= bit(sample.squares[man]);
  }
  return tables.wdl(position);
}

class Syzygy {
 public:
  // It finds its tables by the GTBPATH variable.
  explicit Syzygy(const char* library_path) : library_(dlopen(library_path, RTLD_NOW)) {
    for (const char* const name : {"set_up_tables", "init_tablebases"}) reinterpret_cast<void (*)()>(symbol(name))();
    *static_cast<int*>(symbol("numpcs")) = kMen;
  }

  int probe(const Sample& sample) const {
    std::array<int, kMen> codes{};
    std::array<int, kMen> squares{};
    Bitboard occupied = 0;
    for (int man = 0; man < kMen; ++man) {
      // From 1 for a pawn to 6 for a king, and 8 more for Black.
      codes[man] = (8 * sample.pieces[man].color) + 6 - sample.pieces[man].kind;
      squares[man] = sample.squares[man];
      occupied |= bit(sample.squares[man]);
    }
    return probe_(codes.data(), squares.data(), sample.turn == kWhite ? 1 : 0, occupied, -2, 2);
  }

 private:
  using Probe = int (*)(int*, int*, int, Bitboard, int, int);

  void* symbol(const char* name) const {
    void* const address = library_ != nullptr ? dlsym(library_, name) : nullptr;
    if (address == nullptr) throw std::runtime_error(std::string("the Syzygy library does not load, or lacks ") + name);
    return address;
  }

  void* library_;
  Probe probe_ = reinterpret_cast<Probe>(symbol("probe_tb"));
};

template <class Probe>
auto* add_warm(const std::string& name, const Samples& samples, Probe probe) {
  const auto run = [&samples, probe](benchmark::State& state) {
    std::size_t next = static_cast<std::size_t>(state.thread_index()) * (kPositions / 2);
    for ([[maybe_unused]] const auto step : state) benchmark::DoNotOptimize(probe(samples[next++ % kPositions]));
    state.SetItemsProcessed(state.iterations());
  };
  return benchmark::RegisterBenchmark(name.c_str(), run)->MinWarmUpTime(1)->UseRealTime();
}

void add_first_probe(const std::string& name, const std::string& folder, const char* fen) {
  benchmark::RegisterBenchmark(name.c_str(), [folder, position = Tablebase::parse_fen(fen)](benchmark::State& state) {
    for ([[maybe_unused]] const auto step : state) benchmark::DoNotOptimize(Tablebase(folder).wdl(position));
  })->Unit(benchmark::kMicrosecond);
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) throw std::runtime_error("usage: bench_probe TABLES SMALL_TABLES [SYZYGY_LIBRARY]");
  std::vector<TableId> pawnless = tables_up_to(kMen, kAntichess, {});
  std::erase_if(pawnless,
                [](const TableId& table) { return table.material.men() < kMen || table.material.pawns() > 0; });
  const std::map<std::string, Samples> sets{
      {"KRvBN", random_samples({table_of(kAntichess, {}, Material::parse("KRvBN"))})},
      {"pawnless", random_samples(pawnless)}};
  const std::optional<Syzygy> syzygy =
      arguments.size() > 2 ? std::optional<Syzygy>(arguments[2].c_str()) : std::nullopt;

  std::map<std::size_t, Tablebase> by_cache;
  for (const std::size_t mebibytes : {1, 2, 32, 64, 128})
    by_cache.try_emplace(mebibytes, arguments[0], mebibytes * kMebibyte);
  for (const auto& [name, samples] : sets) {
    for (const auto& [mebibytes, tables] : by_cache) {
      auto* const added = add_warm("antibase/" + name + "/cache_MiB:" + std::to_string(mebibytes), samples,
                                   [own = &tables](const Sample& sample) { return probe_antibase(*own, sample); });
      if (mebibytes == by_cache.rbegin()->first) added->Threads(1)->Threads(2);
    }
    if (!syzygy) continue;
    for (const Sample& sample : samples) {
      if (syzygy->probe(sample) != probe_antibase(by_cache.rbegin()->second, sample))
        throw std::runtime_error("the two probers disagree");
    }
    add_warm("syzygy/" + name, samples, [peer = &*syzygy](const Sample& sample) { return peer->probe(sample); });
  }
  add_first_probe("open_and_probe/714_tables", arguments[0], "8/8/8/3K4/8/8/8/5r2 b");
  add_first_probe("open_and_probe/21_tables", arguments[1], "8/8/8/3K4/8/8/8/5r2 b");
  add_first_probe("open_and_probe/4_men", arguments[0], "8/6b1/8/3K4/8/8/1R6/7n w");
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace antibase

int main(int argument_count, char** arguments) {
  benchmark::Initialize(&argument_count, arguments);
  try {
    antibase::run({arguments + 1, arguments + argument_count});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
