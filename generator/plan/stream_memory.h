// The memory of the stream solver, told from a table's name alone.
#pragma once

#include "generator/plan/memory.h"

namespace antibase {

// The least that it can do with. Its pages of open positions have room only for those that are in use at one time.
SolveMemory memory_to_stream(const TableId& table, MemoryModel& model);

}  // namespace antibase
