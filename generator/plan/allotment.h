// Shares a request's memory out: among its threads, its solves, their open positions and the subtables that are kept.
#pragma once

#include "generator/plan/plan.h"

namespace antibase {

// For a plan that has its jobs and solves. It also prices the scratch space.
void allot_memory(Plan& plan);

}  // namespace antibase
