// Estimates the memory and the time that an export needs beyond its solves. The estimates need only the table's
// identity.
#pragma once

#include "generator/plan/memory.h"

namespace antibase::generator {

// Raises the estimate of a solve for dtz to cover its listing, and the conversion that follows it.
void add_export_memory(SolveMemory& memory, const probe::TableId& table, bool streams, int threads);

// The time of a conversion on one core. It is only for weighing the tables' progress.
double seconds_to_convert(const probe::TableId& table);

// The buffers of one thread that works on a conversion.
std::uint64_t export_thread_bytes(const probe::TableId& table);

}  // namespace antibase::generator
