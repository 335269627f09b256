#include "analysis/random_openings.h"

#include "core/fen.h"
#include "core/position_text.h"
#include "core/random_position.h"
#include "engine/engine.h"

namespace antibase::analysis {
namespace {

// Many random starts are lost by force, and say nothing of who plays better.
bool seems_balanced(const Position& position) {
  constexpr engine::Score kLargestLead = 200;
  engine::Engine engine({.hash_mebibytes = 1});
  return std::abs(engine.think({position}, {.nodes = 20'000}).lines.front().score) <= kLargestLead;
}

}  // namespace

Position RandomOpenings::start_of(int round) const {
  // After this many unbalanced starts have been rejected, the next start is accepted whatever its score.
  constexpr int kMostRejected = 50;
  constexpr int kMostTries = 100'000;
  std::seed_seq seeds{seed >> 32, seed, static_cast<std::uint64_t>(round)};
  Random random(seeds);
  const Board layout = random_layout(board, pairs, random());
  if (!ending_men && plies == 0) return start_position(*rules, layout);
  const int men = ending_men ? random_between(random, ending_men->least, ending_men->most) : 0;
  for (int tries = 0, found = 0; tries < kMostTries; ++tries) {
    const std::optional<Position> start = ending_men
                                              ? random_ending(*rules, layout, men, random)
                                              : after_random_moves(start_position(*rules, layout), plies, random);
    if (start && (++found > kMostRejected || seems_balanced(*start))) return *start;
  }
  throw NoRandomStart("no game can start on " + to_fen(layout) + " in this way");
}

}  // namespace antibase::analysis
