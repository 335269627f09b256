// A table's statistics, as `antibase stats` and the server give them.
#pragma once

#include "analysis/table_summary.h"
#include "app/output.h"

namespace antibase {

Json to_json(const TableSummary& summary);
std::string to_text(const TableSummary& summary);

}  // namespace antibase
