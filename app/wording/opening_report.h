// A report on a player's openings, as text or as JSON. `files` has the name of each file that a slip may refer to.
#pragma once

#include <span>

#include "analysis/review/opening_report.h"
#include "app/output.h"

namespace antibase::app {

// It leaves out the rare openings. `player` is empty for a report on everyone.
std::string report_text(const analysis::OpeningReport& report, std::string_view player,
                        std::span<const std::string> files);

// The opening that leads to `position`, with its replies down to `depth` plies. The replies at that depth have no
// `replies`, but every opening has `has_replies`.
Json opening_json(const analysis::Opening& opening, const Position& position, int depth,
                  std::span<const std::string> files);

// The root of each tree in that form, with its `rules` and `color`.
Json trees_json(const analysis::OpeningReport& report, int depth, std::span<const std::string> files);

}  // namespace antibase::app
