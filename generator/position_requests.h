// The builds that would let the tables answer one position.
#pragma once

#include <functional>

#include "generator/generate.h"
#include "probe/table_store.h"

namespace antibase::generator {

// One request for the position's own table, for those after any captures that must be made, and for the damaged files
// that a probe runs into. It suits a caller that shows the whole cost first. Throws OutOfReach.
BuildRequest request_for_position(const BuildSettings& settings, probe::TableStore& store, const Position& position);

enum class Answering : std::uint8_t { kPositionAndMoves, kBestLineToo };

// Calls `build` with one request after another, until probing runs into nothing more that could be built. It asks for
// no more than is needed: a position with a capture does not need its own table. Throws OutOfReach.
void build_to_answer(const BuildSettings& settings, probe::TableStore& store, const Position& position,
                     Answering answering, const std::function<void(const BuildRequest&)>& build);

}  // namespace antibase::generator
