// Cheap samples of the positions that a search meets and no game does, each with the score of a search of one ply.
#pragma once

#include <span>

#include "engine/evaluation/tuner/self_play.h"

namespace antibase {

// About two from each start, a random move and any forced ones away. They do not depend on the number of threads.
std::vector<Sample> random_move_samples(const SelfPlaySetup& setup, std::span<const Sample> starts, int threads);

}  // namespace antibase
