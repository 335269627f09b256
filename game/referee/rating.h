// Elo differences and the sequential test, from pairs of games.
//
// The two games of a pair share an opening, so they are not independent. The pair is therefore the sample.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace antibase::game {

// How many pairs gave 0, 1/2, 1, 3/2 and 2 points, where a win is 1.
using PairCounts = std::array<int, 5>;

struct Rating {
  double score = 0;  // from 0 to 1
  double elo = 0;

  // The 95% interval. An end is infinite where the interval of the score reaches 0 or 1.
  double least_elo = 0;
  double most_elo = 0;
};

// The Elo difference that the results suggest, or nothing if there are none.
std::optional<Rating> rating_of(const PairCounts& pairs);

// The sequential probability ratio test of whether the Elo difference is `elo0` or `elo1`.
struct Sprt {
  enum class Decision : std::uint8_t { kOpen, kElo0, kElo1 };

  double elo0 = 0;
  double elo1 = 5;
  double alpha = 0.05;
  double beta = 0.05;

  double lower_bound() const;
  double upper_bound() const;
  double log_likelihood_ratio(const PairCounts& pairs) const;
  Decision decide(const PairCounts& pairs) const;
};

}  // namespace antibase::game
