// Building tables from the command line, for `generate` and for `probe --generate`.
#pragma once

#include <stdexcept>
#include <vector>

#include "app/commands.h"
#include "generator/plan.h"

namespace antibase {

// Thrown once the work has stopped cleanly, so that the signal can then end the process.
class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(int signal)
      : std::runtime_error("interrupted; the finished tables are kept, and the same command goes on from them"),
        signal_(signal) {}

  int signal() const { return signal_; }

 private:
  int signal_;
};

// With no tables yet. Throws InputError.
BuildRequest request_for(const Settings& settings, const BuildOptions& options);

struct BuildSummary {
  std::uint64_t bytes = 0;
  double seconds = 0;
};

// Refuses a plan that does not fit, and shows progress.
BuildSummary build_with_progress(const Plan& plan, const BuildOptions& options);

}  // namespace antibase
