// Measures the solver and the engine of Dou Shou Qi, on one thread.
//
//   bench_jungle solve                     every table to four pieces, beside the tests' plain solver
//   bench_jungle endings                   random won positions of four pieces, against the tables' best defence
//   bench_jungle match [MILLISECONDS]      the engine against itself at a tenth of the time
#include <fmt/format.h>

#include <algorithm>

#include "jungle/solver/generate.h"
#include "jungle/tables/reports.h"
#include "system/scratch_folder.h"
#include "tests/jungle/plain_solver.h"
#include "tests/jungle/trials.h"

namespace antibase::jungle {
namespace {

constexpr std::size_t kBenchCacheBytes = std::size_t{512} << 20;

double seconds_of(const std::function<void()>& work) {
  const auto start = system::SteadyClock::now();
  work();
  return std::chrono::duration<double>(system::SteadyClock::now() - start).count();
}

Player timed_player(Engine& engine, std::chrono::microseconds time) {
  return [&engine, time](const Game& game) {
    return engine.choose(game, {.deadline = system::SteadyClock::now() + time}).move;
  };
}

void measure_solving(const Folders& folders, std::mt19937_64& random) {
  BuildReport report;
  const double seconds = seconds_of([&] { report = generate({.folders = folders, .materials = materials_of(4)}); });
  double positions = 0;
  for (const int pieces : {2, 3, 4})
    positions += static_cast<double>(statistics_of(folders, materials_of(pieces)).counts.positions());
  fmt::print("{} tables in {:.2f} s: {:.3f} ns and {:.4f} bits for each of {:.0f} positions\n", report.built, seconds,
             seconds * 1e9 / positions, static_cast<double>(report.bytes) * 8 / positions, positions);

  std::vector<Material> sample;
  std::ranges::sample(materials_of(4), std::back_inserter(sample), 16, random);
  double plain_seconds = 0;
  double plain_positions = 0;
  for (const Material material : sample) {
    PlainJungleSolver solver;
    for (const Piece piece : material.pieces()) {
      if (material.size(side_of(piece)) > 1) solver.solve(material.without(piece).set);
    }
    plain_seconds += seconds_of([&] { solver.solve(material.set); });
    // It solves both sides to move, and Black's positions are White's in another material.
    plain_positions += 2 * static_cast<double>(statistics_of(folders, {&material, 1}).counts.positions());
  }
  fmt::print("The plain solver, on {} random materials: {:.1f} ns for each position, or {:.0f} times as long\n",
             sample.size(), plain_seconds * 1e9 / plain_positions,
             plain_seconds / plain_positions / (seconds / positions));
}

void measure_endings(const Folders& folders, int least_plies, std::mt19937_64& random) {
  const std::vector<Material> materials = materials_of(4);
  generate({.folders = folders, .materials = materials});
  Tables tables(folders, kBenchCacheBytes);
  Tables none({}, 0);
  std::vector<Position> starts;
  while (starts.size() < 100) {
    const Position start = random_position(materials[random() % materials.size()], random);
    const Value value = tables.value(start).value_or(Value{});
    if (start.turn() == kWhite && value.result == Value::kWin && value.plies >= least_plies) starts.push_back(start);
  }
  for (Tables* const own : {&tables, &none}) {
    Engine engine(*own);
    const auto wins = std::ranges::count_if(starts, [&](const Position& start) {
      Game game(start);
      return play_out(game, {timed_player(engine, std::chrono::milliseconds(20)), table_player(tables)}) == 1;
    });
    fmt::print("{} tables, at 20 ms a move, it wins {} of {} wins in {} plies or more\n",
               own == &tables ? "With" : "Without", wins, starts.size(), least_plies);
  }
}

void measure_match(std::chrono::microseconds time) {
  Tables none({}, 0);
  Engine strong(none);
  Engine weak(none);
  const auto [wins, draws, losses] = play_match(timed_player(strong, time), timed_player(weak, time / 10), 50, 1);
  fmt::print("{} wins, {} draws and {} losses\n", wins, draws, losses);
}

}  // namespace
}  // namespace antibase::jungle

int main(int argument_count, char** arguments) try {
  using namespace antibase;
  const std::string_view mode = argument_count > 1 ? arguments[1] : "";
  const system::ScratchFolder scratch(system::ScratchFolder::new_path());
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed): the sample is fixed
  if (mode == "solve") {
    jungle::measure_solving({scratch.path()}, random);
  } else if (mode == "endings") {
    for (const int least_plies : {1, 25}) jungle::measure_endings({scratch.path()}, least_plies, random);
  } else if (mode == "match") {
    jungle::measure_match(std::chrono::milliseconds(argument_count > 2 ? std::stoi(arguments[2]) : 20));
  } else {
    throw std::invalid_argument("the modes are solve, endings and match");
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
