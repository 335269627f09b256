// Building tables from the command line, for `generate`, `probe --generate` and `export`.
#pragma once

#include <vector>

#include "app/commands/commands.h"
#include "generator/generate.h"

namespace antibase::app {

// Returns text such as " (12 partial)", or an empty string if the plan builds no partial table.
std::string partial_share_text(const generator::Plan& plan);

// Converts the command line's options to the generator's settings. Throws InputError.
generator::BuildSettings build_settings(const Settings& settings, const BuildOptions& options);

// Returns the message for a build that is out of reach, with advice that suits these options.
std::string refusal_text(const Settings& settings, const BuildOptions& options, const probe::OutOfReach& refusal,
                         const generator::BuildRequest& refused);

struct TimedBuild {
  generator::BuildSummary summary;
  double seconds = 0;
};

// Makes the folder, and checks that files can be written there.
void check_scratch(const std::filesystem::path& folder);

// Calls `run` with hooks that show the plan's progress, and that stop the work at Ctrl-C.
TimedBuild run_with_progress(const generator::Plan& plan, const BuildOptions& options,
                             const std::function<generator::BuildSummary(const generator::GenerateHooks&)>& run);

// Whether to ask before a long build. A user who names a position may not know how much its tables cost.
enum class Consent : std::uint8_t { kGiven, kAskIfLong };

// Prints the plan's cost, and builds it with a progress display. It asks for consent only on a terminal. Throws
// OutOfReach if the plan does not fit the machine, and std::runtime_error if the user declines.
TimedBuild build_with_progress(const generator::Plan& plan, const BuildOptions& options, Consent consent);

}  // namespace antibase::app
