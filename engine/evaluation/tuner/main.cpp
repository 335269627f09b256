// antibase-tune: makes a file of data/weights from nothing, by rounds of self-play and fitting.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "core/input_error.h"
#include "core/words.h"
#include "engine/evaluation/tuner/fitting.h"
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

void run(Words arguments) {
  const auto* const family = arguments.empty() ? kFamilies.end() : std::ranges::find(kFamilies, arguments[0]);
  const auto number = [&](std::size_t place, std::int64_t fallback) {
    return place < arguments.size() ? parse_integer(arguments[place]).value_or(0) : fallback;
  };
  const std::int64_t games = number(1, 0);
  const std::int64_t threads = number(2, usable_cores());
  if (family == kFamilies.end() || arguments.size() > 3 || games < 1 || games > 10'000'000 || threads < 1 ||
      threads > 1024) {
    throw InputError(fmt::format("usage: antibase-tune {} GAMES [THREADS] >FILE", fmt::join(kFamilies, "|")));
  }
  const Weights weights =
      tune(static_cast<int>(family - kFamilies.begin()), static_cast<int>(games), static_cast<int>(threads));
  fmt::print("# Written by antibase-tune {} {}\n{}", *family, games, weights.to_text());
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
