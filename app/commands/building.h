// Building tables from the command line, for `generate` and for `probe --generate`.
#pragma once

#include <vector>

#include "app/commands/commands.h"
#include "generator/generate.h"

namespace antibase::app {

// As in " (12 partial)", or nothing if all that it builds are full.
std::string partial_share_text(const generator::Plan& plan);

// Throws InputError.
generator::BuildSettings build_settings(const Settings& settings, const BuildOptions& options);

// The refusal of a build, with the advice that suits these options.
std::string refusal_text(const Settings& settings, const BuildOptions& options, const probe::OutOfReach& refusal,
                         const generator::BuildRequest& refused);

struct TimedBuild {
  generator::BuildSummary summary;
  double seconds = 0;
};

// Someone who names a position may not know what its tables cost.
enum class Consent : std::uint8_t { kGiven, kAskIfLong };

// Refuses a plan that does not fit, says what it will cost, and shows progress. Only a terminal is asked.
TimedBuild build_with_progress(const generator::Plan& plan, const BuildOptions& options, Consent consent);

}  // namespace antibase::app
