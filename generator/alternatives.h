// What could be built in place of a table that is too large for the machine.
#pragma once

#include <optional>

#include "generator/generate.h"

namespace antibase::generator {

// Returns a plan that builds partial tables in place of the full ones of a refused request. Empty if the request was
// already partial, if no spawn can take its tables past the spawn limit, or if the partial tables do not fit either.
std::optional<Plan> partial_plan_for(BuildRequest refused, probe::MetricSet metrics);

struct WayToBuild {
  enum class Kind : std::uint8_t { kFull, kWithoutDtw, kPartial };

  Kind kind = Kind::kFull;

  // Empty if no machine could build the table.
  std::optional<Plan> plan{};
};

// Returns the most complete build that fits the machine and produces this file. If none fits, it returns the full
// build.
WayToBuild way_to_build(const BuildSettings& settings, const probe::FileId& file);

}  // namespace antibase::generator
