// What the prover and the engine find for the moves that the tables and the stored proofs leave open.
#pragma once

#include "analysis/analyst.h"
#include "probe/verdict.h"

namespace antibase {

// Works in ever longer rounds, and publishes as it goes. `known` is the probe of the game's last position. Returns
// whether every move is proved.
bool analyse_live(Task& task, Analyst& analyst, std::span<const Position> game, const Analysis& known);

}  // namespace antibase
