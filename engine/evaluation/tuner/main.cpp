// antibase-tune: makes a file of data/weights from nothing, by rounds of self-play and fitting, or one of data/costs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "core/input_error.h"
#include "core/words.h"
#include "engine/evaluation/tuner/fitting.h"
#include "engine/prover/tuner/cost_fitting.h"
#include "probe/folder.h"
#include "system/machine.h"

namespace antibase {
namespace {

constexpr int kGamesInARound = 1000;
constexpr std::uint64_t kNodesAMove = 400;
constexpr std::size_t kStepsForANewSample = 6;
constexpr float kFirstRate = 0.01F;

// The rate falls in a straight line to nearly nothing.
float rate_at(float share_done) { return kFirstRate * (1.02F - share_done); }

Weights tune(int family, int games, int threads) {
  const int rounds = (games + kGamesInARound - 1) / kGamesInARound;
  Random random(family);
  Fitter fitter(random);
  Weights weights = fitter.rounded();
  std::deque<Sample> samples;
  for (int round = 0; round < rounds; ++round) {
    const std::size_t older = samples.size();
    int draws = 0;
    for (const SelfPlayGame& game : play_games(family, weights, random(), games / rounds, kNodesAMove, threads)) {
      samples.insert(samples.end(), game.samples.begin(), game.samples.end());
      draws += game.drawn ? 1 : 0;
    }
    const std::size_t fresh = samples.size() - older;
    double error = 0;
    for (std::size_t sample = older; sample < samples.size(); ++sample) error += fitter.learn(samples[sample], 0);
    for (std::size_t step = 0; step < kStepsForANewSample * fresh; ++step) {
      const float within = static_cast<float>(step) / static_cast<float>(kStepsForANewSample * fresh);
      fitter.learn(samples[random() % samples.size()],
                   rate_at((static_cast<float>(round) + within) / static_cast<float>(rounds)));
    }
    // Half of all that was played is kept, since the later games are the better ones.
    samples.erase(samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(fresh / 2));
    weights = fitter.rounded();
    weights.draws_per_thousand = 1000 * draws / (games / rounds);
    fmt::print(stderr, "round {} of {}: {} new positions, with a mean squared error of {:.4f}; {} draws\n", round + 1,
               rounds, fresh, error / static_cast<double>(fresh), draws);
  }
  return weights;
}

std::string costs_text(int family, int rounds, std::string_view folders) {
  constexpr std::size_t kCacheBytes = std::size_t{1} << 30;
  constexpr int kRoundsBetweenLines = 100;
  Tables tables(folders_named(folders), kCacheBytes);
  const auto report = [rounds](int round, double error) {
    if (round % kRoundsBetweenLines == 0)
      fmt::print(stderr, "round {} of {}: costs are out by {:.2f}\n", round, rounds, error);
  };
  return fit_costs(family, rounds, tables, report)->to_text();
}

void run(Words arguments) {
  const bool of_costs = !arguments.empty() && arguments[0] == "costs";
  if (of_costs) arguments = arguments.subspan(1);
  const auto* const named = arguments.empty() ? kFamilies.end() : std::ranges::find(kFamilies, arguments[0]);
  const auto number = [&](std::size_t place, std::int64_t fallback) {
    return place < arguments.size() ? parse_integer(arguments[place]).value_or(0) : fallback;
  };
  const std::int64_t size = number(1, 0);
  const std::int64_t threads = of_costs ? 1 : number(2, usable_cores());
  if (named == kFamilies.end() || arguments.size() > 3 || size < 1 || size > 10'000'000 || threads < 1 ||
      threads > 1024) {
    throw InputError(fmt::format(
        "usage: antibase-tune {0} GAMES [THREADS] >FILE\n       antibase-tune costs {0} ROUNDS [TABLES] >FILE",
        fmt::join(kFamilies, "|")));
  }
  const auto family = static_cast<int>(named - kFamilies.begin());
  const std::string text = of_costs
                               ? costs_text(family, static_cast<int>(size), arguments.size() > 2 ? arguments[2] : "")
                               : tune(family, static_cast<int>(size), static_cast<int>(threads)).to_text();
  fmt::print("# Written by antibase-tune {}{} {}\n{}", of_costs ? "costs " : "", *named, size, text);
  if (std::fflush(stdout) != 0) throw std::runtime_error("the weights cannot be written");
}

}  // namespace
}  // namespace antibase

int main(int argument_count, char** arguments) try {
  antibase::run(std::vector<std::string_view>(arguments + 1, arguments + argument_count));
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return dynamic_cast<const antibase::InputError*>(&error) != nullptr ? 2 : 1;
}
