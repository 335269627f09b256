// A table's statistics, as `antibase stats` and the server give them.
#pragma once

#include "analysis/table_summary.h"
#include "app/output.h"

namespace antibase::app {

Json to_json(const analysis::TableSummary& summary);
std::string to_text(const analysis::TableSummary& summary);

}  // namespace antibase::app
