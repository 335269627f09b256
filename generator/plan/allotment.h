// Divides a request's memory among its threads, its solves, their open positions and the cache of subtables.
#pragma once

#include "generator/plan/plan.h"

namespace antibase::generator {

// The plan must already have its jobs and solves. This fills in their memory and the plan's, and estimates the scratch
// space. It may lower the number of threads to make the plan fit, but does not fail if it does not fit.
void allot_memory(Plan& plan);

}  // namespace antibase::generator
