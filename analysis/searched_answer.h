// probe --search
#pragma once

#include "app/commands/commands.h"
#include "app/wording/answer.h"

namespace antibase {

// The prover has most of the time. If it proves nothing, the engine has the rest, to choose a move.
ProbeAnswer answer_by_search(const Settings& settings, Tables& tables, std::span<const Position> game,
                             const ProbeOptions& options, double seconds);

}  // namespace antibase
