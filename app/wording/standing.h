// Says how an unfinished proof stands.
#pragma once

#include "analysis/proving/standing.h"
#include "app/output.h"
#include "app/settings.h"

namespace antibase::app {

// One line, for a display of progress.
std::string standing_line(const analysis::Standing& standing);

// The whole report, with the commands and the costs for the tables that would help. `nodes_a_second` is one worker's
// speed, or 0 if that is not known.
std::string standing_text(const Settings& settings, const analysis::Standing& standing, double nodes_a_second);
Json standing_json(const Settings& settings, const analysis::Standing& standing);

}  // namespace antibase::app
