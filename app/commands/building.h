// Building tables from the command line, for `generate` and for `probe --generate`.
#pragma once

#include <vector>

#include "app/commands/commands.h"
#include "generator/plan/plan.h"
#include "system/signal_trap.h"

namespace antibase {

// With no tables yet. Throws InputError.
BuildRequest request_for(const Settings& settings, const BuildOptions& options);

struct BuildSummary {
  std::uint64_t bytes = 0;
  double seconds = 0;
};

// Someone who names a position may not know what its tables cost.
enum class Consent : std::uint8_t { kGiven, kAskIfLong };

// Refuses a plan that does not fit, says what it will cost, and shows progress. Only a terminal is asked.
BuildSummary build_with_progress(const Plan& plan, const BuildOptions& options, Consent consent);

}  // namespace antibase
