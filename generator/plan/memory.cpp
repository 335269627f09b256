#include "generator/plan/memory.h"
#include "generator/plan/costs.h"
namespace antibase {
SolveMemory memory_to_solve(const TableId& table, Metric) { auto s=std::uint64_t(estimated_slabs(table)); return {{s*4000,s*100},{s*1000,s*100},{s*1000,s*10},4,s*8000}; }
}
