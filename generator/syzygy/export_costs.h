// Estimates the memory and the time that an export needs beyond its solves. The estimates need only the table's
// identity.
#pragma once

#include "generator/plan/plan.h"

namespace antibase::generator {

extern const ExportCosts kExportCosts;

}  // namespace antibase::generator
