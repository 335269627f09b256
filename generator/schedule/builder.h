// Carries out a plan: loads what each table leads to, solves it, and writes its files.
// Callers outside generator/ use generate.h, which first checks that the plan fits.
#pragma once

#include "generator/plan/plan.h"
#include "generator/schedule/build.h"
#include "generator/schedule/progress.h"
#include "generator/schedule/trace.h"
#include "generator/solver/kernels.h"

namespace antibase::generator {

// If it ends early, the finished tables stay and no unfinished table file is left.
// Throws WriteError, FileError for a subtable, and OutOfMemory.
void build(const Plan& plan, const Kernels& kernels, const ProgressObserver& observer = {}, Trace* trace = nullptr);

// Runs a Build for each of the plan's solves, of which there must be at least one. It prepares no folder.
void run_builds(const Plan& plan, const NewBuild& new_build, const Kernels& kernels, const ProgressObserver& observer,
                Trace* trace = nullptr);

}  // namespace antibase::generator
