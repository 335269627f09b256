// Building tables from the command line, for `generate` and for `probe --generate`.
#pragma once

#include <vector>

#include "app/commands/commands.h"
#include "generator/plan/plan.h"
#include "system/signal_trap.h"

namespace antibase {

// As in " (12 partial)", or nothing if all that it builds are full.
std::string partial_share_text(const Plan& plan);

// Throws InputError.
MetricSet metrics_for(const BuildOptions& options, bool is_partial);

// With no tables yet. Throws InputError.
BuildRequest request_for(const Settings& settings, const BuildOptions& options);

// Gives it the tables, and their spawn limit if the options ask for partial ones.
void ask_for_tables(BuildRequest& request, std::vector<TableId> tables, const BuildOptions& options);

struct BuildSummary {
  std::uint64_t bytes = 0;
  double seconds = 0;
};

// Someone who names a position may not know what its tables cost.
enum class Consent : std::uint8_t { kGiven, kAskIfLong };

// Refuses a plan that does not fit, says what it will cost, and shows progress. Only a terminal is asked.
BuildSummary build_with_progress(const Plan& plan, const BuildOptions& options, Consent consent);

}  // namespace antibase
