// Cheap training samples of positions that are one random move away from a game. Most of what a search evaluates is
// like that, and never occurs in a game. Each sample is labelled by a search of one ply.
#pragma once

#include <span>

#include "engine/evaluation/tuner/self_play.h"

namespace antibase::engine {

// Makes up to two samples from each start, by playing a random move and any forced moves after it. The result does not
// depend on the number of threads.
std::vector<Sample> random_move_samples(const SelfPlaySetup& setup, std::span<const Sample> starts, int threads);

}  // namespace antibase::engine
