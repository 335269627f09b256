// What could be built in place of a table that is too large for the machine.
#pragma once

#include <optional>

#include "generator/generate.h"

namespace antibase::generator {

// A plan for partial tables in place of the full ones of a refused request. Empty unless their spawns are what stands
// in the way, and the partial ones fit.
std::optional<Plan> partial_plan_for(BuildRequest refused, probe::MetricSet metrics);

struct WayToBuild {
  enum class Kind : std::uint8_t { kFull, kWithoutDtw, kPartial };

  Kind kind = Kind::kFull;

  // Empty if no machine could build the table.
  std::optional<Plan> plan{};
};

// The fullest build that fits the machine and gives this file. If none fits, it is the full one.
WayToBuild way_to_build(const BuildSettings& settings, const probe::FileId& file);

}  // namespace antibase::generator
