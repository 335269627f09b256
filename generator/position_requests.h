// Works out which tables must be built to answer one position.
#pragma once

#include <functional>

#include "generator/generate.h"
#include "probe/table_store.h"

namespace antibase::generator {

// Returns a single request for the position's own table, the tables after any forced captures, and any damaged files
// that probing the position meets. Use it to show the whole cost before building. Throws OutOfReach.
BuildRequest request_for_position(const BuildSettings& settings, probe::TableStore& store, const Position& position);

enum class Answering : std::uint8_t { kPositionAndMoves, kBestLineToo };

// Calls `build` with one request after another, until probing the position meets no more missing or damaged files that
// could be built. It asks only for what is needed. For example, a position with a forced capture does not need its own
// table. Throws OutOfReach.
void build_to_answer(const BuildSettings& settings, probe::TableStore& store, const Position& position,
                     Answering answering, const std::function<void(const BuildRequest&)>& build);

}  // namespace antibase::generator
