#include "engine/evaluation/tuner/training.h"

#include <deque>

#include "engine/evaluation/tuner/random_move_samples.h"

namespace antibase::engine {
namespace {

constexpr int kGamesInARound = 250;
constexpr int kFirstNodesAMove = 60;
constexpr int kLastNodesAMove = 170;

// For each new sample, this many are picked from the replay buffer to train on.
constexpr std::size_t kReplaysForASample = 4;

constexpr std::size_t kSamplesInABatch = 2048;
constexpr std::size_t kMostSamplesKept = 12'000'000;
constexpr float kFirstRate = 0.0016F;

// Refining starts from good weights, which a high learning rate would spoil.
constexpr float kFirstRateOfRefining = 0.0005F;

class Trainer {
 public:
  explicit Trainer(const Training& training)
      : training_(training),
        random_((std::uint64_t{kFamilies.size()} * training.games) + training.family),
        fitter_(training.start != nullptr ? Fitter(*training.start) : Fitter(random_)) {}

  std::unique_ptr<Weights> run(const TrainingListener& on_round) {
    std::unique_ptr<Weights> weights = fitter_.rounded();
    for (int played = 0; played < training_.games;) {
      const float share_done = static_cast<float>(played) / static_cast<float>(training_.games);
      const int games = std::min(kGamesInARound, training_.games - played);
      const std::uint64_t nodes = training_.refining_nodes.value_or(
          static_cast<std::uint64_t>(kFirstNodesAMove + (share_done * (kLastNodesAMove - kFirstNodesAMove))));
      const SelfPlaySetup setup{training_.family, weights.get(), nodes, training_.tables};
      const std::vector<Sample> fresh = play_round(setup, games);
      const FitErrors errors = fitter_.errors_on(fresh);
      replay_buffer_.insert(replay_buffer_.end(), fresh.begin(), fresh.end());
      // The learning rate falls linearly to nearly zero.
      fit(random_move_samples(setup, pick_from_buffer(fresh.size() * 2 / 3), training_.threads), fresh.size(),
          (training_.refining_nodes ? kFirstRateOfRefining : kFirstRate) * (1.01F - share_done));
      // Drop the oldest samples, since later games are played with better weights.
      replay_buffer_.erase(
          replay_buffer_.begin(),
          replay_buffer_.end() -
              static_cast<std::ptrdiff_t>(std::min(replay_buffer_.size() - (fresh.size() * 2 / 5), kMostSamplesKept)));
      weights = fitter_.rounded();
      played += games;
      weights->draws_per_thousand = static_cast<std::int16_t>(1000 * draws_ / games_);
      on_round(played, errors, *weights);
    }
    return weights;
  }

 private:
  std::vector<Sample> play_round(const SelfPlaySetup& setup, int games) {
    constexpr double kDecayOfDrawRate = 0.95;
    draws_ *= kDecayOfDrawRate;
    games_ = (games_ * kDecayOfDrawRate) + games;
    std::vector<Sample> samples;
    for (const SelfPlayGame& game : play_games(setup, random_(), games, training_.threads)) {
      samples.insert(samples.end(), game.samples.begin(), game.samples.end());
      draws_ += game.drawn ? 1 : 0;
    }
    return samples;
  }

  std::vector<Sample> pick_from_buffer(std::size_t number) {
    std::vector<Sample> drawn;
    drawn.reserve(number);
    while (drawn.size() < number) drawn.push_back(replay_buffer_[random_() % replay_buffer_.size()]);
    return drawn;
  }

  // Trains on samples from the replay buffer, mixed with `one_use_samples`. The labels of those are only as good as the
  // weights that made them, so they are not kept.
  void fit(std::span<const Sample> one_use_samples, std::size_t fresh, float rate) {
    const std::size_t replays = kReplaysForASample * fresh;
    const std::size_t batches = 1 + ((replays + one_use_samples.size()) / kSamplesInABatch);
    const std::size_t one_use_in_a_batch = one_use_samples.size() / batches;
    for (std::size_t number = 0; number < batches; ++number) {
      std::vector<Sample> batch = pick_from_buffer(replays / batches);
      std::ranges::copy(one_use_samples.subspan(number * one_use_in_a_batch, one_use_in_a_batch),
                        std::back_inserter(batch));
      fitter_.learn(batch, rate);
    }
  }

  const Training& training_;
  Random random_;
  Fitter fitter_;
  std::deque<Sample> replay_buffer_;

  // Decaying counts, which give the share of draws in recent games.
  double draws_ = 0;
  double games_ = 0;
};

}  // namespace

std::unique_ptr<Weights> train(const Training& training, const TrainingListener& on_round) {
  return Trainer(training).run(on_round);
}

}  // namespace antibase::engine
