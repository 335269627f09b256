#include "game/referee/rating.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace antibase::game {
namespace {

struct Moments {
  double pairs = 0;
  double mean = 0;
  double variance = 0;
};

// The variance counts one more pair, spread evenly over the scores. Otherwise a few like results would seem certain.
Moments moments_of(const PairCounts& counts) {
  Moments moments{static_cast<double>(std::accumulate(counts.begin(), counts.end(), 0))};
  if (moments.pairs == 0) return moments;
  for (int halves = 0; halves < 5; ++halves) moments.mean += counts[halves] * (halves / 4.0);
  moments.mean /= moments.pairs;
  for (int halves = 0; halves < 5; ++halves) {
    moments.variance += (counts[halves] + 0.2) * std::pow((halves / 4.0) - moments.mean, 2) / (moments.pairs + 1);
  }
  return moments;
}

double elo_of(double score) {
  if (score <= 0 || score >= 1) return std::copysign(std::numeric_limits<double>::infinity(), score - 0.5);
  return 400 * std::log10(score / (1 - score));
}

double score_of(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

}  // namespace

std::optional<Rating> rating_of(const PairCounts& pairs) {
  const Moments moments = moments_of(pairs);
  if (moments.pairs == 0) return std::nullopt;
  const double error = 1.959964 * std::sqrt(moments.variance / moments.pairs);
  return Rating{moments.mean, elo_of(moments.mean), elo_of(moments.mean - error), elo_of(moments.mean + error)};
}

double Sprt::lower_bound() const { return std::log(beta / (1 - alpha)); }
double Sprt::upper_bound() const { return std::log((1 - beta) / alpha); }

// The ratio is that of two normal distributions with the sample's variance.
double Sprt::log_likelihood_ratio(const PairCounts& pairs) const {
  const Moments moments = moments_of(pairs);
  if (moments.pairs == 0) return 0;
  const double low = score_of(elo0);
  const double high = score_of(elo1);
  return moments.pairs * (high - low) * ((2 * moments.mean) - low - high) / (2 * moments.variance);
}

Sprt::Decision Sprt::decide(const PairCounts& pairs) const {
  const double ratio = log_likelihood_ratio(pairs);
  if (ratio >= upper_bound()) return Decision::kElo1;
  return ratio <= lower_bound() ? Decision::kElo0 : Decision::kOpen;
}

}  // namespace antibase::game
